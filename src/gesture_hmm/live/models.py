"""The models that a running recognizer uses: those named, plus what the user has taught."""

from functools import cache
from pathlib import Path

from gesture_hmm.model import BUILTIN, Model, load_model
from gesture_hmm.tasks import TaskModel, add_tasks, load_tasks
from gesture_perception.files.folders import read_lessons
from gesture_perception.recording import Lessons

Models = tuple[Model, TaskModel]

_shipped = cache(load_model)  # refined anew after each take, while a user's file may change


def load_models(model_name: str, tasks_name: str, takes: str) -> Models:
    model, tasks, lessons = read_inputs(model_name, tasks_name, takes)
    return model.refined(lessons), tasks


def read_inputs(model_name: str, tasks_name: str, takes: str) -> tuple[Model, TaskModel, Lessons]:
    """All the reading, and none of the slow learning. The folder of takes may be empty, or not there yet."""
    model = _shipped(model_name) if model_name in BUILTIN else load_model(model_name)
    tasks = load_tasks(tasks_name)
    if takes and (folder := Path(takes)).exists():
        return model, add_tasks(tasks, folder / "tasks.csv"), read_lessons(folder, allow_empty=True)
    return model, tasks, Lessons({})
