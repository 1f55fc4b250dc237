"""Stage 2: which task a sequence of gestures belongs to."""

from gesture_hmm.tasks.files import add_tasks, append_demonstration, load_tasks, save_tasks, train_tasks
from gesture_hmm.tasks.model import Belief, Demonstration, TaskModel
from gesture_hmm.tasks.tracker import TaskTracker

__all__ = [
    "Belief",
    "Demonstration",
    "TaskModel",
    "TaskTracker",
    "add_tasks",
    "append_demonstration",
    "load_tasks",
    "save_tasks",
    "train_tasks",
]
