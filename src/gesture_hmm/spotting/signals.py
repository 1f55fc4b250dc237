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
        self._keep = 1 - rate
        self._sum: Floats | float = 0.0
        self._weight = 0.0

    def push(self, rows: Floats) -> Floats:
        means = np.empty_like(rows)
        for index, row in enumerate(rows):
            self._sum = self._keep * self._sum + row
            self._weight = self._keep * self._weight + 1
            means[index] = self._sum / self._weight
        return means
