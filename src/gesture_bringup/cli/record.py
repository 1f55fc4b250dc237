from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Final

import click

from gesture_bringup.cli.options import PATH
from gesture_bringup.graph.settings import checked_namespace
from gesture_bringup.teaching.checks import MAX_TAKE_S, MIN_TAKE_S, BadTake
from gesture_bringup.teaching.home import default_takes
from gesture_bringup.teaching.names import checked_name
from gesture_bringup.teaching.teacher import Teacher
from gesture_bringup.teaching.terminal import lessons_as_text
from gesture_perception.errors import InputError
from gesture_perception.files.listing import IDLE
from gesture_perception.recording import Recording, Sensor
from robot_bridge.actions.taught import check_action

if TYPE_CHECKING:
    from gesture_bringup.ros.record import RecordNode

_TRIES: Final = 3
_SENSORS: Final[dict[str, tuple[Sensor, ...]]] = {
    "any": (),
    "camera": ("skeleton",),
    "phone": ("phone",),
    "both": ("skeleton", "phone"),
}


@click.command("record")
@click.argument("name", required=False)
@click.option("--idle", is_flag=True, help="Record motion that is no gesture.")
@click.option("--task", is_flag=True, help="NAME is a task: demonstrate it with known gestures.")
@click.option("--delete", type=click.IntRange(1), metavar="N", help="Delete take N instead.")
@click.option("--action", metavar="YAML", help="What the gesture does, such as '{turn: 90}' or stop.")
@click.option("--count", type=click.IntRange(0), help="Takes to record.  [default: 3; 1 if idle]")
@click.option(
    "--seconds",
    type=click.FloatRange(2 * MIN_TAKE_S, MAX_TAKE_S),
    help="Length of a take, or the pause that ends a task.  [default: 3; 10 if idle or a task]",
)
@click.option(
    "--countdown", type=click.IntRange(0), default=3, show_default=True, help="Seconds before a take."
)
@click.option("--button", is_flag=True, help="Cut takes by the phone's button, not by time.")
@click.option(
    "--sensor",
    type=click.Choice(list(_SENSORS)),
    default="any",
    help="Which to record.  [default: any, the camera first]",
)
@click.option(
    "--takes",
    "folder",
    type=PATH,
    metavar="FOLDER",
    help="The gesture folder.  [default: the running stack's]",
)
@click.option("--namespace", default="", metavar="NAME", help="The namespace of the running stack.")
def command(
    name: str | None,
    idle: bool,
    task: bool,
    delete: int | None,
    action: str | None,
    count: int | None,
    seconds: float | None,
    countdown: int,
    button: bool,
    sensor: str,
    folder: Path | None,
    namespace: str,
) -> None:
    """Teach the gesture NAME to the running stack, which stays disarmed meanwhile.

    Run it beside `gesture run`, in a second terminal. Without NAME, show what has been taught.
    """
    if idle and (name or task or action):
        raise click.UsageError("--idle takes no NAME, --task or --action.")
    if not (name or idle) and (task or action or delete):
        raise click.UsageError("Give a NAME.")
    if task and (action or delete):
        raise click.UsageError("A task takes no --action or --delete.")
    if action:
        check_action(action)
    if not find_spec("rclpy"):
        raise InputError("ROS 2 is missing, and only a running stack can be recorded.")
    from gesture_bringup.ros.record import record_node

    if count is None:
        count = 1 if idle else 3
    seconds = seconds or (10.0 if idle or task else 3.0)
    with record_node(checked_namespace(namespace)) as node:
        teacher = _teacher(node, folder)
        if name is None and not idle:
            _show(teacher)
            return
        node.teach(True)
        if task:
            _demonstrate(node, teacher, checked_name(name), seconds)
            return
        gesture = IDLE if idle else teacher.name_for(name)
        if delete:
            _delete(teacher, gesture, delete)
        elif count:
            sensors = node.live_sensors(_SENSORS[sensor] or (("phone",) if button else ()))
            held, timed = partial(_held, node, sensors), partial(_timed, node, sensors, countdown, seconds)
            _record(teacher, gesture, action, count, held if button else timed)
        elif action:
            teacher.choose_action(gesture, action)
            _put_to_use(teacher, gesture)
        else:
            _show(teacher, only=gesture)


def _teacher(node: RecordNode, folder: Path | None) -> Teacher:
    click.echo("Looking for the running stack...")
    in_use = node.recognizers_takes()
    if in_use and not (in_use.is_absolute() or in_use.is_dir()):  # the stack was started somewhere else
        if folder is None:
            raise InputError(
                f"{in_use}: the stack's gesture folder is not found from here. Give it as --takes."
            )
        in_use = folder
    chosen = folder or in_use or default_takes()

    def reload() -> None:
        if in_use is None or in_use.resolve() != chosen.resolve():
            raise InputError("no running recognizer reads this folder.")
        node.ask("reload")

    click.echo(f"Takes are in {chosen}")
    return Teacher(chosen, reload, node.model_in_use)


def _held(node: RecordNode, sensors: tuple[Sensor, ...]) -> Recording:
    click.echo("hold the phone's button and gesture.")
    return node.held_take(sensors)


def _timed(node: RecordNode, sensors: tuple[Sensor, ...], countdown: int, seconds: float) -> Recording:
    for left in range(countdown, 0, -1):
        click.echo(f"{left} ", nl=False)
        time.sleep(1)
    click.echo("go!")
    return node.timed_take(sensors, seconds)


def _record(
    teacher: Teacher, gesture: str, action: str | None, count: int, capture: Callable[[], Recording]
) -> None:
    for number in range(1, count + 1):
        path = _one_take(teacher, gesture, f"{gesture}, {number} of {count}", capture)
        if action:
            teacher.choose_action(gesture, action)
        click.echo(f"Saved {path}")
        _put_to_use(teacher, gesture)


def _one_take(teacher: Teacher, gesture: str, cue: str, capture: Callable[[], Recording]) -> Path:
    """Whoever teaches a camera is far from the keyboard, so a bad take is asked for again."""
    for _ in range(_TRIES):
        click.echo(f"\n{cue}: ", nl=False)
        try:
            return teacher.add(gesture, capture())
        except BadTake as refusal:
            click.echo(refusal)
    raise InputError(f"{gesture}: {_TRIES} takes in a row were refused.")


def _delete(teacher: Teacher, gesture: str, number: int) -> None:
    takes = teacher.overview().takes_of(gesture)
    if number > len(takes):
        raise InputError(f"{gesture} has no take {number}.")
    teacher.remove(gesture, takes[number - 1].file)
    click.echo(f"Deleted take {number} of {gesture}.")
    _put_to_use(teacher, gesture)


def _demonstrate(node: RecordNode, teacher: Teacher, task: str, pause_s: float) -> None:
    click.echo(f"Perform the gestures of {task} in order. A pause of {pause_s:g} s ends it.")
    gestures = []
    for gesture in node.gestures(pause_s):
        click.echo(f"  {gesture}")
        gestures.append(gesture)
    click.echo(f"Saved a demonstration of {teacher.demonstrate(task, gestures)}.")
    _put_to_use(teacher, None)


def _put_to_use(teacher: Teacher, gesture: str | None) -> None:
    if warning := teacher.put_to_use():
        click.echo(warning, err=True)
    if gesture:
        _show(teacher, only=gesture)


def _show(teacher: Teacher, only: str | None = None) -> None:
    overview = teacher.overview()
    click.echo(lessons_as_text(overview, only))
    for problem in overview.problems:
        click.echo(problem, err=True)
