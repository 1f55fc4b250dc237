"""A wheel's travel, from readings that are rare or late and the commands given since."""

from typing import Final

_IMPOSSIBLE_SPEED: Final = 1.0  # m/s
_SLACK: Final = 0.1  # m; readings can arrive in bursts


class WheelOdometer:
    """All in metres that the wheel has rolled ahead."""

    def __init__(self) -> None:
        self.speed = 0.0
        self.commanded = 0.0
        self._correction = 0.0
        self._last: tuple[float, float] | None = None  # a reading, and `commanded` when it was taken
        self._unread_s = 0.0

    @property
    def travel(self) -> float:
        return self.commanded + self._correction

    def advance(self, seconds: float) -> None:
        self.commanded += self.speed * seconds
        self._unread_s += seconds

    def read(self, reading: float, commanded_then: float) -> None:
        """A jump that no wheel could make is a garbled or a reset counter, and is passed over."""
        if self._last is not None:
            rolled = reading - self._last[0]
            if abs(rolled) <= _SLACK + _IMPOSSIBLE_SPEED * self._unread_s:
                self._correction += rolled - (commanded_then - self._last[1])
        self._last, self._unread_s = (reading, commanded_then), 0.0

    def forget_reading(self) -> None:
        """The robot may have been switched off, and count from zero."""
        self._last = None
