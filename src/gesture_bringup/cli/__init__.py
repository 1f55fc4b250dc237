"""The `gesture` command. Each subcommand is the `command` of the module named after it."""

import os
from importlib import import_module
from typing import Any, Final

import click

from gesture_perception.errors import InputError

# Listed here so that `gesture --help` imports none of them.
COMMANDS: Final = {
    "run": "Start the nodes: sensors, recognizer, pilot and robot.",
    "train": "Learn gestures from a folder of takes.",
    "classify": "Name the gesture in each clip.",
    "spot": "Find the gestures in unbroken recordings.",
    "info": "Say what a recording holds.",
    "tasks": "Learn and recognise tasks, which are sequences of gestures.",
    "evaluate": "Compare methods on your own takes, in a report.",
    "record": "Record takes from a running sensor.",
    "perform": "Write recordings of the synthetic performer.",
    "extract": "Turn a video into a recording.",
    "fetch-pose-model": "Download the pose model that cameras need.",
    "replay": "Run a bag through the recognizer, and check the outcome.",
    "cut": "Save a stretch of a bag or recording as a take.",
    "doctor": "Find ports, robots, cameras and ROS, and say what is missing.",
    "calibrate": "Measure a robot's wheels.",
}


class _LazyGroup(click.Group):
    def list_commands(self, _ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, _ctx: click.Context, name: str) -> click.Command | None:
        return import_module(f"{__name__}.{name.replace('-', '_')}").command if name in COMMANDS else None

    def format_commands(self, _ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly when the reader of the output has gone
        except OSError as error:  # such as a full disk under the output, or under a temporary file
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}.") from error
        except MemoryError as error:
            raise click.ClickException("there is not enough memory for this input.") from error


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gesture_bringup")
def main() -> None:
    """Command a robot by gesture."""


# The matrices here are small: more BLAS threads only spin, and take a core from the other nodes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
