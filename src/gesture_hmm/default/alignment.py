"""The cost of aligning a clip with many takes at once: symmetric dynamic time warping.

Cells on one anti-diagonal of the cost table do not depend on each other. With the table stored one
anti-diagonal after another, and the takes innermost, each step is four NumPy calls on flat slices.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from threading import get_ident
from typing import Final

import numpy as np

from gesture_hmm.default.signals import Indices, squares
from gesture_hmm.default.traces import FRAMES
from gesture_perception.recording import Floats

BAND: Final = 14  # frames by which a clip may run ahead or behind
WARP_COST: Final = 0.03  # of a step that advances only one of the two
_DIMENSIONS: Final = 46
# The band leaves out two corners of the table: the clip's frames that each run of the takes' frames meets.
_BLOCKS: Final = [
    (slice(max(a - BAND, 0), b + BAND), a, b) for a, b in pairwise((0, 10, FRAMES - 10, FRAMES))
]
_ONES: Final = np.ones((FRAMES, 1))
_BORDER: Final = FRAMES * FRAMES  # one more cell, which is infinitely dear


def _plan() -> tuple[Indices, list[tuple[int, int, int, int]]]:
    """The cells in stored order, and where each step reads and writes. A border parts the diagonals."""
    places: dict[tuple[int, int], int] = {}
    cells, steps = [_BORDER], []
    for diagonal in range(-1, 2 * FRAMES - 1):
        rows = [i for i in range(FRAMES) if 0 <= diagonal - i < FRAMES and abs(2 * i - diagonal) <= BAND]
        first = rows[0] if rows else 0
        for place, row in enumerate(range(first - 1, first + len(rows) + 1), len(cells) - 1):
            places[row, diagonal - row] = place
        cells += [*(row * FRAMES + diagonal - row for row in rows), _BORDER]
        if diagonal > 0:
            i, j = first, diagonal - first
            steps.append((places[i, j], len(rows), places[i - 1, j], places[i - 1, j - 1]))
    return np.array(cells), steps


_CELLS, _STEPS = _plan()
_FIRST, _LAST = 2, -2  # the corners, inside the border


class _Table:
    """Room for one alignment with `count` takes. Allocating and slicing it would cost as much as the sums."""

    def __init__(self, count: int) -> None:
        self._squares = np.full((_BORDER + 1, count), np.inf, np.float32)
        self.squares = self._squares[:_BORDER].reshape(FRAMES, -1)
        self._totals = np.empty((len(_CELLS), count), np.float32)
        self._diagonals = self._squares[: len(_CELLS)]  # free by then, and already in the processor's cache
        totals, diagonals = self._totals.reshape(-1), self._diagonals.reshape(-1)
        self._steps = []
        for here, cells, above, corner in _STEPS:
            spans = [slice(at * count, (at + cells) * count) for at in (here, above, above + 1, corner)]
            self._steps.append((diagonals[spans[0]], *(totals[span] for span in spans)))

    def cheapest(self) -> Floats:
        """The cost of the best path through the roots of `squares`, which are half distances."""
        totals = self._squares.take(_CELLS, axis=0, out=self._totals, mode="clip")
        np.sqrt(np.abs(totals, out=totals), out=totals)
        # A diagonal step counts its cell twice. It also saves two warps, which are all charged at the end.
        np.subtract(totals, 2 * WARP_COST, out=self._diagonals)
        totals[_FIRST] *= 2
        add, minimum = np.add, np.fmin  # np.minimum wants its output named, which is slower
        for best, here, above, left, corner in self._steps:
            add(best, corner, best)
            minimum(best, above, best)
            minimum(best, left, best)
            add(here, best, here)
        return totals[_LAST].astype(np.float64) + 2 * WARP_COST * (FRAMES - 1)


@lru_cache(maxsize=8)
def _table_for(count: int, _thread: int) -> _Table:
    return _Table(count)


class Aligner:
    """Holds the takes' features, (takes, FRAMES, features)."""

    def __init__(self, takes: Floats) -> None:
        self._count = count = len(takes)
        frames = takes.transpose(1, 0, 2).reshape(FRAMES * count, -1)
        self._centre = frames.mean(axis=0)
        frames = frames - self._centre
        # Products are taken along the takes' main axes only, but lengths are whole, so motion of a kind
        # that no take has still costs.
        self._axes = np.linalg.eigh(frames.T @ frames)[1][:, -_DIMENSIONS:].copy()
        frames = frames @ self._axes
        terms = np.hstack([-2 * frames, squares(frames), np.ones((len(frames), 1))])
        self._terms = np.ascontiguousarray(terms.T / 4, np.float32)  # for half distances

    def costs(self, clip: Floats) -> Floats:
        """For each take, the mean distance between frames along the best alignment."""
        clip = clip - self._centre
        terms = np.concatenate([clip @ self._axes, _ONES, squares(clip)], axis=1, dtype=np.float32)
        table = _table_for(self._count, get_ident())
        for rows, first, stop in _BLOCKS:
            columns = slice(first * self._count, stop * self._count)
            np.matmul(terms[rows], self._terms[:, columns], out=table.squares[rows, columns])
        return np.maximum(table.cheapest(), 0) / FRAMES
