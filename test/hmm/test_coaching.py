import pytest

from gesture_hmm.coaching import coach
from gesture_perception.performer import Performer
from gesture_perception.recording import Lessons
from support.shared import as_recording, dataset, needs_shared


def lessons(sensor, **gestures):
    performer = Performer(4)
    return Lessons({name: [performer.take(g, sensor) for g in takes] for name, takes in gestures.items()})


@pytest.fixture(params=["phone", "skeleton"])
def sensor(request):
    return request.param


def test_three_good_takes_are_enough(sensor):
    advice = coach(lessons(sensor, a=["triangle"] * 3, b=["swipe_left"] * 2, c=["circle_clockwise"]))
    assert advice.enough == {"a"}
    assert [advice.in_words(name) for name in "abc"] == [
        "Enough takes.",
        "Give 1 more take.",
        "Give 2 more takes.",
    ]


def test_a_take_under_the_wrong_name_is_odd_and_the_gestures_are_not_alike(sensor):
    advice = coach(lessons(sensor, a=["triangle", "swipe_left", "triangle"], b=["swipe_left"] * 3))
    assert (advice.unlike, advice.alike, advice.enough) == ({"a": [1]}, [], {"b"})
    assert advice.in_words("a") == "Take 2 looks unlike the others. Give 1 more take."


def test_a_copy_of_a_take_counts_once(sensor):
    takes = lessons(sensor, a=["triangle", "triangle", "swipe_left"], b=["swipe_left"] * 3).takes
    first, second, stray = takes["a"]
    advice = coach(Lessons({**takes, "a": [first, first, second, stray, stray]}))
    assert advice.in_words("a") == "Take 4 looks unlike the others. Give 1 more take."


def test_one_gesture_under_two_names_is_too_alike(sensor):
    advice = coach(lessons(sensor, a=["triangle"] * 3, b=["triangle"] * 3, c=["swipe_left"] * 3))
    assert (advice.alike, advice.enough) == ([("a", "b")], {"c"})
    assert advice.in_words("b") == "Too alike: b and a. Change one of them."


def test_a_take_is_not_odd_for_having_another_sensor():
    takes = lessons("phone", a=["triangle"] * 2).takes["a"] + lessons("skeleton", a=["triangle"]).takes["a"]
    assert coach(Lessons({"a": takes})).unlike == {}


def test_no_lessons_need_no_advice():
    assert coach(Lessons({})).enough == set()


@needs_shared
def test_a_real_persons_letters_are_mostly_enough_and_a_stray_one_is_found():
    takes = {}
    for packed in dataset("letters").of(["3"]):
        takes.setdefault(packed.label, []).append(as_recording(packed))
    given = {name: each[2:5] for name, each in takes.items()}
    given["letter_z"].append(takes["letter_o"][6])
    advice = coach(Lessons(given))
    assert advice.unlike["letter_z"] == [3]
    assert len(advice.enough) >= 8
