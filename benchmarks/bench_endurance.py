"""Eight hours of stream, sped up.

The live cores (listener, task tracker and pilot) with `builtin`, fed one 30 Hz skeleton sample at a time,
with a gesture every few seconds. Memory is the resident size at the end of the hour.
"""

import time

import psutil

from gesture_hmm.live.listener import Listener
from gesture_hmm.live.models import load_models
from gesture_hmm.tasks import TaskTracker
from gesture_perception.feed import Sample
from gesture_perception.performer import GESTURES, Performer
from robot_bridge.actions.files import load_actions
from robot_bridge.pilot.offline import OfflinePilot


def main() -> None:
    model, tasks = load_models("builtin", "builtin", "")
    listener, tracker, pilot = Listener(model, 0.5), TaskTracker(tasks), OfflinePilot(load_actions())
    frames = (
        Performer(0)
        .stream(list(GESTURES["skeleton"]) * 2, "skeleton", pause_s=3.0)[0]
        .tracks["skeleton"]
        .values
    )
    print("| Hour | Gestures | CPU time a sample | Memory |\n|---|---|---|---|")
    samples = 30 * 3600
    for hour in range(8):
        began, gestures = time.process_time(), 0
        for index in range(hour * samples, (hour + 1) * samples):
            t = index / 30
            for event in listener.hear(Sample("skeleton", t, frames[index % len(frames)]), t, t):
                pilot.gesture(event.gesture, t)
                tracker.observe(event.gesture, event.confidence, t)
                gestures += 1
        if hour in (0, 3, 7):
            micros, megabytes = (
                1e6 * (time.process_time() - began) / samples,
                psutil.Process().memory_info().rss / 2**20,
            )
            print(f"| {hour + 1} | {gestures} | {micros:.0f} µs | {megabytes:.1f} MB |")


if __name__ == "__main__":
    main()
