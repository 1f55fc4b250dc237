from pathlib import Path

import click

from gesture_bringup.cli.options import PATH, sensitivity_option
from gesture_bringup.cli.output import emit, json_option
from gesture_hmm.tasks import append_demonstration, load_tasks, save_tasks, train_tasks
from gesture_hmm.tasks.files import read_sequences
from gesture_perception.errors import InputError
from gesture_perception.words import counted


@click.group("tasks")
def command() -> None:
    """Learn and recognise tasks, which are sequences of gestures."""


@command.command(short_help="Learn tasks from a table.")
@click.argument("table", type=PATH)
@click.option("--out", required=True, type=PATH, help="The task model file to write.")
@json_option
def train(table: Path, out: Path, as_json: bool) -> None:
    """Learn tasks from TABLE, a CSV file with the columns `task` and `gestures` (separated by spaces)."""
    model = train_tasks(table)
    if out.exists() and out.samefile(table):
        raise InputError(f"{out}: is the table itself. Give the model another name.")
    save_tasks(model, out)
    shown = len(model.demonstrations)
    emit(
        as_json,
        {"model": str(out), "tasks": list(model.tasks), "demonstrations": shown},
        f"{out}: {counted(len(model.tasks), 'task')} from {counted(shown, 'demonstration')}: "
        + ", ".join(model.tasks),
    )


@command.command(short_help="Name the task in each row of a table.")
@click.argument("model_name", metavar="MODEL")
@click.argument("table", type=PATH)
@json_option
def classify(model_name: str, table: Path, as_json: bool) -> None:
    """Name the task in each row of TABLE's `gestures` column. MODEL is a task model file, or `builtin`."""
    model = load_tasks(model_name)
    sequences = read_sequences(table)
    if not sequences:
        raise InputError(f"{table}: has no rows below its header.")
    for gestures in sequences:
        belief = model.classify(gestures)
        best, confidence = belief.best, belief.shares[belief.best]
        verdict = belief.task or f"no task; nearest is {best}"
        expected = f", likely next {belief.next_gesture}" if belief.next_gesture else ""
        emit(
            as_json,
            {
                "best": best,
                "task": belief.task,
                "confidence": round(confidence, 4),
                "next_gesture": belief.next_gesture,
            },
            f"{' '.join(gestures)}: {verdict} ({confidence:.0%}){expected}",
        )


@command.command(short_help="Add recorded performances of a task to a table.")
@click.argument("table", type=PATH)
@click.argument("task")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--model", "model_name", default="builtin", show_default=True, help="The gesture model.")
@sensitivity_option
@json_option
def demonstrate(
    table: Path, task: str, files: tuple[str, ...], model_name: str, sensitivity: float, as_json: bool
) -> None:
    """Spot the gestures in each FILE, one performance of TASK, and add them to TABLE as a row."""
    from gesture_hmm.model import load_model
    from gesture_hmm.spotting import spot
    from gesture_perception.files.recordings import read_stretches

    model = load_model(model_name)
    found = []
    for file in files:
        parts = read_stretches(Path(file))
        found.append([event.gesture for part in parts for event in spot(model, part, sensitivity)])
        if not found[-1]:
            raise InputError(f"{file}: holds no gesture that the model knows, so nothing was added.")
    for file, gestures in zip(files, found, strict=True):
        append_demonstration(table, task, gestures)
        emit(
            as_json,
            {"file": file, "task": task, "gestures": gestures},
            f"{file}: {task}: {' '.join(gestures)}",
        )
