"""A laptop and a robot: two network namespaces, with clocks an hour apart."""

import os
import secrets
import shutil
import subprocess
import sys

import pytest

from gesture_perception.files.recordings import write_recording
from gesture_perception.performer import Performer
from support.robots import Simulator
from support.ros import wait_until
from support.runs import Printing, Run

pytestmark = [
    pytest.mark.live,
    pytest.mark.skipif(
        os.geteuid() != 0 or not (shutil.which("ip") and shutil.which("datefudge")),
        reason="network namespaces need root, iproute2 and datefudge",
    ),
]

# Not faketime: under it, a thread that waits for Python's lock spins and starves the one that holds it.
AN_HOUR_AHEAD = ["datefudge", "+1 hour"]
LISTENER = """
import rclpy, sys
from diagnostic_msgs.msg import DiagnosticArray
rclpy.init()
node = rclpy.create_node("listener", namespace=sys.argv[1])
node.create_subscription(DiagnosticArray, "pilot/state", lambda _: print('{"heard": 1}', flush=True), 1)
print('{"ready": 1}', flush=True)
rclpy.spin(node)
"""


def ip(arguments):
    subprocess.run(["ip", *arguments.split()], check=True)


def on(host):
    return ["ip", "netns", "exec", host]


def has_carrier(host):
    return "state UP" in subprocess.check_output(["ip", "-n", host, "link", "show", "wire"], text=True)


@pytest.fixture
def hosts():
    laptop, robot = names = [f"gesture_{role}_{secrets.token_hex(3)}" for role in ("laptop", "robot")]
    try:
        for name in names:
            ip(f"netns add {name}")
        ip(f"-n {laptop} link add wire type veth peer name wire netns {robot}")
        for number, name in enumerate(names, start=1):
            ip(f"-n {name} address add 192.0.2.{number}/24 dev wire")
            ip(f"-n {name} link set lo up")
            ip(f"-n {name} link set wire up")
        # The kernel may take a second to report it, and DDS looks for networks only as it starts.
        wait_until(lambda: all(map(has_carrier, names)), "the wire's carrier")
        yield names
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name], check=False)


def test_by_default_only_this_hosts_tools_meet_the_stack(hosts, ros):
    """The other host asks by address, and the laptop's shell names it as a discovery server."""
    laptop, robot = hosts
    sourced = ["env", "ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET"]
    listen = [sys.executable, "-c", LISTENER, ros.namespace]
    stranger = Printing(ros, [*on(robot), *sourced, "ROS_STATIC_PEERS=192.0.2.1", *listen])
    stranger.first("ready")
    tool = Printing(ros, [*on(laptop), *sourced, *listen])
    shell = [*on(laptop), *sourced, "ROS_DISCOVERY_SERVER=192.0.2.2"]
    Run(ros, "--nodes", "pilot", "--robot", "none", prefix=shell)
    tool.wait_for(lambda: len(tool.all("heard")) >= 50, "five seconds of the pilot's states")
    assert stranger.all("heard") == []


def test_a_cut_network_halts_the_robot_for_good(hosts, ros, tmp_path):
    laptop, robot = hosts
    write_recording(played := tmp_path / "played.csv", Performer(0).stream(["push"] * 20, "skeleton")[0])
    (actions := tmp_path / "actions.yaml").write_text("gestures: {push: {drive: 4}}")
    with Simulator("create2", tmp_path) as sim:
        Run(ros, "--network", "--nodes", "bridge", "--port", sim.port, prefix=[*on(robot), *AN_HOUR_AHEAD])
        nodes = ["--nodes", "player,recognizer,pilot,monitor"]
        run = Run(
            ros, "--network", *nodes, "--armed", "--play", played, "--actions", actions, prefix=on(laptop)
        )
        run.wait_for(lambda: sim.pose.x > 0.05, "the robot to drive")

        def after_more_gestures(count):
            so_far = len(run.events)
            run.wait_for(lambda: len(run.events) >= so_far + count, "more gestures")

        ip(f"-n {robot} link set wire down")
        sim.wait_until_still()
        halted = list(sim.changes)
        assert sim.pose.x < 3
        after_more_gestures(1)
        ip(f"-n {robot} link set wire up")
        after_more_gestures(3)
        assert sim.changes == halted
