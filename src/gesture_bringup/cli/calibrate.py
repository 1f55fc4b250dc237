import re
from collections.abc import Sequence
from functools import partial
from typing import Final

import click

from robot_bridge.drivers import ROBOTS
from robot_bridge.hardware.settings_file import save_settings, saved_settings, settings_path
from robot_bridge.ports.names import find_port
from robot_bridge.workshop.calibration import calibrate
from robot_bridge.workshop.mover import move_robot

_UNIT: Final = re.compile(r"(cm|°|deg(rees)?)\s*$", re.IGNORECASE)


class _Terminal:
    def wait(self, instruction: str) -> None:
        click.prompt(f"{instruction} Press Enter", default="", show_default=False)

    def choose(self, question: str, answers: Sequence[str]) -> str:
        def answer(text: str) -> str:
            meant = [answer for answer in answers if answer.startswith(text.strip().lower())]
            if len(meant) != 1:
                raise click.BadParameter(f"type {' or '.join(answers)}.")
            return meant[0]

        return click.prompt(f"{question} ({', '.join(answers)})", value_proc=answer, prompt_suffix=" ")

    def measure(self, question: str, low: float, high: float) -> float:
        def number(text: str) -> float:
            value = click.FLOAT(_UNIT.sub("", text).replace(",", "."))
            if not low <= value <= high:
                raise click.BadParameter(f"that should be from {low:g} to {high:g}.")
            return value

        return click.prompt(question, value_proc=number, prompt_suffix=" ")


@click.command("calibrate")
@click.option("--robot", type=click.Choice(ROBOTS), required=True, help="The kind of robot.")
@click.option(
    "--port", required=True, metavar="PORT", help="The robot's device, Bluetooth address or name, or usb."
)
def command(robot: str, port: str) -> None:
    """Measure a robot's motor directions, wheel size and track. It needs a ruler and 1.5 m of floor.

    The result is used whenever the same --robot and --port are given. Ctrl-C halts the robot.
    """
    move = partial(move_robot, robot, find_port(robot, port))
    settings = calibrate(saved_settings(robot, port), _Terminal(), move, find_motors=robot == "nxt")
    save_settings(robot, port, settings)
    across, apart = 1000 * settings.wheel_diameter, 1000 * settings.track
    click.echo(f"The wheels are {across:.1f} mm across and {apart:.1f} mm apart. Saved in {settings_path()}.")
