"""Speeds and poses on the floor, in SI units and REP 103 axes."""

import math
from typing import Final, NamedTuple


class Speed(NamedTuple):
    forward: float = 0.0  # m/s
    turn: float = 0.0  # rad/s, anticlockwise

    @property
    def is_finite(self) -> bool:
        return math.isfinite(self.forward) and math.isfinite(self.turn)

    def within(self, forward: float, turn: float) -> "Speed":
        """Slowed to these limits, on the same curve."""
        excess = max(1.0, abs(self.forward) / forward, abs(self.turn) / turn)
        return Speed(self.forward / excess, self.turn / excess)


STILL: Final = Speed()


class Pose(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0  # radians, counting whole turns

    def after(self, distance: float, angle: float) -> "Pose":
        """The pose at the end of an arc."""
        chord = distance if abs(angle) < 1e-9 else 2 * distance / angle * math.sin(angle / 2)
        bearing = self.heading + angle / 2
        return Pose(
            self.x + chord * math.cos(bearing), self.y + chord * math.sin(bearing), self.heading + angle
        )

    def seen_from(self, origin: "Pose") -> "Pose":
        dx, dy = self.x - origin.x, self.y - origin.y
        cos, sin = math.cos(origin.heading), math.sin(origin.heading)
        return Pose(dx * cos + dy * sin, dy * cos - dx * sin, self.heading - origin.heading)

    def placed_at(self, origin: "Pose") -> "Pose":
        """The opposite of `seen_from`."""
        return self.seen_from(Pose().seen_from(origin))


def clamp(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))
