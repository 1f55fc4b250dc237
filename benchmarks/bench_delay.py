"""From a gesture to the robot.

`gesture run` with `builtin` drives a simulated Create 2 on a pseudo-terminal, while this script publishes a
skeleton at 30 Hz and a phone at 60 Hz. A delay runs from publishing the sample that decides a gesture, or a
speed on `cmd_vel_in`, to the first drive byte at the robot. The bare relay is three rclpy nodes that pass on
an `Imu` with nothing else going on, the last of them to a pipe; it is timed before each row, and the ratio is
of medians. Teaching disarms the robot, so that row is of its work: with the console open, the recognizer
learns from nine takes again and again, one of them new each time. Each new model hears the last four seconds
again, and a gesture that ends just then waits for that.
The services are timed from the call to the answer.
"""

import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from geometry_msgs.msg import Twist, Vector3
from std_srvs.srv import Trigger

from gesture_perception.files.recordings import write_recording
from gesture_perception.performer import Performer
from live import LiveStack, relay_delays, scratch, swipes, taught

GESTURES = 100
TEACHER = Performer(5)


def change_a_take(folder: Path) -> None:
    """Else the recognizer would recall what it has learnt."""
    write_recording(folder / "takes/my_square/0.csv", TEACHER.take("square", "phone"))


def driving(folder: Path) -> list[float]:
    with LiveStack(folder) as stack:
        return stack.delays(swipes(GESTURES))


def recording(folder: Path) -> list[float]:
    with LiveStack(folder, "--record", folder / "bag") as stack:
        return stack.delays(swipes(GESTURES))


def teaching(folder: Path) -> list[float]:
    with LiveStack(folder, "--takes", taught(folder, 3)) as stack:
        stack.open_console()
        reload, done = stack.ros.node.create_client(Trigger, "reload"), threading.Event()
        reload.wait_for_service()

        def teach() -> None:
            while not done.is_set():
                change_a_take(folder)
                assert reload.call(Trigger.Request()).success

        (teacher := threading.Thread(target=teach)).start()
        stack.callback(teacher.join)
        stack.callback(done.set)
        return stack.delays(swipes(GESTURES))


def teleoperating(folder: Path) -> list[float]:
    with LiveStack(folder) as stack:
        keys, delays = stack.ros.publisher(Twist, "cmd_vel_in"), []
        for _ in range(GESTURES):
            message, sent = Twist(linear=Vector3(x=0.2)), time.monotonic()
            keys.publish(message)
            time.sleep(0.05)
            delays.append(stack.told_after(sent) - sent)
            keys.publish(Twist())
            time.sleep(0.1)
        return delays


def calling(service: str, takes: int, calls: int, rest_s: float) -> list[float]:
    with scratch() as folder, LiveStack(folder, "--takes", taught(folder, takes)) as stack:
        client, times = stack.ros.node.create_client(Trigger, service), []
        client.wait_for_service()
        for _ in range(calls):
            time.sleep(rest_s)
            change_a_take(folder)
            began = time.monotonic()
            assert client.call(Trigger.Request()).success
            times.append(time.monotonic() - began)
        return times


def figures(times: list[float]) -> str:
    median, p99 = 1e3 * np.percentile(times, [50, 99])
    return f"{len(times)} | {median:.1f} ms | {p99:.1f} ms"


def main() -> None:
    print("| | Trials | Median | p99 | Bare relay | Ratio | Goal |\n|---|--:|--:|--:|--:|--:|---|")
    rows: dict[str, Callable[[Path], list[float]]] = {
        "A gesture": driving,
        "While recording": recording,
        "While teaching": teaching,
        "A speed on `cmd_vel_in`": teleoperating,
    }
    for name, measure in rows.items():
        relay = np.median(relay_delays())
        with scratch() as folder:
            times = measure(folder)
        ratio = np.median(times) / relay
        print(f"| {name} | {figures(times)} | {1e3 * relay:.1f} ms | {ratio:.1f}x | 3x; 10 ms, 25 ms |")
    print(f"| `arm` | {figures(calling('arm', 1, 100, 0.03))} | | | |")
    print(f"| `reload`, 9 takes | {figures(calling('reload', 3, 7, 2.0))} | | | 1 s |")
    print(f"| `reload`, 90 takes | {figures(calling('reload', 30, 7, 2.0))} | | | 1 s |")


if __name__ == "__main__":
    main()
