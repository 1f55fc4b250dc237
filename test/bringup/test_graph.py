import os
from contextlib import ExitStack
from importlib.metadata import entry_points
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gesture_bringup.graph.description import GRAPH
from gesture_bringup.graph.plan import make_plan
from gesture_perception.camera.weights import FOLDER_VARIABLE
from gesture_perception.errors import InputError
from gesture_perception.files.recordings import write_recording
from gesture_perception.performer import Performer

ROOT = Path(__file__).parents[2]
ALIAS_BOMB = "a: &a [x]\n" + "".join(f"{n}: &{n} [{f'*{o}, ' * 9}]\n" for o, n in pairwise("abcdefghij"))


def planned(**arguments):
    with ExitStack() as cleanup:
        plan = make_plan({"namespace": f"graph_{os.getpid()}", **arguments}, cleanup)
        plan.check()
    return plan, {node.name: node.parameters for node in plan.nodes}


def test_with_no_arguments_the_performer_drives_a_simulator():
    plan, nodes = planned()
    assert set(nodes) == {"player", "recognizer", "pilot", "bridge", "console", "monitor"}
    assert (nodes["pilot"]["simulated"], nodes["player"]["loop"]) == (True, True)
    assert [program.command[-1] for program in plan.programs] == [nodes["bridge"]["port"]]


@pytest.mark.parametrize("arguments", [{"robot": "none"}, {"port": "/dev/null"}, {"nodes": "player,pilot"}])
def test_the_performer_never_comes_unasked_to_what_may_be_a_real_robot(arguments):
    plan, nodes = planned(**arguments)
    assert "player" not in nodes
    assert "simulated" not in nodes["pilot"]
    assert plan.programs == []


def test_discovery_stays_on_this_host_whatever_the_environment_says(monkeypatch):
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET")
    local = planned()[0].environment
    assert (local["ROS_AUTOMATIC_DISCOVERY_RANGE"], local["ROS_STATIC_PEERS"]) == ("LOCALHOST", "")
    assert planned(network="true")[0].environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "SUBNET"


def test_the_console_leaves_loopback_only_with_the_phone():
    assert "host" not in planned(host="192.0.2.1")[1]["console"]
    assert planned(host="192.0.2.1", sensor="phone")[1]["console"]["host"] == "192.0.2.1"


def test_another_rate_puts_every_node_on_the_players_clock(tmp_path):
    write_recording(file := tmp_path / "take.csv", Performer(0).take("push", "skeleton"))
    plan, nodes = planned(bag=str(file), rate="2")
    assert all(parameters["use_sim_time"] for parameters in nodes.values())
    assert plan.remaps == [("/clock", "clock")]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"robot": "roomba"}, "one of create1"),
        ({"armed": "yes"}, "true or false"),
        ({"rate": "nan"}, "a number from"),
        ({"rate": "2"}, "needs a bag"),
        ({"sensor": "kinnect"}, "kinnect is no file"),
        ({"sensor": "0+kinect"}, "only one source"),
        ({"namespace": "team 1"}, "only letters"),
        ({"nodes": "pilots"}, "no node pilots"),
        ({"nodes": "bridge", "robot": "none"}, "need none"),
        ({"port": "/dev/null", "robot": "none"}, "has no port"),
        ({"params_file": "missing.yaml"}, "missing.yaml"),
        ({"actions": "missing.yaml"}, "missing.yaml"),
        ({"tasks": "missing.model"}, "missing.model"),
        ({"record": "."}, "exists already"),
        ({"picture": "path.txt"}, "ends in one of"),
        ({"app": "phyphox"}, "phyphox@HOST"),
    ],
)
def test_wrong_arguments_are_refused_before_any_node_starts(arguments, words):
    with pytest.raises(InputError, match=words):
        planned(**arguments)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("/**: {ros__parameters: {simulated: true}}", "sets simulated"),
        ("team: {pilot: {ros__parameters: {armed: true}}}", "sets armed"),
        ("bridge: {ros__parameters: {robot: nxt}}", "sets robot"),
        ("recognizer: {sensitivity: 0.6}", "then ros__parameters"),
        ("recognizer: {ros__parameters: {sensitivity: }}", "has no value"),
        ("recognizer: {ros__parameters: {model: 2024-13-45}}", "is not YAML"),
        (
            ALIAS_BOMB,
            "aliases",
        ),
    ],
)
def test_a_parameter_file_cannot_arm_or_change_the_robot(tmp_path, text, words):
    (file := tmp_path / "parameters.yaml").write_text(text)
    with pytest.raises(InputError, match=words):
        planned(port="/dev/null", params_file=str(file))


def test_a_camera_without_the_pose_model_is_refused_before_any_node_starts(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(InputError, match="gesture fetch-pose-model"):
        planned(sensor="0")
    assert "skeleton" in planned(sensor="azure")[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "from the synthetic performer drive a simulated create2."),
        ({"sensor": "phone", "port": "/dev/null"}, "from the phone drive the create2 on /dev/null."),
        ({"robot": "none"}, "from the sensor topics drive cmd_vel."),
    ],
)
def test_the_user_is_told_what_drives_what(arguments, words):
    assert words in planned(**arguments)[0].summary


def test_the_launch_files_executables_are_the_graphs_modules():
    scripts = {script.name: script.module for script in entry_points(group="console_scripts")}
    assert {name: scripts[f"{name}_node"] for name in GRAPH["nodes"]} == {
        name: node["module"] for name, node in GRAPH["nodes"].items()
    }


def test_package_xml_declares_the_ros_packages_that_the_source_imports():
    declared = {element.text for element in ElementTree.parse(ROOT / "package.xml").iter("exec_depend")}
    lines = (line.split() for file in (ROOT / "src").rglob("*.py") for line in file.read_text().splitlines())
    modules = {words[1] for words in lines if len(words) > 2 and words[0] == "from"}
    assert {module.partition(".")[0] for module in modules if module.endswith((".msg", ".srv"))} <= declared
