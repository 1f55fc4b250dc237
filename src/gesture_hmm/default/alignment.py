"""The cost of aligning a clip with many takes at once: symmetric dynamic time warping.

Cells on one anti-diagonal of the cost table do not depend on each other. With the table stored one
anti-diagonal after another, and the takes innermost, each step is four NumPy calls on flat slices.
"""

from __future__ import annotations

from typing import Final

import numpy as np

from gesture_hmm.default.signals import Indices, squares
from gesture_hmm.default.traces import FRAMES
from gesture_perception.recording import Floats

BAND: Final = 14  # frames by which a clip may run ahead or behind
WARP_COST: Final = 0.03  # of a step that advances only one of the two
_DIMENSIONS: Final = 46


def _table() -> tuple[Indices, Indices, list[tuple[int, int, int, int]]]:
    """The cells in stored order, which of them are the border, and where each step reads and writes."""
    places: dict[tuple[int, int], int] = {}
    border, steps = [], []
    for diagonal in range(-1, 2 * FRAMES - 1):
        rows = [i for i in range(FRAMES) if 0 <= diagonal - i < FRAMES and abs(2 * i - diagonal) <= BAND]
        first = rows[0] if rows else 0
        for row in range(first - 1, first + len(rows) + 1):
            if row not in rows:
                border.append(len(places))
            places[row, diagonal - row] = len(places)
        if diagonal > 0:
            i, j = first, diagonal - first
            steps.append((places[i, j], len(rows), places[i - 1, j], places[i - 1, j - 1]))
    cells = np.ravel_multi_index(tuple(np.array(list(places)).T), (FRAMES, FRAMES), mode="clip")
    return cells, np.array(border), steps


_CELLS, _BORDER, _STEPS = _table()


class Aligner:
    """Holds the takes' features, (takes, FRAMES, features)."""

    def __init__(self, takes: Floats) -> None:
        self._count = count = len(takes)
        frames = takes.transpose(1, 0, 2).reshape(FRAMES * count, -1)
        self._centre = frames.mean(axis=0)
        frames = frames - self._centre
        # Products are taken along the takes' main axes only, but lengths are whole, so motion of a kind
        # that no take has still costs.
        self._axes = np.linalg.eigh(frames.T @ frames)[1][:, -_DIMENSIONS:]
        frames = frames @ self._axes
        terms = np.hstack([-2 * frames, squares(frames), np.ones((len(frames), 1))])
        self._terms = np.ascontiguousarray(terms.T / 4, np.float32)  # for half distances
        self._steps = [
            tuple(slice(at * count, (at + cells) * count) for at in (here, above, above + 1, corner))
            for here, cells, above, corner in _STEPS
        ]

    def costs(self, clip: Floats) -> Floats:
        """For each take, the mean distance between frames along the best alignment."""
        clip = clip - self._centre
        terms = np.concatenate([clip @ self._axes, np.ones((FRAMES, 1)), squares(clip)], 1, dtype=np.float32)
        table = (terms @ self._terms).reshape(FRAMES * FRAMES, self._count).take(_CELLS, axis=0)
        np.sqrt(np.abs(table, out=table), out=table)
        table[_BORDER] = np.inf
        totals = table.reshape(-1)
        # A diagonal step counts its cell twice. It also saves two warps, which are all charged at the end.
        diagonals = totals - np.float32(2 * WARP_COST)
        table[3] *= 2
        minimum = np.minimum
        for here, above, left, corner in self._steps:
            best = diagonals[here]
            best += totals[corner]
            minimum(best, totals[above], out=best)
            minimum(best, totals[left], out=best)
            cell = totals[here]
            cell += best
        return np.maximum(table[-2].astype(np.float64) + 2 * WARP_COST * (FRAMES - 1), 0) / FRAMES
