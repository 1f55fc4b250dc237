import shutil

import numpy as np
import pytest

from gesture_bringup.teaching.names import checked_name
from gesture_bringup.teaching.sketch import sketch
from gesture_bringup.teaching.tape import Tape
from gesture_bringup.teaching.teacher import Teacher
from gesture_bringup.teaching.terminal import as_text
from gesture_perception.errors import InputError
from gesture_perception.feed import Sample
from gesture_perception.files.folders import read_lessons
from gesture_perception.files.listing import IDLE, MAX_GESTURES
from gesture_perception.performer import Performer
from gesture_perception.recording import Recording, Track
from robot_bridge.actions.files import load_actions


@pytest.fixture
def teacher(tmp_path):
    return Teacher(tmp_path, lambda: None, lambda: "builtin")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" big  wave ", "big_wave"),
        ("WAVE", "wave"),
        ("cafe\u0301", "café"),
        ("नमस्ते", "नमस्ते"),
        ("<old>", "<old>"),
    ],
)
def test_a_typed_name_is_tidied_and_matched_with_known_ones(typed, name):
    assert checked_name(typed, ["wave", "<old>"]) == name


@pytest.mark.parametrize("typed", ["", " ", None, ".", "..", "a/b", "a.b", "~a", "-1", "@a", "a,b", "a" * 41])
def test_a_name_that_is_more_than_text_is_refused(typed):
    with pytest.raises(InputError):
        checked_name(typed)


@pytest.mark.parametrize("name", ["no", "null", "1", "010"])
def test_a_name_that_yaml_knows_keeps_its_action(teacher, tmp_path, name):
    teacher.add(name, Performer(1).take("square", "phone"))
    teacher.choose_action(name, "{turn: 45}")
    action = load_actions(None, [name], tmp_path / "actions.yaml").gestures[name]
    assert teacher.overview().lessons[0].action == action.text


def test_takes_are_an_ordinary_gesture_folder(teacher, tmp_path):
    performer = Performer(1)
    take = performer.take("triangle", "both").shifted(1.8e9)
    teacher.add("push", take)
    teacher.add(IDLE, performer.idle(3, "phone"))
    lessons = read_lessons(tmp_path)
    for sensor, track in lessons.takes["push"][0].tracks.items():
        np.testing.assert_allclose(track.values, take.tracks[sensor].values, atol=1e-3)
    assert len(lessons.idle) == len(teacher.overview().idle) == 1


def test_the_last_take_takes_its_folder_and_action_with_it(teacher, tmp_path):
    paths = {name: teacher.add(name, Performer(1).take("square", "phone")) for name in ("box", "other")}
    for name in paths:
        teacher.choose_action(name, "stop")
    teacher.remove("box", paths["box"].name)
    assert not (tmp_path / "box").exists()
    assert "box" not in (tmp_path / "actions.yaml").read_text()
    assert [(lesson.gesture, lesson.action) for lesson in teacher.overview().lessons] == [("other", "stop")]


@pytest.mark.parametrize(
    ("t", "words"),
    [([0, 0.1], "too short"), ([0, 0.1, 1.0, 1.1], "dropped out"), (np.arange(400) / 10, "up to 30 seconds")],
)
def test_a_spoilt_take_is_not_saved(teacher, tmp_path, t, words):
    with pytest.raises(InputError, match=words):
        teacher.add("box", Recording({"phone": Track(np.array(t), np.ones((len(t), 6)))}))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("sensor", ["phone", "skeleton"])
def test_stillness_is_idle_motion_but_no_gesture(teacher, sensor):
    still = Performer(1).still(3, sensor)
    with pytest.raises(InputError, match="Nothing moved"):
        teacher.add("box", still)
    assert teacher.add(IDLE, still).exists()


def test_a_new_name_for_a_known_gesture_is_pointed_out(teacher):
    teacher.add("box", Performer(1).take("square", "phone"))
    assert "known gesture square" in teacher.overview().lessons[0].advice


def test_a_folder_is_never_filled_past_what_can_be_read(teacher, tmp_path):
    for number in range(MAX_GESTURES):
        (tmp_path / str(number)).mkdir()
        (tmp_path / str(number) / "take.csv").touch()
    with pytest.raises(InputError, match="is full"):
        teacher.add("box", Performer(1).take("square", "phone"))


def test_backups_are_no_lessons(teacher, tmp_path):
    take = teacher.add("square", Performer(1).take("square", "phone"))
    shutil.copytree(take.parent, tmp_path / "square.bak")
    shutil.copy(take, take.with_name(f"~${take.name}"))
    assert [(lesson.gesture, len(lesson.takes)) for lesson in teacher.overview().lessons] == [("square", 1)]


def test_damaged_files_are_named_beside_the_good_takes(teacher, tmp_path):
    teacher.add("box", Performer(1).take("square", "phone"))
    (tmp_path / "box" / "broken.csv").write_text("t,ax\n")
    (tmp_path / "actions.yaml").write_text("gestures: [")
    overview = teacher.overview()
    assert len(overview.takes_of("box")) == 1
    assert ["broken.csv" in overview.problems[0], "actions.yaml" in overview.problems[1]] == [True, True]


@pytest.mark.parametrize("sensor", ["phone", "skeleton"])
def test_a_sketch_turns_the_way_that_the_performer_did(sensor):
    def area(gesture):
        x, y = sketch(Performer(2).take(gesture, sensor)).T
        return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2

    assert area("circle_clockwise") < -0.3 < 0.3 < area("circle_counterclockwise")


def test_a_sketch_for_the_terminal_runs_from_o_to_x():
    assert as_text(np.array([[-1, 1], [-1, -1], [1, -1]]), rows=3) == ["o    ", ".    ", "....x"]


def test_the_tape_brings_two_machines_clocks_together_and_skips_empty_frames():
    tape = Tape()
    with tape.rolling():
        tape.hear(Sample("skeleton", 99.9, np.full((20, 3), np.nan)), 99.9)
        for now in (100.0, 100.1):
            tape.hear(Sample("skeleton", now, np.ones((20, 3))), now)
            tape.hear(Sample("phone", now + 3600, np.ones(6)), now)
        tracks = tape.recording(["skeleton", "phone"]).tracks
    assert [track.t.tolist() for track in tracks.values()] == [pytest.approx([100, 100.1])] * 2
    with tape.rolling(), pytest.raises(InputError, match="camera sent no motion"):
        tape.recording(["skeleton"])
