from pathlib import Path

import click

from gesture_bringup.cli.options import PATH
from gesture_bringup.cli.output import emit, json_option
from gesture_hmm.methods import METHODS
from gesture_hmm.model import Model, load_model
from gesture_perception.files.folders import read_lessons
from gesture_perception.words import counted


@click.command("train")
@click.argument("folder", type=PATH)
@click.option("--out", required=True, type=PATH, help="The model file to write.")
@click.option("--method", type=click.Choice(list(METHODS)), help="[default: default]")
@click.option("--refine", metavar="MODEL", help="Add the takes to this model, such as `builtin`.")
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Seeds the method's random choices."
)
@json_option
def command(
    folder: Path, out: Path, method: str | None, refine: str | None, seed: int, as_json: bool
) -> None:
    """Learn gestures from FOLDER, which has a subfolder of takes for each."""
    if method and refine:
        raise click.UsageError("A refined model keeps its method: give --method or --refine, not both.")
    lessons = read_lessons(folder)
    model = load_model(refine).refined(lessons) if refine else Model.fit(lessons, method or "default", seed)
    model.save(out)
    takes = sum(map(len, lessons.takes.values()))
    emit(
        as_json,
        {"model": str(out), "method": model.method, "gestures": list(model.gestures), "takes": takes},
        f"{out}: {counted(len(model.gestures), 'gesture')} from {counted(takes, 'take')}: "
        + ", ".join(model.gestures),
    )
