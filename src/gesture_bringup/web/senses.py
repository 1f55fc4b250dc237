"""The newest skeleton and the last seconds of phone motion, as the console draws them."""

import math
from collections import deque
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike

from gesture_perception.feed import Sample
from gesture_perception.recording import Floats

TRACE_S: Final = 4.0
TRACE_HZ: Final = 40
SHOWN_FOR_S: Final = 1.5


def plain(numbers: ArrayLike, decimals: int) -> Any:
    """As JSON has them: nested lists, with None for what is not finite."""
    rounded = np.asarray(numbers, dtype=float).round(decimals)
    return np.where(np.isfinite(rounded), rounded, np.array(None)).tolist()


class Senses:
    """A sensor that has fallen silent is None."""

    def __init__(self) -> None:
        self._joints: Floats | None = None
        self._trace: deque[list[float]] = deque(maxlen=int(TRACE_S * TRACE_HZ))
        self._heard_s = {"skeleton": -math.inf, "phone": -math.inf}

    def hear(self, sample: Sample, arrived_s: float) -> None:
        self._heard_s[sample.sensor] = arrived_s
        if sample.sensor == "skeleton":
            self._joints = sample.values
            return
        if self._trace and abs(sample.t - self._trace[-1][0]) > TRACE_S / 4:
            self._trace.clear()
        if not self._trace or sample.t - self._trace[-1][0] >= 1 / TRACE_HZ:
            self._trace.append([sample.t, *sample.values[:3]])

    def skeleton(self, now_s: float) -> Any:
        if self._joints is None or now_s - self._heard_s["skeleton"] > SHOWN_FOR_S:
            return None
        return plain(self._joints[:, :2], 3)

    def trace(self, now_s: float) -> Any:
        """Rows of the age, from 0 to 1 across the trace, and the three accelerations."""
        if now_s - self._heard_s["phone"] > SHOWN_FOR_S:
            return None
        rows = np.array(self._trace)
        rows[:, 0] = (rows[-1, 0] - rows[:, 0]) / TRACE_S
        return plain(rows[rows[:, 0] <= 1], 3)
