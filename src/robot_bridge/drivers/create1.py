"""The first iRobot Create.

It has no encoder totals, only the millimetres and whole degrees since they were last read. Read in
every frame, the angle would be mostly rounding. So the stream carries the two only every few seconds
and when the robot has come to rest, and the commanded speeds fill the time between.
"""

import math
from typing import Final

from robot_bridge.hardware import open_interface as oi
from robot_bridge.hardware.create import SHARED_PACKETS, Create
from robot_bridge.hardware.open_interface import Frame, Packet
from robot_bridge.hardware.settings import Settings
from robot_bridge.timing import FRESH_S

_WITH_ODOMETRY: Final = (*SHARED_PACKETS, Packet.DISTANCE, Packet.ANGLE)
_READ_EVERY_S: Final = 2.0
_READ_IN_CYCLE_S: Final = 0.5  # no commands tell how it drives by itself
_AT_REST_AFTER_S: Final = 0.25
_ROUNDING: Final = 1.0


class Create1(Create):
    title = "Create 1"
    defaults = Settings(wheel_diameter=0.078, track=0.258, baud=57600)
    drop_bits = 0b11100  # the caster has a switch too
    streams = (SHARED_PACKETS, _WITH_ODOMETRY)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._read_due_at = self._rest_due_at = math.inf
        self._framed_before = -math.inf
        self._losses: int | None = None  # when the reading was asked for; None if a frame may be missing
        self._just_read = False
        self._totals = self._commanded = (0.0, 0.0)

    def measure(self, frame: Frame) -> None:
        if self.now - self._framed_before > FRESH_S:
            self._losses, self._read_due_at = None, self.now
        self._framed_before = self.now
        if self.left.speed or self.right.speed or self.in_cycle:
            period_s = _READ_IN_CYCLE_S if self.in_cycle else _READ_EVERY_S
            self._read_due_at = min(self._read_due_at, self.now + period_s)
            self._rest_due_at = self.now + _AT_REST_AFTER_S
        if Packet.ANGLE in frame:
            self._read(frame)
            self.send(oi.stream(SHARED_PACKETS))
        elif self.now >= min(self._read_due_at, self._rest_due_at):
            self._read_due_at = self._rest_due_at = math.inf
            self._losses = self.decoder.losses
            self.send(oi.stream(_WITH_ODOMETRY))
        self._just_read = Packet.ANGLE in frame

    def _read(self, frame: Frame) -> None:
        wheels = (self.left, self.right)
        commanded = (self.left.commanded, self.right.commanded)
        left, right = (now - then for now, then in zip(commanded, self._commanded, strict=True))
        # A damaged frame may have taken the reading with it. Those after the first hold only rounding.
        if self._losses == self.decoder.losses and not self._just_read:
            per_mm = self.metres_per_mm
            per_degree = per_mm * math.radians(1000 * self.defaults.track) / 2  # of each wheel
            ahead = per_mm * _unrounded(frame[Packet.DISTANCE], (right + left) / 2 / per_mm)
            around = per_degree * _unrounded(frame[Packet.ANGLE], (right - left) / 2 / per_degree)
            left, right = ahead - around, ahead + around
        self._totals, self._commanded = (self._totals[0] + left, self._totals[1] + right), commanded
        for wheel, total in zip(wheels, self._totals, strict=True):
            wheel.read(total, wheel.commanded)


def _unrounded(reading: int, commanded: float) -> float:
    """The commanded amount stands in wherever the reading could be its rounding."""
    return commanded if abs(reading - commanded) < _ROUNDING else reading


DRIVER: Final = Create1
