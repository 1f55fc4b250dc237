"""The running stack: start, delay, CPU and memory.

`gesture run` with `builtin` and a simulated Create 2 on a pseudo-terminal, while this script publishes a
skeleton at 30 Hz and a phone at 60 Hz. Delay runs from publishing the sample that decides a gesture to the
first drive byte at the robot; with so few gestures, the worst stands in for the 99th percentile. The bare
relay is three rclpy nodes that pass on an `Imu`, the last of them to a pipe. Start is until the terminal
says that the robot is armed, against as many bare nodes started together, the best of three. Memory is
proportional set size.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Imu

from gesture_perception.feed import Sample, feed_of
from gesture_perception.messages import rows_of
from gesture_perception.performer import Performer
from gesture_perception.ros.sensors import SENSOR_TOPICS, imu_message, skeleton_message
from support.command import GESTURE
from support.isolation import claim_domain
from support.robots import Simulator
from support.ros import Ros, wait_until
from support.runs import Run

GESTURES = 15
BARE_NODE = """
import os, sys, rclpy
from sensor_msgs.msg import Imu
rclpy.init()
node = rclpy.create_node("relay", namespace=sys.argv[1])
index = int(sys.argv[2])
out = node.create_publisher(Imu, f"hop_{index + 1}", 10)
node.create_subscription(Imu, f"hop_{index}", out.publish if index < 2 else lambda _: os.write(1, b"."), 10)
os.write(1, b".")
try:
    rclpy.spin(node)
except Exception:  # whatever a shutdown interrupts
    pass
"""


def bare(folder: Path, count: int) -> tuple[float, list[float]]:
    with Ros(folder) as ros:
        began = time.monotonic()
        command = [sys.executable, "-c", BARE_NODE, ros.namespace]
        nodes = [ros.spawn([*command, i], stdout=subprocess.PIPE, bufsize=0) for i in range(count)]
        for node in nodes:
            node.stdout.read(1)
        start, delays, first = time.monotonic() - began, [], ros.publisher(Imu, "hop_0")
        time.sleep(1)
        for _ in range(100):
            time.sleep(0.03)
            sent = time.monotonic()
            first.publish(Imu())
            nodes[2].stdout.read(1)
            delays.append(time.monotonic() - sent)
    return start, delays


def ready_run(ros: Ros, *options: object) -> Run:
    states = []
    watch = ros.node.create_subscription(
        DiagnosticArray, "pilot/state", states.append, qos_profile_sensor_data
    )
    run = Run(ros, *options)
    wait_until(
        lambda: states and {rows_of(states[-1])[0][1][key] for key in ("ready", "hearing")} == {"true"}
    )
    ros.node.destroy_subscription(watch)
    return run


def started(folder: Path) -> float:
    """By the stack's own word: a node outside it can take two more seconds to discover it."""
    with Ros(folder) as ros, Simulator("create2", folder) as sim:
        began = time.monotonic()
        command = [*GESTURE, "run", "--armed", "--port", sim.port, "--namespace", ros.namespace]
        next(line for line in ros.spawn(command, stdout=subprocess.PIPE).stdout if b"robot  armed" in line)
        return time.monotonic() - began


def ours(folder: Path, *options: object) -> tuple[list[float], float, float]:
    (actions := folder / "actions.yaml").write_text("gestures: {swipe_left: {turn: 10}}")
    stream, _ = Performer(0).stream(["swipe_left"] * GESTURES, "both", pause_s=0.6)
    with Ros(folder) as ros, Simulator("create2", folder) as sim:
        run = ready_run(ros, "--armed", "--actions", actions, "--port", sim.port, *options)
        publishers = {sensor: ros.publisher(*topic) for sensor, topic in SENSOR_TOPICS.items()}
        time.sleep(1)
        processes, sent = [psutil.Process(run.process.pid), *run.children()], {}
        busy, began = sum(sum(p.cpu_times()[:2]) for p in processes), time.monotonic()
        for t, item in feed_of(stream):
            if isinstance(item, Sample):
                message = (imu_message if item.sensor == "phone" else skeleton_message)(1000 + t, item.values)
                time.sleep(max(0.0, began + t - time.monotonic()))
                sent.setdefault(round(1000 + t, 4), time.monotonic())
                publishers[item.sensor].publish(message)
        cores = (sum(sum(p.cpu_times()[:2]) for p in processes) - busy) / (time.monotonic() - began)
        memory = sum(p.memory_full_info().pss for p in processes) / 2**20
        deciding = [sent[min(sent, key=lambda t: abs(t - event["fired"]))] for event in run.events]
        drives = [t for t, data in sim.chunks if data[0] == 145 and any(data[1:5])]
        delays = [
            next(t for t in drives if t > moment) - moment for moment in deciding if moment < drives[-1]
        ]
    return delays, cores, memory


def main(folder: Path) -> None:
    os.environ["ROS_DOMAIN_ID"] = str(claim_domain())
    bare_start, relay = min(bare(folder, count=5) for _ in range(3))
    start = min(started(folder) for _ in range(3))
    delays, cores, memory = ours(folder)
    recording = ours(folder, "--record", folder / "bag")[0]
    print("| | Ours | Bare nodes | Ratio | Goal |\n|---|---|---|---|---|")
    print(f"| Start | {start:.2f} s | {bare_start:.2f} s | {start / bare_start:.1f}x | at most 1.5x |")
    for name, times in (("Delay", delays), ("Delay while recording", recording)):
        usual_ms, worst_ms, relay_ms = 1e3 * median(times), 1e3 * max(times), 1e3 * median(relay)
        print(
            f"| {name}: median, worst of {len(times)} | {usual_ms:.1f} ms, {worst_ms:.1f} ms "
            f"| {relay_ms:.1f} ms | {usual_ms / relay_ms:.1f}x | at most 3x; 10 ms, 25 ms |"
        )
    print(
        f"| CPU | {cores:.2f} cores | | | at most 0.25 |\n| Memory | {memory:.0f} MB | | | at most 600 MB |"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
