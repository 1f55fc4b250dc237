from collections.abc import Callable
from contextlib import ExitStack
from importlib.util import find_spec
from typing import Any, Final

import click

from gesture_bringup.graph.description import ARGUMENTS, Argument
from gesture_bringup.graph.plan import make_plan
from gesture_bringup.graph.supervisor import supervise
from gesture_perception.errors import InputError

_FLAGS: Final = {"bag": "--play"}  # where the command's word differs from the launch file's


def _option(argument: Argument) -> Callable[[Any], Any]:
    flag = _FLAGS.get(argument.name, f"--{argument.name.replace('_', '-')}")
    if isinstance(argument.default, bool):
        return click.option(flag, argument.name, is_flag=True, help=argument.about)
    value: dict[str, Any] = {"metavar": argument.metavar}
    if argument.choices:
        value = {"type": click.Choice(argument.choices)}
    elif argument.within:
        value = {"type": click.FloatRange(argument.within[0], argument.within[1])}
    default, about = argument.default, argument.about
    return click.option(flag, argument.name, default=default, show_default=bool(default), help=about, **value)


def _graph_options(function: Any) -> Any:
    for argument in reversed(ARGUMENTS.values()):
        function = _option(argument)(function)
    return function


@click.command("run")
@click.option("--phone", is_flag=True, help="Serve the phone page. Short for --sensor phone.")
@click.option(
    "--camera", default="", metavar="N", help="A webcam's number, a video, kinect or rgbd; see --sensor."
)
@_graph_options
def command(phone: bool, camera: str, **arguments: Any) -> None:
    """Start the nodes, each in its own process. With no options, the demo runs until Ctrl-C.

    With --play it ends when the file has ended and the robot has halted.
    """
    if not find_spec("rclpy"):
        raise InputError(
            "ROS 2 is missing. Source its setup file, or install this package with its ros extra."
        )
    arguments["sensor"] = "+".join(filter(None, [arguments["sensor"], camera, "phone" * phone]))
    with ExitStack() as cleanup:
        supervise(make_plan(arguments, cleanup))
