"""Starting the stack.

From `gesture run --armed` until the terminal says that the simulated Create 2 on a pseudo-terminal is armed
and that it listens for gestures, against as many bare rclpy nodes started together. The two take turns, and
each time is the median of five. Takes that were never seen are learnt first, and the model is kept.
A node that was running before may take three seconds more to meet either set.
"""

import subprocess
import time
from pathlib import Path

import numpy as np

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


def ours(folder: Path, options: list[object]) -> float:
    with Ros(folder) as ros, Simulator("create2", folder) as robot:
        began = time.monotonic()
        command = [*GESTURE, "run", "--armed", "--port", robot.port, "--namespace", ros.namespace, *options]
        said, terminal = b"", ros.spawn(command, stdout=subprocess.PIPE).stdout
        while not (b"robot  armed" in said and b"Listening" in said):
            said += next(terminal)
        seconds = time.monotonic() - began
        wait_until(lambda: not options or any(folder.rglob("learnt/*.model")), "the model to be kept")
    return seconds


def on_topics() -> list[float]:
    with scratch() as folder:
        return [ours(folder, []), bare(NODES)]


def with_takes(takes: int) -> list[float]:
    with scratch() as folder:
        options = ["--phone", "--host", "127.0.0.1", "--takes", taught(folder, takes)]
        return [ours(folder, options), ours(folder, options), bare(NODES + 1)]


def row(name: str, our_s: float, bare_s: float, goal: str = "at most 1.5x") -> None:
    print(f"| {name} | {our_s:.2f} s | {bare_s:.2f} s | {our_s / bare_s:.2f}x | {goal} |")


def main() -> None:
    print("| | Ours | Bare nodes | Ratio | Goal |\n|---|--:|--:|--:|---|")
    row("Sensors on topics", *np.median([on_topics() for _ in range(5)], axis=0))
    for takes in (3, 30):
        first_s, again_s, bare_s = np.median([with_takes(takes) for _ in range(5)], axis=0)
        row(f"The phone page, and {3 * takes} takes taught before", again_s, bare_s)
        row("The same takes, never seen", first_s, bare_s, "")


if __name__ == "__main__":
    main()
