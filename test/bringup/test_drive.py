"""From a recording to the bytes and the pose at the robot's end."""

import math
import signal
import struct
from statistics import median

import pytest

from gesture_bringup.graph.supervisor import is_alive
from gesture_perception.files.recordings import write_recording
from gesture_perception.performer import Performer, synthetic_lessons
from support.command import gesture, gesture_json
from support.robots import Simulator
from support.ros import wait_until
from support.runs import Run, one_after_another, write_takes
from support.shared import as_recording, dataset, needs_shared

pytestmark = pytest.mark.live


def synthetic(sensor):
    gestures = ["swipe_left", "circle_clockwise", "triangle"]
    return {
        name: [*takes, Performer(0).take(name, sensor)]
        for name, takes in synthetic_lessons(sensor, gestures).takes.items()
    }


def real(sensor):
    """One person's first four takes of five gestures. Some takes, far longer, hold their gesture twice."""
    data, takes = dataset("utd" if sensor == "skeleton" else "letters"), {}
    for packed in data.of(data.test_people[:1]):
        recording = as_recording(packed)
        takes.setdefault(packed.label, []).append(type(recording)({sensor: recording.tracks[sensor]}))
    usual_s = {name: median(take.seconds for take in takes[name]) for name in list(takes)[:5]}
    return {name: [take for take in takes[name] if take.seconds < 1.5 * s][:4] for name, s in usual_s.items()}


@pytest.mark.parametrize(("sensor", "robot"), [("skeleton", "create1"), ("phone", "nxt")])
@pytest.mark.parametrize("source", [synthetic, pytest.param(real, marks=needs_shared)])
def test_taught_gestures_drive_the_robot_and_replay_alike(ros, tmp_path, source, sensor, robot):
    takes = source(sensor)
    turn, drive, *_ = takes
    model, actions, played, bag = (tmp_path / name for name in ("model", "actions.yaml", "played.csv", "bag"))
    folder = write_takes(tmp_path / "takes", {name: group[:3] for name, group in takes.items()})
    assert gesture("train", folder, "--out", model).returncode == 0
    actions.write_text(f"gestures:\n  '{turn}': {{turn: 60}}\n  '{drive}': {{drive: 0.3}}\n")
    write_recording(played, one_after_another([takes[turn][3], takes[drive][3]], pause_s=2.5))
    given = ["--model", model, "--actions", actions]

    with Simulator(robot, tmp_path) as sim:
        run = Run(
            ros, *given, "--armed", "--play", played, "--robot", robot, "--port", sim.port, "--record", bag
        )
        run.finish()
        assert run.gestures == [turn, drive]
        assert sim.still
        assert sim.degrees == pytest.approx(60, rel=0.1)
        assert math.hypot(sim.pose.x, sim.pose.y) == pytest.approx(0.3, rel=0.1)
        assert math.degrees(math.atan2(sim.pose.y, sim.pose.x)) == pytest.approx(60, rel=0.1)
        if robot == "nxt":
            assert bytes.fromhex("0C 00 80 04 01") in sim.received  # SetOutputState, motor B
        else:
            assert sim.received.endswith(bytes([128]))  # back to Passive
            assert struct.pack(">Bhh", 145, 0, 0) in sim.received

    spotted = gesture_json("spot", model, played)
    for live, offline in zip(run.events, spotted, strict=True):
        assert (live.keys(), live["file"]) == (offline.keys(), offline["file"])
        assert live["confidence"] == pytest.approx(offline["confidence"], abs=0.02)
        for key in ("start", "end", "fired"):
            assert live[key] == pytest.approx(offline[key], abs=0.05)

    replayed = gesture_json("replay", bag, *given, "--check")
    assert [(event["gesture"], bool(event["action"])) for event in replayed] == [(turn, True), (drive, True)]
    (folder / turn).rename(folder / "swap")
    (folder / drive).rename(folder / turn)
    (folder / "swap").rename(folder / drive)
    assert gesture("train", folder, "--out", model).returncode == 0
    changed = gesture("replay", bag, *given, "--check")
    assert (changed.returncode, f"expected {turn} (" in changed.stderr) == (1, True)


def test_a_played_gesture_does_not_arm_a_robot_on_a_port(ros, tmp_path):
    write_recording(played := tmp_path / "played.csv", Performer(0).stream(["wave", "push"], "skeleton")[0])
    with Simulator("create2", tmp_path) as sim:
        assert Run(ros, "--play", played, "--port", sim.port).finish().gestures == ["wave", "push"]
        assert sim.changes == []


@pytest.mark.parametrize(
    ("victim", "number", "status"),
    [("run", signal.SIGINT, 0), ("run", signal.SIGKILL, -signal.SIGKILL), ("recognizer", signal.SIGKILL, 1)],
)
def test_whatever_ends_the_run_halts_the_robot_and_leaves_no_process(ros, tmp_path, victim, number, status):
    write_recording(played := tmp_path / "played.csv", Performer(0).take("push", "skeleton"))
    (actions := tmp_path / "actions.yaml").write_text("gestures: {push: {drive: 4}}")
    with Simulator("create2", tmp_path) as sim:
        run = Run(ros, "--armed", "--play", played, "--actions", actions, "--port", sim.port)
        run.wait_for(lambda: sim.driven, "the wheels to turn")
        children = run.children()
        (run.process if victim == "run" else run.node(victim)).send_signal(number)
        run.finish(status)
        wait_until(lambda: not any(map(is_alive, children)), "every process to end")
        sim.wait_until_still()
        assert sim.pose.x < 3
        named = ["Error: the recognizer node was killed by signal 9, so the run has ended."]
        assert run.errors == (named if status == 1 else [])
