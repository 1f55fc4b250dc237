"""An NXT motor on a short leash.

A brick that loses its link keeps its motors running, so every command carries a limit that runs out
within a second. The firmware adds each limit to a hidden target, which is tracked here.
"""

import math
from typing import Final

from robot_bridge.hardware.odometer import WheelOdometer
from robot_bridge.hardware.telegrams import reset_count, run_motor

DEGREES_S_PER_POWER: Final = 10.0
_LEASH_S: Final = 0.6
_SHORTEST_S: Final = 0.3  # outlasts a late command
_LONGEST_S: Final = 0.7


class Motor:
    def __init__(self, port: int, wheel: WheelOdometer, diameter: float, *, backwards: bool) -> None:
        self.port, self.wheel = port, wheel
        self.metres_per_degree = math.pi * diameter / 360 * (-1 if backwards else 1)
        self._power = 0
        self._target = 0.0  # in degrees of the odometer's travel

    def run(self, speed: float, *, can_reset: bool) -> bytes:
        """The telegrams that keep the wheel at this many m/s."""
        power = round(speed / self.metres_per_degree / DEGREES_S_PER_POWER)
        position = self.wheel.travel / self.metres_per_degree
        if not self._power:  # held without a limit, so the target has followed the count
            self._target = position
        starting, changed = not self._power, power != self._power
        self._set_power(power)
        if not power:
            return run_motor(self.port, 0, 0) if changed else b""
        degrees_s = power * DEGREES_S_PER_POWER
        if not starting and _SHORTEST_S <= (self._target - position) / degrees_s <= _LONGEST_S:
            return self._add(power, 1) if changed else b""
        if can_reset:
            self._target = position
            return reset_count(self.port) + self._add(power, abs(degrees_s) * _LEASH_S)
        missing = (position + degrees_s * _LEASH_S - self._target) * math.copysign(1, power)
        if missing > 0:
            return self._add(power, missing)
        # Old firmware can only take distance back by a limit in the other direction.
        return self._add(-1 if power > 0 else 1, 1 - missing) + self._add(power, 1)

    def note_halt(self) -> None:
        self._set_power(0)

    def _set_power(self, power: int) -> None:
        self._power = power
        self.wheel.speed = power * DEGREES_S_PER_POWER * self.metres_per_degree

    def _add(self, power: int, degrees: float) -> bytes:
        limit = max(1, round(degrees))  # 0 would mean for ever
        self._target += math.copysign(limit, power)
        return run_motor(self.port, power, limit)
