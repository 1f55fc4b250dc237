"""Another device's clock, which may be anywhere, compared with ours."""

import math
from typing import Final

SAME_CLOCK_S: Final = 0.25  # sensors whose stamps agree this well are taken to share a clock
DRIFT: Final = 1e-3  # seconds a second: twice what NTP may slew a clock by
_STEADY_WITHIN_S: Final = 0.1
_WAS_SET_AFTER_S: Final = 3.0


class SenderClock:
    """Takes the quickest delivery so far to have had no delay, so that a backlog keeps its true age."""

    def __init__(self) -> None:
        self.offset = math.inf  # ours minus theirs
        self._read_at = 0.0

    def lateness(self, sent: float, now: float) -> float:
        """Note a message's arrival. Returns by how much it was later than the quickest."""
        self.offset = min(self.offset + DRIFT * (now - self._read_at), now - sent)
        self._read_at = now
        return now - sent - self.offset


class SettableClock(SenderClock):
    """A backlog arrives in a burst, each message less late than the last. A lateness that stays the same
    for seconds means that the sender's clock was set."""

    def __init__(self) -> None:
        super().__init__()
        self._steady_offset, self._steady_since = math.inf, 0.0

    def lateness(self, sent: float, now: float) -> float:
        offset = now - sent
        if abs(offset - self._steady_offset) > _STEADY_WITHIN_S:
            self._steady_offset, self._steady_since = offset, now
        elif now - self._steady_since > _WAS_SET_AFTER_S:
            self.offset = max(self.offset, offset - _STEADY_WITHIN_S / 2)
        return super().lateness(sent, now)
