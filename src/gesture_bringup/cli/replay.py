from pathlib import Path

import click

from gesture_bringup.cli.options import PATH, sensitivity_option
from gesture_bringup.cli.output import emit_event, json_option
from gesture_bringup.replay.comparison import compare, read_expected, write_expected, write_junit
from gesture_bringup.replay.outcome import recorded, replay
from gesture_hmm.live.listener import Listener
from gesture_hmm.live.models import load_models
from gesture_perception.errors import InputError
from gesture_perception.files.feeds import sensors_in
from robot_bridge.actions.files import load_actions


@click.command("replay")
@click.argument("bag")
@click.option("--model", "model_name", default="builtin", show_default=True, help="The gesture model.")
@click.option("--tasks", "tasks_name", default="builtin", show_default=True, help="The task model.")
@click.option("--takes", type=PATH, help="A gesture folder that refines the model, as in `gesture run`.")
@click.option("--actions", type=PATH, help="The actions file.  [default: the shipped one]")
@sensitivity_option
@click.option("--check", is_flag=True, help="Expect the events and motions that the bag itself holds.")
@click.option("--expect", type=PATH, help="Expect those in this file.")
@click.option("--update", is_flag=True, help="Write the outcome to the --expect file instead.")
@click.option(
    "--tolerance",
    type=click.FloatRange(0, 60),
    default=0.25,
    show_default=True,
    help="Seconds an event may move.",
)
@click.option("--junit", type=PATH, help="Write the comparison as JUnit XML.")
@json_option
def command(
    bag: str,
    model_name: str,
    tasks_name: str,
    takes: Path | None,
    actions: Path | None,
    sensitivity: float,
    check: bool,
    expect: Path | None,
    update: bool,
    tolerance: float,
    junit: Path | None,
    as_json: bool,
) -> None:
    """Run BAG through the recognizer and the pilot as fast as possible, without ROS.

    With --check or --expect, the exit status is 1 if the events or motions differ.
    """
    if (check and expect) or (update and not expect) or (junit and (update or not (check or expect))):
        raise click.UsageError(
            "Give --check or --expect FILE. --junit needs either; --update needs --expect."
        )
    path = Path(bag)
    if takes and not takes.is_dir():
        raise InputError(f"{takes}: there is no such folder.")
    model, tasks = load_models(model_name, tasks_name, str(takes or ""))
    model.check_knows_any(sensors_in(path), bag)
    expected = recorded(path) if check else read_expected(expect) if expect and not update else None
    bound = load_actions(actions, model.gestures, takes and takes / "actions.yaml")

    if expect and update and expect.exists():
        read_expected(expect)  # so that no other kind of file is overwritten

    outcomes, listener = [], Listener(model, sensitivity)
    for outcome in replay(path, listener, tasks, bound):
        emit_event(as_json, bag, outcome)
        outcomes.append(outcome)
    if not outcomes and not as_json:
        click.echo(f"{bag}: no gestures")
    if late := listener.late_samples:
        click.echo(
            f"{bag}: {late} samples were logged too late to act on. `gesture spot` uses them.", err=True
        )
    if expect and update:
        write_expected(expect, outcomes)
    if expected is not None:
        checks = compare(expected, outcomes, tolerance)
        if junit:
            write_junit(junit, bag, checks)
        faults = [f"  {check.name}: {check.fault}" for check in checks if check.fault]
        click.echo("\n".join([f"{bag}: {'differs' if faults else 'is as expected'}", *faults]), err=True)
        if faults:
            raise SystemExit(1)
