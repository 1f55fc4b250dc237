"""A phone's clock, which may be anywhere, as ours."""

import math
from typing import Final

DRIFT: Final = 1e-3  # seconds a second; far more than two quartz clocks part by


class PhoneClock:
    """Takes the quickest report so far to have had no delay, so that a backlog keeps its true age."""

    def __init__(self) -> None:
        self.offset = math.inf  # ours minus theirs
        self._read_at = 0.0

    def read(self, sent: float, now: float) -> float:
        """Note a report's arrival. Returns by how much it was later than the quickest."""
        self.offset = min(self.offset + DRIFT * (now - self._read_at), now - sent)
        self._read_at = now
        return now - sent - self.offset
