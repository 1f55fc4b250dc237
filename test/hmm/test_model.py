from functools import cache
from itertools import product

import numpy as np
import pytest

from gesture_hmm.methods import METHODS
from gesture_hmm.model import Model, load_model
from gesture_hmm.model_file import read_state, write_state
from gesture_hmm.spotting import spot
from gesture_perception.errors import InputError
from gesture_perception.performer import GESTURES, Performer, synthetic_lessons
from gesture_perception.recording import SENSORS, Lessons, Recording, Track

FEW = ["swipe_left", "square", "circle_clockwise"]


@cache
def builtin():
    return load_model("builtin")


def spotted(model, recording):
    return [event.gesture for event in spot(model, recording)]


def backwards(recording):
    return Recording({s: Track(track.t, track.values[::-1].copy()) for s, track in recording.tracks.items()})


@pytest.mark.parametrize("method", METHODS)
def test_every_method_judges_streams_and_survives_its_file(method, tmp_path):
    model = Model.fit(synthetic_lessons("phone", FEW, takes=5), method)
    model.save(tmp_path / "my.model")
    loaded = load_model(tmp_path / "my.model")
    assert (loaded.method, loaded.gestures, loaded.sensors) == (method, tuple(FEW), ("phone",))
    recording, spans = Performer(0).stream(FEW, "phone")
    assert spot(loaded, recording) == spot(model, recording)
    right = [
        e
        for e, span in product(spot(loaded, recording), spans)
        if e.gesture == span.gesture and span.start < e.end < span.end + 0.5
    ]
    assert len(right) >= (3 if method == "default" else 2)  # the papers' methods are the weaker judges


@pytest.mark.parametrize("method", ["default", "cwt-dtw"])
def test_a_copy_of_a_take_counts_once(method, tmp_path):
    lessons = synthetic_lessons("phone", FEW, takes=2)
    copied = Lessons({name: [*takes, takes[0].shifted(0)] for name, takes in lessons.takes.items()})
    Model.fit(lessons, method).save(tmp_path / "clean")
    Model.fit(copied, method).save(tmp_path / "copied")
    assert (tmp_path / "copied").read_bytes() == (tmp_path / "clean").read_bytes()


@pytest.mark.parametrize("method", ["default", "st-dtw"])
def test_refining_adds_gestures_and_sensors_and_leaves_the_base_alone(method, tmp_path):
    base = Model.fit(synthetic_lessons("phone", FEW[:2]), method)
    base.refined(synthetic_lessons("phone", FEW[2:])).save(tmp_path / "my.model")
    model = load_model(tmp_path / "my.model")
    recording, _ = Performer(0).stream(FEW, "phone")
    assert spotted(model, recording) == FEW
    assert spotted(base, recording) == FEW[:2]
    assert base.refined(Lessons({})) is base
    if method == "default":
        wider = model.refined(synthetic_lessons("skeleton", ["swipe_left"]))
        assert wider.vocabulary == {"swipe_left": SENSORS, "square": ("phone",), FEW[2]: ("phone",)}
        assert spotted(wider, Performer(0).take("swipe_left", "skeleton")) == ["swipe_left"]


@pytest.mark.parametrize("sensor", SENSORS)
@pytest.mark.parametrize("name", ["invented", "triangle"])
def test_one_take_teaches_builtin_a_new_gesture_or_a_new_way(sensor, name):
    person, source = Performer(0), {"skeleton": "draw_x", "phone": "square"}[sensor]
    take, trial = (backwards(person.take(source, sensor)) for _ in range(2))
    assert name not in spotted(builtin(), trial)
    model = builtin().refined(Lessons({name: [take]}))
    assert spotted(model, trial) == [name]
    assert model.classify(trial)[:2] == (name, True)
    assert spotted(model, person.stream(GESTURES[sensor], sensor)[0]) == list(GESTURES[sensor])


@pytest.mark.parametrize("sensor", SENSORS)
def test_a_users_takes_make_builtin_surer_of_that_user(sensor):
    person, gestures = Performer(7, free_style=True), GESTURES[sensor]
    model = builtin().refined(
        Lessons({name: [person.take(name, sensor) for _ in range(2)] for name in gestures})
    )
    recording, _ = person.stream(gestures, sensor)
    before, after = (sum(event.confidence for event in spot(each, recording)) for each in (builtin(), model))
    assert spotted(model, recording) == list(gestures)
    assert after > before + 0.2


def test_a_take_that_is_too_short_to_follow_is_refused_by_name():
    blip = Recording(Performer(0).take("square", "phone").between(0.5, 0.6).tracks, "blip.csv")
    with pytest.raises(InputError, match=r"blip\.csv: no take of 'blip'"):
        Model.fit(Lessons({"blip": [blip]}))


def test_acceleration_without_gravity_is_refused_by_a_model_taught_with_it():
    track = Performer(0).take("square", "phone").tracks["phone"]
    linear = Recording({"phone": Track(track.t, track.values - track.values.mean(axis=0))}, "linear.csv")
    for use in (builtin().classify, lambda take: builtin().refined(Lessons({"square": [take]}))):
        with pytest.raises(InputError, match=r"linear\.csv: has acceleration without gravity"):
            use(linear)
    assert spotted(Model.fit(Lessons({"square": [linear]})), linear) == ["square"]


@pytest.mark.parametrize(
    ("key", "damage"),
    [
        ("limits", lambda limits: limits[1:]),
        ("limits", lambda limits: limits * np.nan),
        ("poses", lambda poses: poses[1:]),
        ("poses", lambda poses: poses * np.nan),
        ("examples", lambda rows: rows + 1),
        ("examples", lambda rows: rows[:0]),
        ("gestures", lambda names: ["other", *names[1:]]),
    ],
)
def test_damaged_chains_are_refused_when_the_file_is_read(tmp_path, key, damage):
    path = tmp_path / "my.model"
    Model.fit(synthetic_lessons("phone", FEW, takes=1)).save(path)
    state = read_state(path, "gesture", dict)
    state["repertoires"]["phone"][key] = damage(state["repertoires"]["phone"][key])
    write_state(path, "gesture", state)
    with pytest.raises(InputError, match="damaged"):
        load_model(path)
