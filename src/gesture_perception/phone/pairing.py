"""Apps send each sensor by itself. This joins them into samples."""

import math
from collections.abc import Iterable, Sequence
from typing import Final, Literal, NamedTuple, get_args

from gesture_perception.phone.report import Report, checked_samples

# In the order in which readings of the same instant are taken up.
Kind = Literal["gravity", "gyroscope", "total", "linear"]
_ORDER: Final = get_args(Kind)
STALE_AFTER_S: Final = 0.5


class Reading(NamedTuple):
    t: float
    kind: Kind
    xyz: Sequence[float]


class Pairing:
    """Makes a sample of each acceleration, with the newest gravity and rotation before it."""

    def __init__(self) -> None:
        self._newest: dict[Kind, Reading] = {}

    def report(self, readings: Iterable[Reading]) -> Report | None:
        rows = []
        for reading in sorted(readings, key=lambda reading: (reading.t, _ORDER.index(reading.kind))):
            self._newest[reading.kind] = reading
            if total := self._total(reading):
                rows.append([reading.t, *total, *(self._fresh("gyroscope", reading.t) or [math.nan] * 3)])
        return Report(rows[-1][0], checked_samples(rows)) if rows else None

    def _total(self, reading: Reading) -> Sequence[float] | None:
        if reading.kind == "total":
            return reading.xyz
        gravity = self._fresh("gravity", reading.t)
        if reading.kind == "linear" and gravity and not self._fresh("total", reading.t):
            return [own + pull for own, pull in zip(reading.xyz, gravity, strict=True)]
        return None

    def _fresh(self, kind: Kind, t: float) -> Sequence[float] | None:
        reading = self._newest.get(kind)
        return reading.xyz if reading and abs(t - reading.t) < STALE_AFTER_S else None
