"""One slow, timed move of a robot, without ROS."""

import time
from contextlib import closing
from typing import Final

from gesture_perception.errors import InputError
from robot_bridge.actions.model import Actions
from robot_bridge.hardware.settings import Settings
from robot_bridge.hazards import Hazard
from robot_bridge.keeper.handle import KeeperHandle
from robot_bridge.keeper.process import Job
from robot_bridge.motion import Pose, Speed
from robot_bridge.pilot.core import Pilot
from robot_bridge.timing import REFRESH_S

_READY_S: Final = 15.0
_SETTLING_S: Final = 0.8
_NEEDS_A_HAND: Final = frozenset(
    {Hazard.CHARGER, Hazard.WHEEL_DROP, Hazard.BUMP, Hazard.CLIFF, Hazard.OBSTACLE}
)


def move_robot(robot: str, port: str, settings: Settings, speed: Speed, seconds: float) -> Pose:
    """Through a pilot and a keeper, so every safety rule holds. The robot is free between moves."""
    pilot = Pilot(Actions(), armed=True)
    with closing(KeeperHandle(Job(robot, port, settings, patience_s=5.0), lambda _: None)) as keeper:

        def step() -> None:
            time.sleep(REFRESH_S)
            if keeper.failure:
                raise InputError(keeper.failure)
            pilot.on_condition(keeper.report.condition, time.monotonic())
            pilot.tick(time.monotonic())
            keeper.send(pilot.order, time.monotonic())

        deadline = time.monotonic() + _READY_S
        while not pilot.moving:
            step()
            start = keeper.report.pose
            pilot.on_teleop(speed, time.monotonic())
            needs_a_hand = keeper.report.condition.hazards & _NEEDS_A_HAND and not pilot.moving
            if needs_a_hand or time.monotonic() > deadline:
                raise InputError(f"{port}: {pilot.status.reason}")
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            pilot.on_teleop(speed, time.monotonic())
            step()
            if not pilot.moving:
                raise InputError(f"{port}: the robot halted, and nothing was saved. {pilot.status.reason}")
        pilot.stop(time.monotonic())
        deadline = time.monotonic() + _SETTLING_S
        while time.monotonic() < deadline:
            step()
        return keeper.report.pose.seen_from(start)
