"""Eight hours of stream, sped up.

`gesture run` with `builtin` and a simulated Create 2 hears one unbroken 30 Hz skeleton, with a gesture every
few seconds, as fast as its recognizer takes the samples. After the hours shown, ten gestures in real time
give the median delay to the robot. Memory is the proportional set size of all its processes.
"""

import time
from statistics import median

from gesture_perception.performer import GESTURES, Performer
from gesture_perception.recording import Recording
from live import LiveStack, scratch, swipes


def main() -> None:
    motion, _ = Performer(0).stream(list(GESTURES["skeleton"]) * 2, "skeleton", pause_s=3.0)
    probe = Recording({"skeleton": swipes(10).tracks["skeleton"]})
    print("| Hour | Gestures | Played in | Delay | Memory |\n|---|--:|--:|--:|--:|")
    with scratch() as folder, LiveStack(folder) as stack:
        for hour in range(1, 9):
            known, began = len(stack.run.events), time.monotonic()
            stack.rush(motion, round(3600 / motion.seconds))
            gestures, seconds = len(stack.run.events) - known, time.monotonic() - began
            if hour in (1, 4, 8):
                stack.robot.wait_until_still()
                delay_ms = 1e3 * median(stack.delays(probe))
                memory = stack.megabytes()
                print(f"| {hour} | {gestures} | {seconds:.0f} s | {delay_ms:.1f} ms | {memory:.1f} MB |")


if __name__ == "__main__":
    main()
