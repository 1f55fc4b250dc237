"""Samples at any rate become frames at one rate."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Final

import numpy as np

from gesture_perception.recording import Floats, Track

FRAME_S: Final = 1 / 15
BATCH: Final = 96  # samples
# Frames end just before the samples of a 30 or 60 Hz source, so rounding never decides which completes one.
_LEAD_S: Final = 0.002


class Framer:
    """Averages the line through the samples over each frame, so their rate and batching do not matter."""

    def __init__(self, start: float, first: Floats) -> None:
        self._origin = float(start) - _LEAD_S
        self._count = 0
        self._tail = Track(np.array([self._origin]), first[None])

    def due(self, frames: int) -> float:
        """A sample at this time or later completes so many more frames."""
        return self._origin + (self._count + frames) * FRAME_S

    def push(self, samples: Track) -> Track:
        """The frames that these samples complete, each at the time of its end.

        Values are (samples, points, 3). A point is NaN in a frame only if no sample near it has it.
        """
        both = joined([self._tail, samples])
        t, values = both.t, both.values.reshape(len(both), -1)
        newest = float(t[-1])
        counts = range(self._count, math.ceil((newest - self._origin) / FRAME_S) + 1)
        edges = np.array([edge for count in counts if (edge := self._origin + count * FRAME_S) <= newest])
        self._count += len(edges) - 1
        kept = int(t.searchsorted(edges[-1], side="right")) - 1
        self._tail = Track(t[kept:], both.values[kept:])

        # Each sample's weight in the area under the line, up to each edge.
        steps = t[1:] - t[:-1]
        passed = np.minimum(np.maximum(edges[:, None] - t[:-1], 0), steps)
        weights = np.zeros((len(edges), len(t)))
        weights[:, 1:] = passed * passed / (2 * steps)
        weights[:, :-1] += passed - weights[:, 1:]
        weights = weights[1:] - weights[:-1]
        return Track(edges[1:], _means(weights, values).reshape(-1, *samples.values.shape[1:]))


def _means(weights: Floats, values: Floats) -> Floats:
    """Of the values that are not NaN."""
    if not np.count_nonzero(unseen := np.isnan(values)):
        return weights.dot(values) / weights.sum(axis=1, keepdims=True)
    seconds = weights @ ~unseen
    return weights @ np.where(unseen, 0, values) / np.where(seconds > 1e-6, seconds, np.nan)


def joined(batches: Sequence[Track]) -> Track:
    return Track(np.concatenate([b.t for b in batches]), np.concatenate([b.values for b in batches]))


def batches_of(track: Track) -> list[Track]:
    """A framer's work grows with the square of a batch, and the emissions' memory with its length."""
    rows = (slice(first, first + BATCH) for first in range(0, len(track), BATCH))
    return [Track(track.t[each], track.values[each]) for each in rows]
