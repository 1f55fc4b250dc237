"""Whatever a model file holds, it is refused in one line as it loads, or it works."""

import copy
import json
import random
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from gesture_hmm.methods import METHODS
from gesture_hmm.model import Model, load_model
from gesture_hmm.model_file import read_state, write_state
from gesture_hmm.spotting import spot
from gesture_hmm.tasks import TaskTracker, load_tasks
from gesture_perception.errors import InputError
from gesture_perception.performer import Performer, synthetic_lessons
from gesture_perception.recording import Lessons, Recording, Track

FORMAT_1 = Path(__file__).with_name("format_1")
VALUES = [
    None,
    True,
    0,
    -1,
    0.5,
    1e300,
    10**30,
    float("nan"),
    "",
    "x",
    "\ud800",
    "a\0b",
    [],
    {},
    [[]],
    {"x": 1},
]
CHANGES_A_MODEL = 40


def changed_arrays(array):
    yield from (array[:0], array[:1], array[..., :1], array[..., :-1], array[::-1], array.ravel(), array.T)
    yield from (array[None], array[..., None], np.repeat(array, 3, axis=0), array.tolist()[:2])
    for dtype in (bool, np.uint8, np.int8, np.uint64, np.float16, np.float32, np.float64, ">f8", ">i8"):
        yield array.astype(dtype)
    kind = np.finfo if array.dtype.kind == "f" else np.iinfo
    extremes = [0, -1, 1, 100, 60_000, kind(array.dtype).max, kind(array.dtype).min]
    for value in extremes + [np.nan, np.inf, 1e-7, 1e14] * (kind is np.finfo):
        for where in (slice(None), 0, -1):
            changed = array.copy()
            changed.flat[where] = value
            yield changed


def changes(value, place=()):
    """Each place in a state, with each thing to put there."""
    yield from ((place, other) for other in VALUES if place)
    if isinstance(value, np.ndarray):
        yield from ((place, other) for other in changed_arrays(value))
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from changes(item, (*place, key))
    elif isinstance(value, list) and value:
        yield from ((place, other) for other in (value[1:], value[::-1], value * 2, value[:1] * len(value)))
        for index in {0, len(value) - 1}:
            yield from changes(value[index], (*place, index))


def with_change(state, place, value):
    holder = state = copy.deepcopy(state)
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    return state


@cache
def clips():
    """With all that the sensors measure, and with the least."""
    skeleton, phone = (Performer().take("triangle", s).tracks[s] for s in ("skeleton", "phone"))
    arms, accelerometer = skeleton.values.copy(), phone.values.copy()
    arms[:, 12:] = accelerometer[:, 3:] = np.nan
    return [
        Recording({"skeleton": skeleton}),
        Recording({"phone": phone}),
        Recording({"skeleton": Track(skeleton.t, arms), "phone": Track(phone.t, accelerometer)}),
    ]


def use_gestures(path):
    model = load_model(path)
    said = [model.gestures]
    for clip in clips():
        if set(clip.sensors) & set(model.sensors) and model.with_gravity:
            best, _, confidence = model.classify(clip)
            assert best in model.judge.classifiers[0].gestures and 0 <= confidence <= 1
            said.append(spot(model, clip))
    return said


def use_tasks(path):
    model = load_tasks(path)
    return [model.tasks, TaskTracker(model).observe("push", 1.0, 0.0), model.classify(["push", "x"])]


def try_changes(path, kind, use, count):
    """How many of the changed files were refused."""
    state = read_state(path, kind, dict)
    with np.errstate(all="ignore"):
        every = list(changes(state))
    refused = 0
    for place, value in random.Random(0).sample(every, min(count, len(every))):
        write_state(path, kind, with_change(state, place, value))
        try:
            said = json.dumps(use(path), allow_nan=False, ensure_ascii=False).encode()
            assert b"\\u0000" not in said
        except InputError as error:
            assert str(error).startswith(str(path)) and str(error).isprintable()
            refused += 1
        except Exception as error:
            raise AssertionError(f"{place} = {value!r:.200}") from error
    return refused


def saved_model(method, path):
    sensor = "phone" if method == "lmnn" else "both"
    Model.fit(synthetic_lessons(sensor, ["swipe_left", "triangle"], takes=2, idle_s=0), method).save(path)
    return path


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
def test_a_changed_gesture_model_is_refused_or_works(method, tmp_path):
    path = saved_model(method, tmp_path / "m")
    assert use_gestures(path)
    assert 0 < try_changes(path, "gesture", use_gestures, CHANGES_A_MODEL) < CHANGES_A_MODEL


@pytest.mark.filterwarnings("error")
def test_a_changed_task_model_is_refused_or_works(tmp_path):
    (path := tmp_path / "m").write_bytes((FORMAT_1 / "tasks.model").read_bytes())
    assert 0 < try_changes(path, "task", use_tasks, CHANGES_A_MODEL) < CHANGES_A_MODEL


LEARNT = ("classifiers", 0, "phone", "learnt")
EXPERT = ("classifiers", 0, "experts", "phone")


@pytest.mark.parametrize(
    ("method", "place", "value"),
    [
        ("default", (*EXPERT, "learnt", 0, "exemplars"), np.zeros(5_000_000, int)),
        ("default", (*EXPERT, "learnt"), [None]),
        ("chmm", (*LEARNT, "transitions"), np.full((1, 2000, 2000), 1 / 2000)),
        ("st-dtw", (*LEARNT, "templates", 0), np.zeros((1_000_000, 2))),
        ("lmnn", (*LEARNT, "counts"), [10**12, 1]),
    ],
    ids=range(5),
)
def test_a_small_file_that_would_cost_gigabytes_or_minutes_is_refused(method, place, value, tmp_path):
    state = read_state(FORMAT_1 / f"{method}.model", "gesture", dict)
    write_state(tmp_path / "m", "gesture", with_change(state, place, value))
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path / "m")


def test_a_model_that_would_not_load_is_not_saved(tmp_path):
    model = Model.fit(Lessons({"a\0": [clips()[1]]}))
    with pytest.raises(InputError, match="printable names"):
        model.save(tmp_path / "m")
    assert not (tmp_path / "m").exists()


def test_a_method_of_a_later_version_says_so(tmp_path):
    write_state(tmp_path / "m", "gesture", {"method": "transformer"})
    with pytest.raises(InputError, match=r"newer version \(the method 'transformer'"):
        load_model(tmp_path / "m")
