"""How long things stay valid, and how late another host's messages are."""

import math
from typing import Final

# A halt must follow a fault within 0.3 s, and a radio takes part of that.
FRESH_S: Final = 0.2
REFRESH_S: Final = 0.05

_DRIFT: Final = 0.001  # twice what NTP may slew a clock by
_STEADY_WITHIN_S: Final = 0.1
_CLOCK_WAS_SET_AFTER_S: Final = 3.0


class Lateness:
    """Compares a sender's clock with ours, although the two may disagree by any amount.

    The quickest delivery so far counts as on time. A backlog arrives in a burst, each message less
    late than the last; a lateness that stays the same for seconds means that a clock was set.
    """

    def __init__(self) -> None:
        self._best = math.inf
        self._heard_at = 0.0
        self._steady_offset, self._steady_since = math.inf, 0.0

    def of(self, sent: float, now: float) -> float:
        offset = now - sent
        self._best = min(offset, self._best + _DRIFT * (now - self._heard_at))
        self._heard_at = now
        if abs(offset - self._steady_offset) > _STEADY_WITHIN_S:
            self._steady_offset, self._steady_since = offset, now
        elif now - self._steady_since > _CLOCK_WAS_SET_AFTER_S:
            self._best = max(self._best, offset - _STEADY_WITHIN_S / 2)
        return offset - self._best
