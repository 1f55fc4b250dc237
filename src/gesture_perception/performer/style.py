"""What makes one person differ from another, and one take from the next."""

import zlib
from collections.abc import Sequence
from typing import Final, TypeVar

import numpy as np

from gesture_perception.recording import Floats

T = TypeVar("T")
Range = tuple[float, float]
TAKE_SPREAD: Final = 0.08  # of a habit's range
TROUPE: Final = 12  # each such run of seeds covers every habit's range evenly, as a Latin hypercube


class Style:
    """A person's habits. Those who are not `free` make each gesture as the manual draws it."""

    def __init__(self, seed: int, session: int, free: bool) -> None:
        self.free = free
        self.rng = np.random.default_rng([seed, session, 0])
        self._seed = seed
        self._leanings: dict[str, float] = {}

    def trait(self, name: str, usual: Range, free: Range | None = None) -> float:
        """A number that is the same whenever this person is asked."""
        low, high = free if free and self.free else usual
        return low + (high - low) * self._leaning(name)

    def habit(self, name: str, usual: Range, free: Range | None = None) -> float:
        """A number that is about the same in each of this person's takes."""
        low, high = free if free and self.free else usual
        return self.trait(name, usual, free) + (high - low) * TAKE_SPREAD * self.rng.uniform(-1.7, 1.7)

    def variant(self, name: str, options: Sequence[T]) -> T:
        """This person's way of doing something. The first is the manual's."""
        return options[int(self._leaning(name) * len(options))] if self.free else options[0]

    def wander(self, t: Floats, seconds: float, channels: int) -> Floats:
        """Smooth noise of about unit size that changes over `seconds`: (samples, channels)."""
        position = (t - t[0]) / seconds
        knot = position.astype(int)
        knots = self.rng.normal(size=(knot[-1] + 4, channels))
        s = (position - knot)[:, None]
        # A cubic B-spline, since the phone feels the second derivative.
        weights = ((1 - s) ** 3, 3 * s**3 - 6 * s**2 + 4, -3 * s**3 + 3 * s**2 + 3 * s + 1, s**3)
        return np.sum([weight * knots[knot + i] for i, weight in enumerate(weights)], axis=0) / 4.2

    def _leaning(self, name: str) -> float:
        # Keyed by name, so that a habit does not depend on what the person did before.
        if name not in self._leanings:
            troupe, member = divmod(self._seed, TROUPE)
            rng = np.random.default_rng([troupe, zlib.crc32(name.encode()), 1])
            self._leanings[name] = (rng.permutation(TROUPE) + rng.random(TROUPE))[member] / TROUPE
        return self._leanings[name]
