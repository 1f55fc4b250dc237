"""The stream of speeds from a keyboard or a joystick."""

import math
from typing import Final

from robot_bridge.motion import STILL, Speed

TELEOP_VALID_S: Final = 0.25


class Teleop:
    def __init__(self) -> None:
        self.speed = STILL
        self.valid_until = -math.inf
        self._interrupted = False

    def hear(self, speed: Speed, now: float) -> bool:
        """Return whether this speed is to be acted on.

        A joystick at rest streams zeros, which stop nothing. A key that stays down through a stop
        moves nothing until it is let go or reversed, or the robot is armed again.
        """
        streaming = now < self.valid_until
        resting = streaming and speed == self.speed == STILL
        self._interrupted &= streaming and speed != STILL and speed.forward * self.speed.forward >= 0
        self.speed, self.valid_until = speed, now + TELEOP_VALID_S
        return not (resting or self._interrupted)

    def interrupt(self) -> None:
        self._interrupted = True

    def resume(self) -> None:
        self._interrupted = False
