"""Motion as a sum of strokes. Each starts and ends at rest; overlapping them rounds the corners."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gesture_perception.recording import Floats

Curve = Callable[[Floats], Floats]  # progress from 0 to 1, (samples, 1), to offsets, (samples, channels)


class Stroke(NamedTuple):
    start: float
    seconds: float
    curve: Curve


def minimum_jerk(share: Floats) -> Floats:
    """How far along a reaching hand is, after this share of its time (Flash and Hogan, 1985)."""
    return share**3 * (10 - 15 * share + 6 * share**2)


def cruise(share: Floats) -> Floats:
    """As `minimum_jerk`, for long strokes: the hand gets up to speed early and holds it."""
    return (
        share - np.sin(2 * np.pi * share) / (2 * np.pi) * 0.8 - np.sin(4 * np.pi * share) / (4 * np.pi) * 0.2
    )


class Pen:
    """Plans where some channels go, such as a hand's x, y and z."""

    def __init__(self, home: ArrayLike) -> None:
        self.home = np.asarray(home, float)
        self.at = self.home
        self.now = 0.0
        self.strokes: list[Stroke] = []

    def wait(self, seconds: float) -> None:
        self.now += seconds

    def move(self, target: ArrayLike, seconds: float, overlap: float = 0.0, bow: ArrayLike = 0.0) -> None:
        """Go to `target`, passing `bow` beside the straight line, starting `overlap` seconds early."""
        step, aside = np.asarray(target) - self.at, np.asarray(bow)

        def line(share: Floats) -> Floats:
            along = minimum_jerk(share)
            return step * along + aside * 4 * along * (1 - along)

        self._add(line, seconds, overlap)

    def follow(self, curve: Curve, seconds: float, overlap: float = 0.0) -> None:
        """Draw `curve` from wherever the pen is."""
        origin = curve(np.zeros((1, 1)))
        self._add(lambda share: curve(cruise(share)) - origin, seconds, overlap)

    def sample(self, t: Floats) -> Floats:
        """The channels at these increasing times: (samples, channels)."""
        under_way = np.zeros((len(t), len(self.home)))
        finished = np.zeros((len(t) + 1, len(self.home)))
        for start, seconds, curve in self.strokes:
            first, last = np.searchsorted(t, (start, start + seconds))
            offsets = curve(np.append((t[first:last] - start) / seconds, 1.0)[:, None])
            under_way[first:last] += offsets[:-1]
            finished[last] += offsets[-1]
        return self.home + under_way + np.cumsum(finished[:-1], axis=0)

    def _add(self, curve: Curve, seconds: float, overlap: float) -> None:
        start = self.now - overlap
        self.strokes.append(Stroke(start, seconds, curve))
        self.at = self.at + curve(np.ones((1, 1)))[0]
        self.now = max(self.now, start + seconds)
