from functools import cache

import numpy as np
import pytest

from gesture_hmm.builtin import FILES, train_builtin
from gesture_hmm.model import load_model
from gesture_hmm.model_file import read_state
from gesture_hmm.spotting import spot
from gesture_perception.performer import GESTURES, Performer
from gesture_perception.recording import Lessons, Recording
from support.shared import as_recording, dataset, needs_shared

NAMES = {"right": "builtin", "left": "builtin-left"}
shipped = cache(load_model)


def leaves(value, place=""):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{place}/{key}")
    else:
        yield place, value


def test_the_shipped_model_is_what_the_code_trains(tmp_path):
    train_builtin("right").save(tmp_path / "fresh.model")
    fresh, old = (
        dict(leaves(read_state(p, "gesture", dict))) for p in (tmp_path / "fresh.model", FILES["right"])
    )
    advice = "builtin.model is stale: run `python -m gesture_hmm.builtin`"
    assert fresh.keys() == old.keys(), advice
    for place, value in fresh.items():
        if isinstance(value, np.ndarray | float):  # the last digits depend on the machine
            np.testing.assert_allclose(old[place], value, rtol=0.01, atol=0.01, err_msg=f"{advice} ({place})")
        else:
            assert old[place] == value, advice


@pytest.mark.parametrize("sensor", GESTURES)
@pytest.mark.parametrize("hand", NAMES)
def test_people_who_follow_the_manual_are_understood(hand, sensor):
    model = shipped(NAMES[hand])
    for seed in range(3):
        person = Performer(seed, hand)
        verdicts = [model.classify(person.take(gesture, sensor)) for gesture in GESTURES[sensor]]
        assert [verdict.best for verdict in verdicts if verdict.accepted] == list(GESTURES[sensor])
    stream, _ = Performer(0, hand).stream(GESTURES[sensor], sensor)
    assert [event.gesture for event in spot(model, stream)] == list(GESTURES[sensor])


def test_phone_gestures_cut_by_the_button_are_understood():
    for seed in range(3):
        verdicts = [
            shipped("builtin").classify(Performer(seed).button_take(name)) for name in GESTURES["phone"]
        ]
        assert [verdict.best for verdict in verdicts if verdict.accepted] == list(GESTURES["phone"])


def test_most_scribbles_under_the_button_are_rejected():
    scribbles = [Performer(seed).button_take(None) for seed in range(40)]
    assert np.mean([shipped("builtin").classify(scribble).accepted for scribble in scribbles]) < 0.4


def test_a_phone_without_gyroscope_waits_for_no_training(monkeypatch):
    take = Performer(0).take("square", "phone")
    take.tracks["phone"].values[:, 3:] = np.nan
    model = load_model("builtin")
    monkeypatch.delattr("gesture_hmm.default.judge.Judge.fit")
    assert model.classify(take)[:2] == ("square", True)


def test_a_users_gesture_mostly_wins_over_the_shipped_one_that_it_copies():
    person = Performer(0)
    model = shipped("builtin").refined(Lessons({"mine": [person.button_take("triangle") for _ in range(3)]}))
    assert [model.classify(person.button_take("triangle")).best for _ in range(10)].count("mine") >= 8
    others = [name for name in GESTURES["phone"] if name != "triangle"]
    assert [model.classify(person.button_take(name)).best for name in others] == others


def test_the_other_hand_commands_nothing():
    one_handed = [name for name in GESTURES["skeleton"] if name not in ("clap", "arm_cross", "push")]
    assert spot(shipped("builtin"), Performer(hand="left").stream(one_handed, "skeleton")[0]) == []


@pytest.mark.parametrize("sensor", GESTURES)
def test_standing_and_walking_command_nothing(sensor):
    for seed in range(3):
        person = Performer(seed, free_style=True)
        assert spot(shipped("builtin"), person.still(10, sensor)) == []
        assert spot(shipped("builtin"), person.walk(20, sensor)) == []


@needs_shared
def test_real_peoples_commands_are_accepted_and_spotted():
    clips = [clip for clip in dataset("utd").recordings if clip.label in GESTURES["skeleton"]]
    accepted, spotted = [], []
    for clip in clips:
        take = Recording({"skeleton": as_recording(clip).tracks["skeleton"]})
        accepted.append(shipped("builtin").classify(take)[:2] == (clip.label, True))
        spotted.append([event.gesture for event in spot(shipped("builtin"), take)] == [clip.label])
    assert np.mean(accepted) >= 0.85
    assert np.mean(spotted) >= 0.85


@needs_shared
@pytest.mark.parametrize("name", ["daily", "walking"])
def test_real_everyday_motion_is_ignored(name):
    recordings = [as_recording(each) for each in dataset(name).recordings]
    events = sum(len(spot(shipped("builtin"), each)) for each in recordings)
    assert events <= 0.1 * sum(each.seconds for each in recordings) / 60
