"""The first iRobot Create.

It has no encoder totals, only the millimetres and whole degrees since they were last read. Read in
every frame, the angle would be mostly rounding. So the stream carries the two only now and then, and
the commanded motion stands in for a reading wherever the reading could be its rounding.
"""

import math
from typing import Final

from robot_bridge.hardware import open_interface as oi
from robot_bridge.hardware.create import SHARED_PACKETS, Create
from robot_bridge.hardware.open_interface import Frame, Packet
from robot_bridge.hardware.settings import Settings

_WITH_ODOMETRY: Final = (*SHARED_PACKETS, Packet.DISTANCE, Packet.ANGLE)
_READ_EVERY_S: Final = 0.7
_AT_REST_AFTER_S: Final = 0.25
_ROUNDING: Final = 1.0


class Create1(Create):
    title = "Create 1"
    defaults = Settings(wheel_diameter=0.078, track=0.258, baud=57600)
    streams = (SHARED_PACKETS, _WITH_ODOMETRY)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._asked_at = self._moved_at = -math.inf
        self._just_read = False
        self._totals = self._commanded = (0.0, 0.0)

    def measure(self, frame: Frame) -> None:
        if self.left.speed or self.right.speed:
            self._moved_at = self.now
        if Packet.ANGLE in frame:
            self._read(frame)
            self.send(oi.stream(SHARED_PACKETS))
        elif self._wants_reading():
            self._asked_at = self.now
            self.send(oi.stream(_WITH_ODOMETRY))
        self._just_read = Packet.ANGLE in frame

    def _wants_reading(self) -> bool:
        at_rest_from = self._moved_at + _AT_REST_AFTER_S
        return self._asked_at < at_rest_from <= self.now or self.now - self._asked_at >= _READ_EVERY_S

    def _read(self, frame: Frame) -> None:
        wheels = (self.left, self.right)
        commanded = (self.left.commanded, self.right.commanded)
        if self._just_read:  # a radio delivers frames in bursts, so their arrival says little
            left, right = (wheel.speed * oi.FRAME_S for wheel in wheels)
        else:
            left, right = (now - then for now, then in zip(commanded, self._commanded, strict=True))
        mm_per_degree = math.radians(1000 * self.defaults.track) / 2  # of each wheel
        distance = _unrounded(frame[Packet.DISTANCE], (right + left) / 2 / self.metres_per_mm)
        angle = _unrounded(frame[Packet.ANGLE], (right - left) / 2 / self.metres_per_mm / mm_per_degree)
        self._totals = (
            self._totals[0] + (distance - angle * mm_per_degree) * self.metres_per_mm,
            self._totals[1] + (distance + angle * mm_per_degree) * self.metres_per_mm,
        )
        self._commanded = commanded
        for wheel, total in zip(wheels, self._totals, strict=True):
            wheel.read(total, wheel.commanded)


def _unrounded(reading: int, commanded: float) -> float:
    return commanded if abs(reading - commanded) < _ROUNDING else reading


DRIVER: Final = Create1
