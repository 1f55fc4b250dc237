"""Simulate a robot behind a pseudo-terminal, until interrupted."""

import argparse
import sys
from contextlib import closing
from pathlib import Path

from gesture_perception.endings import catch_endings
from gesture_perception.errors import InputError
from robot_bridge.sim.terminal import SIMULATED, Terminal, simulated_robot
from robot_bridge.sim.wire import Wire

parser = argparse.ArgumentParser(prog="python -m robot_bridge.sim", description=__doc__)
parser.add_argument("--robot", choices=SIMULATED, required=True)
parser.add_argument("--link", type=Path, required=True, help="becomes a link to the port")
parser.add_argument("--quirk", action="append", default=[], help="see docs/simulators.md; may be repeated")
arguments, _ = parser.parse_known_args()  # a launch file adds ROS's arguments

endings = catch_endings()
try:
    with closing(
        Terminal(Wire(simulated_robot(arguments.robot, arguments.quirk)), arguments.link)
    ) as terminal:
        while not endings:
            terminal.serve()
except InputError as error:
    sys.exit(f"Error: {error}")
