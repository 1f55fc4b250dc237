"""Which transports a node uses, and how far it reaches."""

from pathlib import Path

import psutil
import pytest
from diagnostic_msgs.msg import DiagnosticArray

from gesture_perception.ros.dds import RANGE, dds_environment
from support.ros import wait_until

FAST, PROFILE = "rmw_fastrtps_cpp", "FASTRTPS_DEFAULT_PROFILES_FILE"


@pytest.mark.parametrize(
    ("given", "middleware", "reach", "profile"),
    [
        ({}, FAST, "SYSTEM_DEFAULT", "localhost.xml"),
        ({RANGE: "LOCALHOST", "ROS_STATIC_PEERS": "", PROFILE: ""}, FAST, "SYSTEM_DEFAULT", "localhost.xml"),
        ({RANGE: "SUBNET"}, FAST, "SUBNET", "network.xml"),
        ({RANGE: "OFF"}, FAST, "OFF", ""),
        ({"ROS_STATIC_PEERS": "robot"}, FAST, "LOCALHOST", ""),
        ({"ROS_DISCOVERY_SERVER": "robot"}, FAST, "LOCALHOST", ""),
        ({PROFILE: "mine.xml"}, FAST, "LOCALHOST", ""),
        ({"FASTDDS_DEFAULT_PROFILES_FILE": "mine.xml"}, FAST, "LOCALHOST", ""),
        ({}, "rmw_cyclonedds_cpp", "LOCALHOST", ""),
    ],
)
def test_the_range_is_left_to_our_profile_only_where_that_profile_applies(given, middleware, reach, profile):
    environment = dds_environment(given, middleware)
    assert (environment[RANGE], Path(environment.get(PROFILE, "")).name) == (reach, profile)


def test_a_profile_in_the_working_folder_is_the_users_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("DEFAULT_FASTRTPS_PROFILES.xml").touch()
    assert dds_environment({}, FAST) == {RANGE: "LOCALHOST"}


@pytest.mark.live
def test_a_node_uses_loopback_alone_and_no_shared_memory(ros):
    states = ros.collect(DiagnosticArray, "pilot/state")
    pilot = psutil.Process(ros.start("robot_bridge.ros.pilot", robot="none").pid)
    wait_until(lambda: states, "the pilot's state")
    assert [area.path for area in pilot.memory_maps() if area.path.startswith("/dev/shm/fast")] == []
    assert {link.laddr.ip for link in pilot.net_connections("udp")} == {"127.0.0.1"}
