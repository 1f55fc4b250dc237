"""iRobot Create 2, and the Roomba 600 series that it is made from."""

import math
from typing import Final

from robot_bridge.hardware.create import SHARED_PACKETS, Create
from robot_bridge.hardware.odometer import WheelOdometer
from robot_bridge.hardware.open_interface import Frame, Packet
from robot_bridge.hardware.settings import Settings

_MM_PER_COUNT: Final = math.pi * 72 / 508.8
_COASTING_S: Final = 0.5


class _Encoder:
    def __init__(self, wheel: WheelOdometer, metres_per_count: float) -> None:
        self._wheel, self._metres_per_count = wheel, metres_per_count
        self._count = self._total = 0
        self._reversed_at = -math.inf

    def read(self, count: int, now: float) -> None:
        step = (count - self._count + 32768) % 65536 - 32768
        if self._wheel.speed:
            self._reversed_at = now if self._wheel.speed < 0 else -math.inf
        elif now - self._reversed_at < _COASTING_S:
            step = -abs(step)  # it cannot sense direction, and counts upwards once told to halt
        self._count, self._total = count, self._total + step
        self._wheel.read(self._total * self._metres_per_count, self._wheel.commanded)


class Create2(Create):
    """Odometry comes from the encoders, since old firmware gets distance and angle wrong."""

    title = "Create 2"
    defaults = Settings(wheel_diameter=0.072, track=0.235, baud=115200)
    streams = ((*SHARED_PACKETS, Packet.LEFT_ENCODER, Packet.RIGHT_ENCODER),)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._encoders = {
            Packet.LEFT_ENCODER: _Encoder(self.left, _MM_PER_COUNT * self.metres_per_mm),
            Packet.RIGHT_ENCODER: _Encoder(self.right, _MM_PER_COUNT * self.metres_per_mm),
        }

    def measure(self, frame: Frame) -> None:
        for packet, encoder in self._encoders.items():
            encoder.read(frame[packet], self.now)


DRIVER: Final = Create2
