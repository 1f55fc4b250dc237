"""Small operations on rows that follow one another in time."""

from __future__ import annotations

import numpy as np

from gesture_perception.recording import Floats


def rows_at(rows: Floats, places: Floats) -> Floats:
    """The rows at fractional places."""
    before = places.astype(int)
    share = (places - before)[:, None, None]
    return (1 - share) * rows[before] + share * rows[np.minimum(before + 1, len(rows) - 1)]


class RunningMean:
    """A mean in which each new row has the share `rate`, or more while there have been few."""

    def __init__(self, rate: float) -> None:
        self._rate, self._keep = rate, 1 - rate
        self._sum: Floats | float = 0.0
        self._count = 0

    def push(self, rows: Floats) -> Floats:
        sums, reach = rows.copy(), 1
        sums[0] += self._keep * self._sum
        while reach < len(rows):  # each round doubles how many rows a sum covers
            sums[reach:] += self._keep**reach * sums[:-reach]
            reach *= 2
        counts = range(self._count + 1, self._count + len(rows) + 1)
        self._sum, self._count = sums[-1], counts[-1]
        return sums * np.array([self._rate / (1 - self._keep**count) for count in counts])[:, None, None]
