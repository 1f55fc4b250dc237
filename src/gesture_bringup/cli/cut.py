from pathlib import Path

import click

from gesture_bringup.cli.options import PATH
from gesture_perception.errors import InputError
from gesture_perception.files.recordings import read_recording, write_recording

_HELP = "A time as `gesture replay` prints it, or +N for N seconds after the first sample."


@click.command("cut")
@click.argument("source", type=PATH, metavar="BAG")
@click.option("--start", required=True, metavar="TIME", help=_HELP)
@click.option("--end", required=True, metavar="TIME", help="Likewise.")
@click.option("--out", required=True, type=PATH, help="The new take, such as takes/wave/missed.csv.")
def command(source: Path, start: str, end: str, out: Path) -> None:
    """Save a stretch of a bag or recording as a take."""
    if out.exists():
        raise InputError(f"{out}: exists already. Choose another name.")
    whole = read_recording(source)
    first, last = (click.FLOAT(text) + whole.start * text.startswith("+") for text in (start, end))
    take = whole.between(first, last)
    if not take.tracks or not take.seconds:
        raise InputError(
            f"{source}: has no motion from {start} to {end}. Its clock runs from {whole.start:.2f} to "
            f"{whole.end:.2f}, which is +0 to +{whole.seconds:.2f}."
        )
    write_recording(out, take.shifted(-take.start))
    click.echo(f"{out}: {' and '.join(take.sensors)}, {take.seconds:.2f} s")
