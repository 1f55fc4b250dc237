from itertools import chain

import click

from gesture_bringup.cli.output import emit, json_option
from gesture_bringup.doctor.computer import check_cameras, check_network, check_ros
from robot_bridge.workshop.search import examine, search_for_robots


@click.command("doctor")
@click.option("--port", metavar="PORT", help="Ask only this device, Bluetooth address or name, or usb.")
@json_option
def command(port: str | None, as_json: bool) -> None:
    """Find ports, robots, cameras and ROS, and say how to fix what is missing. Nothing moves.

    A line that starts with -- matters only if you want what it names: the demo needs nothing but ROS.
    """
    everything = chain(check_ros(), check_network(), check_cameras(), search_for_robots())
    for finding in examine(port) if port else everything:
        line = f"{'ok' if finding.ok else '--'}  {finding.subject:<10}  {finding.what}"
        emit(as_json, finding._asdict(), f"{line}\n{'':16}{finding.advice}".rstrip())
