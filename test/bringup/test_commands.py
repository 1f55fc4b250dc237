import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gesture_perception.files.recordings import write_recording
from gesture_perception.performer import Performer, synthetic_lessons
from support.bags import EPOCH, messages_of, write_bag
from support.command import GESTURE, gesture, gesture_json, refusal
from support.runs import write_takes

GESTURES = ["push", "swipe_left", "clap"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, performer = tmp_path_factory.mktemp("commands"), Performer(0)
    write_takes(folder / "takes", synthetic_lessons("skeleton", GESTURES).takes)
    assert gesture("train", folder / "takes", "--out", folder / "model").returncode == 0
    write_recording(folder / "clap.csv", performer.take("clap", "skeleton"))
    write_recording(folder / "still.csv", performer.still(2.0, "skeleton"))
    write_recording(folder / "phone.csv", performer.take("square", "phone"))
    write_recording(folder / "stream.csv", stream := performer.stream(GESTURES, "skeleton")[0])
    write_bag(folder / "bag", messages_of(stream))
    (folder / "typo.jsonl").write_text('{"fired": 1, "gesture": "push", "Action": "fly"}')
    (folder / "empty").mkdir()
    (folder / "short").write_bytes((folder / "model").read_bytes()[:-200])
    return folder


def test_classify_names_a_gesture_and_rejects_stillness(folder):
    clap, still = gesture_json("classify", folder / "model", f"{folder}//clap.csv", folder / "still.csv")
    assert (clap["file"], clap["best"], clap["gesture"]) == (f"{folder}//clap.csv", "clap", "clap")
    assert (still["best"] in GESTURES, still["gesture"]) == (True, None)
    assert 0 <= still["confidence"] <= 1


def test_info(folder):
    (folder / "info.csv").write_text("t,ax,ay,az\n1,0,1,9\n1.1,0,2,10\n1.2,0,3,11\n")
    phone, skeleton = gesture_json("info", folder / "info.csv", folder / "clap.csv")
    assert list(phone.values())[1:] == [["phone"], 3, 0.2, [0, 2, 10]]
    assert (skeleton["sensors"], skeleton["mean_accel"]) == (["skeleton"], None)


def test_replay_finds_what_spot_finds(folder):
    spotted = gesture_json("spot", folder / "model", folder / "stream.csv")
    replayed = gesture_json("replay", folder / "bag", "--model", folder / "model")
    assert [event["gesture"] for event in spotted] == [event["gesture"] for event in replayed] == GESTURES
    assert [e["fired"] - EPOCH for e in replayed] == pytest.approx([e["fired"] for e in spotted], abs=0.04)


def test_replay_keeps_the_times_of_a_clock_that_restarts(folder):
    header, rows = (folder / "stream.csv").read_text().split("\n", 1)
    (twice := folder / "twice.csv").write_text(f"{header}\n{rows}{rows}")
    spotted = [event["fired"] for event in gesture_json("spot", folder / "model", twice)]
    assert spotted[:3] == spotted[3:] != []
    assert [event["fired"] for event in gesture_json("replay", twice, "--model", folder / "model")] == spotted


def test_replay_keeps_expectations_and_reports_each_difference(folder, tmp_path):
    expected, report = tmp_path / "expected.jsonl", tmp_path / "junit.xml"
    replay = ["replay", folder / "bag", "--model", folder / "model", "--expect", expected]
    assert gesture(*replay, "--update").returncode == 0
    assert gesture(*replay).returncode == 0

    push, turn, _ = map(json.loads, expected.read_text().splitlines())
    edited = [push | {"action": "<fly>"}, turn, {"fired": turn["fired"] + 60, "gesture": "wave"}]
    expected.write_text("\n".join(map(json.dumps, edited)))
    done = gesture(*replay, "--junit", report)
    faults = [failure.get("message") for failure in ElementTree.parse(report).iter("failure")]
    assert done.returncode == 1
    assert [fault.partition(", but got ")[0] for fault in faults] == [
        "expected push (<fly>)",
        "expected nothing",
        "expected wave",
    ]
    assert all(fault in done.stderr for fault in faults)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("classify model missing.csv", "missing.csv"),
        ("train missing --out model", "missing"),
        ("train empty --out model", "empty: holds no takes"),
        ("classify short clap.csv", "short: is not a gesture model, or is cut short"),
        ("classify model phone.csv", "phone.csv: has no skeleton data"),
        ("spot model phone.csv", "phone.csv: has no skeleton data"),
        ("replay phone.csv --model model", "phone.csv: has no skeleton data"),
        ("run --model model --play phone.csv", "phone.csv: has no skeleton data"),
        ("run --model short", "short: is not a gesture model"),
        ("run --port /dev/no_such_robot", "/dev/no_such_robot: no such port"),
        ("replay bag --check", "bag: holds no gesture/events"),
        ("replay bag --expect clap.csv", "clap.csv: line 1"),
        ("replay bag --expect clap.csv --update", "clap.csv: line 1"),
        ("replay bag --expect typo.jsonl", "unknown key 'Action'"),
        ("train takes --out clap.csv", "clap.csv: is no model"),
    ],
)
def test_bad_input_gets_one_message_and_harms_no_model(folder, monkeypatch, call, words):
    monkeypatch.chdir(folder)
    before = (folder / "model").read_bytes()
    assert words in refusal(*call.split())
    assert (folder / "model").read_bytes() == before


def test_a_full_disk_under_the_output_gets_one_message(folder):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*GESTURE, "info", folder / "clap.csv"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"Error: No space left on device.\n")


@pytest.mark.parametrize("call", ["train takes", "run --robot roomba", "replay bag --update", "dance"])
def test_a_wrong_call_has_status_2(call):
    assert gesture(*call.split()).returncode == 2


@pytest.mark.parametrize(
    "call", ["train takes --out other", "spot model stream.csv", "replay bag --model model"]
)
def test_offline_commands_need_no_ros(folder, call):
    without_ros = "import sys; sys.modules['rclpy'] = None; from gesture_bringup.cli import main; main()"
    subprocess.run([sys.executable, "-c", without_ros, *call.split()], cwd=folder, check=True)
