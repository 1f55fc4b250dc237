"""Models of format 1 open, and answer alike, in every later version. Never regenerate these files."""

from pathlib import Path

import pytest

from gesture_hmm.model import load_model
from gesture_hmm.spotting import spot
from gesture_hmm.tasks import TaskTracker, load_tasks
from gesture_perception.files.recordings import read_recording

FOLDER = Path(__file__).with_name("format_1")
CONFIDENCES = {
    "default": 1,
    "fcgm-hmm": 0.955,
    "dcgm-hmm": 0.947,
    "chmm": 0.95,
    "dhmm": 0.991,
    "st-dtw": 0.976,
    "cwt-dtw": 0.965,
    "lmnn": 0.896,
}


@pytest.mark.parametrize("method", CONFIDENCES)
def test_gesture_models(method):
    model, clip = load_model(FOLDER / f"{method}.model"), read_recording(FOLDER / "triangle.csv")
    assert (model.method, sorted(model.gestures)) == (method, ["swipe_left", "triangle"])
    assert model.classify(clip) == ("triangle", True, pytest.approx(CONFIDENCES[method], abs=0.002))


def test_the_default_model_spots_the_same_event():
    (event,) = spot(load_model(FOLDER / "default.model"), read_recording(FOLDER / "triangle.csv"))
    assert (event.gesture, event.fired) == ("triangle", pytest.approx(1.93, abs=0.2))


def test_the_task_model():
    tracker = TaskTracker(load_tasks(FOLDER / "tasks.model"))
    steps = ["push", "circle_clockwise", "push", "circle_counterclockwise", "push"]
    assert [tracker.observe(step, 1.0, t) for t, step in enumerate(steps)][-1].task == "cleaning"
