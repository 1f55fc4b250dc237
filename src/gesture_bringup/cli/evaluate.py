import signal
import sys
import tempfile
from pathlib import Path

import click

from gesture_bringup.cli.options import PATH
from gesture_bringup.cli.output import emit, json_option
from gesture_hmm.evaluation import evaluate, write_report
from gesture_hmm.evaluation.tables import PROTOCOLS
from gesture_hmm.methods import METHODS
from gesture_perception.errors import InputError
from gesture_perception.files.folders import read_people


@click.command("evaluate")
@click.argument("folder", type=PATH)
@click.option(
    "--report", required=True, type=PATH, metavar="DIR", help="Where to write index.html and report.json."
)
@click.option(
    "--method", "methods", multiple=True, type=click.Choice(METHODS), help="May be repeated.  [default: all]"
)
@click.option(
    "--curve/--no-curve", default=True, help="Accuracy against the number of takes: most of the work."
)
@click.option(
    "--grid", is_flag=True, help="Also try the first paper's HMMs with 2-6 states of 1-6 Gaussians."
)
@click.option("--jobs", type=click.IntRange(1, 256), help="Processes to work in.  [default: one a core]")
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Seeds the splits and the methods."
)
@json_option
def command(
    folder: Path,
    report: Path,
    methods: tuple[str, ...],
    curve: bool,
    grid: bool,
    jobs: int | None,
    seed: int,
    as_json: bool,
) -> None:
    """Compare methods on FOLDER: a gesture folder, or a folder with one for each person."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the workers end too
    _check_writable(report)
    evaluation = evaluate(
        read_people(folder),
        methods or METHODS,
        name=str(folder),
        curve=curve,
        grid=grid,
        seed=seed,
        jobs=jobs,
        progress=_show_progress,
    )
    page = write_report(evaluation, report)
    for method, figures in evaluation.figures["methods"].items():
        accuracies = {protocol: figures[protocol] and figures[protocol]["accuracy"] for protocol in PROTOCOLS}
        words = [
            f"{value:5.1f}% {PROTOCOLS[key].lower()}"
            for key, value in accuracies.items()
            if value is not None
        ]
        emit(as_json, {"method": method, **accuracies, "page": str(page)}, f"{method:9} {', '.join(words)}")
    for method, refusal in evaluation.figures["refused"].items():
        click.echo(f"{method:9} left out. {refusal}", err=True)
    if not as_json:
        click.echo(f"Open {page}")


def _check_writable(report: Path) -> None:
    """Now, and not after minutes of work."""
    try:
        tempfile.TemporaryFile(dir=next(path for path in (report, *report.parents) if path.exists())).close()
    except OSError as error:
        raise InputError(f"{report}: cannot be written: {error.strerror}") from error


def _show_progress(stage: str, done: int, total: int) -> None:
    line = f"{stage}: {done} of {total} ({100 * done // total}%)"
    if sys.stderr.isatty():
        click.echo(f"\r{line}", err=True, nl=done == total)
    elif 10 * done // total > 10 * (done - 1) // total:  # a log gets a line a tenth
        click.echo(line, err=True)
