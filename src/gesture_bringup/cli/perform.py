"""`gesture perform`: recordings of the synthetic performer, to try every command without a sensor."""

from pathlib import Path

import click

from gesture_bringup.cli.options import PATH
from gesture_bringup.cli.output import emit, json_option
from gesture_perception.errors import InputError
from gesture_perception.files.listing import IDLE
from gesture_perception.files.recordings import write_recording
from gesture_perception.performer import Hand, Performer, Sensing, gestures_of, synthetic_lessons
from gesture_perception.words import counted

IDLE_SECONDS = 60.0


@click.command()
@click.argument("gestures", nargs=-1)
@click.option(
    "--out",
    required=True,
    type=PATH,
    help="A new folder, or a .csv file for one stream.",
)
@click.option(
    "--sensor", type=click.Choice(["skeleton", "phone", "both"]), default="skeleton", show_default=True
)
@click.option("--hand", type=click.Choice(["right", "left"]), default="right", show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Picks the person.")
@click.option(
    "--takes", type=click.IntRange(1, 100), default=3, show_default=True, help="Takes of each gesture."
)
@click.option(
    "--people", type=click.IntRange(1, 100), default=1, show_default=True, help="A folder for each."
)
@click.option(
    "--pause", type=click.FloatRange(0, 60), default=1.5, show_default=True, help="Seconds between gestures."
)
@json_option
def command(
    gestures: tuple[str, ...],
    out: Path,
    sensor: Sensing,
    hand: Hand,
    seed: int,
    takes: int,
    people: int,
    pause: float,
    as_json: bool,
) -> None:
    """Write recordings of the synthetic performer.

    Writes a gesture folder or, if --out ends in .csv, one unbroken stream. Without GESTURES it
    performs all the built-in ones.
    """
    names = gestures or gestures_of(sensor)
    # Recordings of people cannot be made again, so nothing is replaced or mixed with these.
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise InputError(f"{out}: is already there. Choose another name, or remove it.")
    if out.suffix.lower() == ".csv":
        recording, spans = Performer(seed, hand).stream(names, sensor, pause)
        write_recording(out, recording)
        for span in spans:
            emit(
                as_json,
                {"file": str(out), **span._asdict()},
                f"{span.start:7.2f} to {span.end:7.2f} s  {span.gesture}",
            )
        return
    for person in range(people):
        folder = out / f"person_{person + 1}" if people > 1 else out
        lessons = synthetic_lessons(sensor, names, takes, seed=seed + person, idle_s=IDLE_SECONDS, hand=hand)
        for name, recordings in {**lessons.takes, IDLE: lessons.idle}.items():
            for number, recording in enumerate(recordings, 1):
                write_recording(folder / name / f"take_{number}.csv", recording)
        emit(
            as_json,
            {"folder": str(folder), "gestures": list(lessons.takes), "takes": takes},
            f"{folder}: {counted(len(lessons.takes), 'gesture')}, {counted(takes, 'take')} each, "
            "and some idle motion",
        )
