"""A guided measurement of a robot's motor directions, wheel size and track."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Final, Protocol

from gesture_perception.errors import InputError
from robot_bridge.hardware.settings import MOTORS, Settings
from robot_bridge.motion import Pose, Speed

_DRIVE_M: Final = 0.5
_NUDGE_M: Final = 0.03
_SLOW: Final = Speed(0.114, 0.97)  # wheel speeds that a Create 2 can hold exactly
_MOST_WRONG: Final = 2.5  # a measurement further off than this factor is a slip, or another unit

# Moves at this speed for so many seconds, and returns how far the wheels say it went.
Mover = Callable[[Settings, Speed, float], Pose]


class Guide(Protocol):
    def wait(self, instruction: str) -> None: ...

    def choose(self, question: str, answers: Sequence[str]) -> str: ...

    def measure(self, question: str, low: float, high: float) -> float: ...


def calibrate(settings: Settings, guide: Guide, move: Mover, *, find_motors: bool) -> Settings:
    if find_motors:
        settings = _find_motors(settings, guide, move)
    guide.wait(f"Mark where the robot's front is. It will drive about {100 * _DRIVE_M:.0f} cm ahead.")
    believed = 100 * move(settings, Speed(_SLOW.forward, 0), _DRIVE_M / _SLOW.forward).x
    driven = guide.measure("How many centimetres did it drive?", *_plausible(believed))
    settings = replace(settings, wheel_diameter=round(settings.wheel_diameter * driven / believed, 5))

    guide.wait("Mark which way the robot faces. It will turn left, about once around.")
    believed = math.degrees(move(settings, Speed(0, _SLOW.turn), math.tau / _SLOW.turn).heading)
    turned = guide.measure(
        "How many degrees did it turn? (Exactly once around is 360.)", *_plausible(believed)
    )
    return replace(settings, track=round(settings.track * believed / turned, 5))


def _plausible(believed: float) -> tuple[float, float]:
    if believed < 10:
        raise InputError("The wheels hardly turned. Free them, check the battery, and start again.")
    return round(believed / _MOST_WRONG), round(believed * _MOST_WRONG)


def _find_motors(settings: Settings, guide: Guide, move: Mover) -> Settings:
    wheels: dict[str, tuple[str, bool]] = {}
    for port in dict.fromkeys((settings.left_motor, settings.right_motor, *MOTORS)):
        guide.wait(f"Hold the robot with its wheels in the air. Motor {port} will turn briefly.")
        other = next(name for name in MOTORS if name != port)
        trial = replace(settings, left_motor=port, right_motor=other, left_reversed=False)
        trial = replace(trial, touch_port=0, ultrasonic_port=0)  # they would see the hands that hold it
        move(trial, Speed(_NUDGE_M, -2 * _NUDGE_M / settings.track), 1.0)  # the left wheel alone
        sides = [side for side in ("left", "right") if side not in wheels]
        side = guide.choose("Which of the robot's wheels turned?", [*sides, "none"])
        if side != "none":
            way = guide.choose("Which way would that wheel roll the robot?", ["ahead", "back"])
            wheels[side] = (port, way == "back")
        if len(wheels) == 2:
            (left, left_back), (right, right_back) = wheels["left"], wheels["right"]
            guide.wait("Put the robot on the floor.")
            return replace(
                settings,
                left_motor=left,
                right_motor=right,
                left_reversed=left_back,
                right_reversed=right_back,
            )
    raise InputError("Two wheels did not turn. Check the motors' cables, and start again.")
