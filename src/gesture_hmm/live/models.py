"""The models that a running recognizer uses: those named, plus what the user has taught."""

from pathlib import Path

from gesture_hmm.model import Model, load_model
from gesture_hmm.tasks import TaskModel, add_tasks, load_tasks
from gesture_perception.files.folders import read_lessons


def load_models(model_name: str, tasks_name: str, takes: str) -> tuple[Model, TaskModel]:
    """The folder of takes may be empty, or not be there yet."""
    model, tasks = load_model(model_name), load_tasks(tasks_name)
    if takes and (folder := Path(takes)).exists():
        lessons = read_lessons(folder, allow_empty=True)
        model = model.refined(lessons) if lessons.takes or lessons.idle else model
        tasks = add_tasks(tasks, folder / "tasks.csv")
    return model, tasks
