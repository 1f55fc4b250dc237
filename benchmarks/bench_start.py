"""Starting the stack.

From `gesture run --armed` until the terminal says that the simulated Create 2 on a pseudo-terminal is armed
and the recognizer has been heard, against as many bare rclpy nodes started together. The two take turns, and
each time is the median of five. The takes are a user's, which refine `builtin` at each start.
"""

import subprocess
import time

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray

from live import bare_nodes, scratch, taught
from support.command import GESTURE
from support.robots import Simulator
from support.ros import Ros, wait_until

NODES = 5  # recognizer, pilot, bridge, console and monitor


def bare(count: int) -> float:
    with scratch() as folder, Ros(folder) as ros:
        began = time.monotonic()
        bare_nodes(ros, count)
        return time.monotonic() - began


def ours(options: list[str], takes: int) -> float:
    with scratch() as folder, Ros(folder) as ros, Simulator("create2", folder) as robot:
        options = [*options, "--takes", taught(folder, takes)] if takes else options
        heartbeats = ros.collect(DiagnosticArray, "gesture/sensing")
        time.sleep(1)
        began = time.monotonic()
        command = [*GESTURE, "run", "--armed", "--port", robot.port, "--namespace", ros.namespace, *options]
        next(line for line in ros.spawn(command, stdout=subprocess.PIPE).stdout if b"robot  armed" in line)
        wait_until(lambda: heartbeats, "the recognizer")
        return time.monotonic() - began


def main() -> None:
    phone = ["--phone", "--host", "127.0.0.1"]
    print("| | Ours | Bare nodes | Ratio | Goal |\n|---|--:|--:|--:|---|")
    for name, count, options, takes in (
        ("Sensors on topics", NODES, [], 0),
        ("The phone page, 9 takes", NODES + 1, phone, 3),
        ("The phone page, 90 takes", NODES + 1, phone, 30),
    ):
        our_s, bare_s = np.median([(ours(options, takes), bare(count)) for _ in range(5)], axis=0)
        print(f"| {name} | {our_s:.2f} s | {bare_s:.2f} s | {our_s / bare_s:.2f}x | at most 1.5x |")


if __name__ == "__main__":
    main()
