"""What the benchmarks of the running stack share: that stack with its sensors, and bare nodes."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import Imu

from gesture_perception.feed import Sample, feed_of
from gesture_perception.messages import rows_of
from gesture_perception.performer import Performer, synthetic_lessons
from gesture_perception.recording import Recording
from gesture_perception.ros.sensors import SAMPLE_DEPTH, SENSOR_TOPICS, imu_message, skeleton_message
from support.isolation import claim_domain
from support.robots import Simulator
from support.ros import Ros, wait_until
from support.runs import Run, write_takes
from support.web import Visitor, loop_thread, session

MESSAGE_OF = {"skeleton": skeleton_message, "phone": imu_message}
DRIVE_DIRECT = 145
RELAYS = 3  # as the recognizer, the pilot and the bridge
BARE_NODE = f"""
import os, sys, rclpy
from sensor_msgs.msg import Imu
rclpy.init()
node = rclpy.create_node("relay", namespace=sys.argv[1])
index = int(sys.argv[2])
out = node.create_publisher(Imu, f"hop_{{index + 1}}", 10)
relay = out.publish if index < {RELAYS - 1} else lambda _: os.write(1, b".")
node.create_subscription(Imu, f"hop_{{index}}", relay, 10)
os.write(1, b".")
rclpy.spin(node)
"""

os.environ["ROS_DOMAIN_ID"] = str(claim_domain())


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(XDG_STATE_HOME=name, XDG_CACHE_HOME=name)
        yield Path(name)


def bare_nodes(ros: Ros, count: int) -> list[subprocess.Popen]:
    command = [sys.executable, "-c", BARE_NODE, ros.namespace]
    nodes = [
        ros.spawn([*command, index], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0)
        for index in range(count)
    ]
    for node in nodes:
        node.stdout.read(1)
    return nodes


def relay_delays() -> list[float]:
    with scratch() as folder, Ros(folder) as ros:
        last, first, delays = bare_nodes(ros, RELAYS)[-1], ros.publisher(Imu, "hop_0"), []
        time.sleep(3)
        for _ in range(200):
            time.sleep(1 / 30)
            message, sent = Imu(), time.monotonic()
            first.publish(message)
            last.stdout.read(1)
            delays.append(time.monotonic() - sent)
    return delays


def taught(folder: Path, takes: int) -> Path:
    """A user's three phone gestures."""
    lessons = synthetic_lessons("phone", ["square", "corner", "triangle"], takes=takes, seed=5)
    return write_takes(folder / "takes", {f"my_{name}": each for name, each in lessons.takes.items()})


def swipes(count: int) -> Recording:
    return Performer(0).stream(["swipe_left"] * count, "both", pause_s=0.6)[0]


class LiveStack(ExitStack):
    """`gesture run` with a simulated Create 2, armed, for which a swipe to the left is a short turn."""

    def __init__(self, folder: Path, *options: object) -> None:
        super().__init__()
        (actions := folder / "actions.yaml").write_text("gestures: {swipe_left: {turn: 10}}")
        self.robot = self.enter_context(Simulator("create2", folder))
        self.ros = self.enter_context(Ros(folder))
        self.run = Run(self.ros, "--armed", "--actions", actions, "--port", self.robot.port, *options)
        wait_until(
            lambda: (state := self.newest("pilot/state")["pilot"])["armed"] == state["hearing"] == "true"
        )
        self._publishers = {
            sensor: self.ros.publisher(*to, SAMPLE_DEPTH) for sensor, to in SENSOR_TOPICS.items()
        }
        self._ahead_s = 0.0  # of the sensors' clock, once they have been sped up
        time.sleep(2)

    def newest(self, topic: str) -> dict[str, dict[str, str]]:
        heard = []
        subscription = self.ros.node.create_subscription(DiagnosticArray, topic, heard.append, 1)
        wait_until(lambda: heard, topic)
        self.ros.node.destroy_subscription(subscription)
        return dict(rows_of(heard[-1]))

    def processes(self) -> list[psutil.Process]:
        return [psutil.Process(self.run.process.pid), *self.run.children()]

    def megabytes(self) -> float:
        return sum(process.memory_full_info().pss for process in self.processes()) / 2**20

    def open_console(self) -> None:
        async def watch() -> None:
            url = Visitor(self.run.first("console_url")).url("socket")
            async with session() as client, client.ws_connect(url) as link:
                async for _ in link:
                    pass

        async def begin() -> asyncio.Task:
            return asyncio.create_task(watch())

        async def end() -> None:
            task.cancel()
            await asyncio.wait([task])

        call = self.enter_context(loop_thread())
        task = call(begin())
        self.callback(lambda: call(end()))
        time.sleep(2)

    def play(self, motion: Recording) -> list[tuple[float, float]]:
        """In real time. For each gesture, when its deciding sample was published and the robot told."""
        known, began, sent = len(self.run.events), time.monotonic(), {}
        for t, item in feed_of(motion.shifted(began + self._ahead_s - motion.start)):
            if isinstance(item, Sample):
                message = MESSAGE_OF[item.sensor](t, item.values)
                time.sleep(max(0.0, t - self._ahead_s - time.monotonic()))
                sent.setdefault(round(t, 4), time.monotonic())
                self._publishers[item.sensor].publish(message)
        time.sleep(0.1)
        deciding = [
            sent[min(sent, key=lambda t: abs(t - event["fired"]))] for event in self.run.events[known:]
        ]
        return [(moment, self.told_after(moment)) for moment in deciding if not self._was_driven(moment)]

    def delays(self, motion: Recording) -> list[float]:
        return [told - published for published, told in self.play(motion)]

    def rush(self, motion: Recording, rounds: int) -> None:
        """Play a skeleton again and again, as fast as the recognizer takes it."""
        track, newest = motion.tracks["skeleton"], [0.0]

        def note(message: DiagnosticArray) -> None:
            newest[0] = float(dict(rows_of(message)).get("skeleton", {}).get("newest_t", 0))

        subscription = self.ros.node.create_subscription(DiagnosticArray, "gesture/sensing", note, 1)
        t = time.monotonic() + self._ahead_s
        for _ in range(rounds):
            for joints in track.values:
                t += 1 / 30
                self._publishers["skeleton"].publish(skeleton_message(t, joints))
                while t - newest[0] > 0.9 * SAMPLE_DEPTH / 30:
                    time.sleep(0.005)
        self._ahead_s = t - time.monotonic()  # now, or the wait below would make later samples look late
        wait_until(lambda: t - newest[0] < 0.2, "the last samples to be heard")
        time.sleep(0.5)  # for the terminal to tell of them
        self.ros.node.destroy_subscription(subscription)

    def told_after(self, moment: float) -> float:
        def drives() -> list[float]:
            chunks = list(self.robot.chunks)
            return [t for t, data in chunks if t > moment and data[0] == DRIVE_DIRECT and any(data[1:5])]

        return wait_until(drives, "the robot to be told to drive", 5)[0]

    def _was_driven(self, moment: float) -> bool:
        return next((driven for t, driven in reversed(self.robot.changes) if t < moment), False)
