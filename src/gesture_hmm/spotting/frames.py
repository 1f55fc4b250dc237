"""Samples at any rate become frames at one rate."""

from __future__ import annotations

from typing import Final

import numpy as np

from gesture_perception.recording import Floats, Track

FRAME_S: Final = 1 / 15
# Frames end just before the samples of a 30 or 60 Hz source, so rounding never decides which completes one.
_LEAD_S: Final = 0.002


class Framer:
    """Averages the line through the samples over each frame, so their rate and batching do not matter."""

    def __init__(self, start: float, first: Floats) -> None:
        self._origin = start - _LEAD_S
        self._count = 0
        self._tail = Track(np.array([self._origin]), first[None])

    @property
    def due(self) -> float:
        """A sample at this time or later completes a frame."""
        return self._origin + (self._count + 1) * FRAME_S

    def push(self, samples: Track) -> Track:
        """The frames that these samples (samples, points, 3) complete, each at the time of its end."""
        t = np.concatenate([self._tail.t, samples.t])
        values = np.concatenate([self._tail.values, samples.values])
        edges = self._origin + FRAME_S * np.arange(self._count, (t[-1] - self._origin) / FRAME_S + 1)
        edges = edges[edges <= t[-1]]
        after = np.maximum(t.searchsorted(edges), 1)
        share = ((edges - t[after - 1]) / (t[after] - t[after - 1]))[:, None, None]
        at_edges = values[after - 1] + share * (values[after] - values[after - 1])

        times = np.concatenate([edges, t])
        order = times.argsort(kind="stable")
        times, line = times[order], np.concatenate([at_edges, values])[order]
        cuts = np.flatnonzero(order < len(edges))
        heights = (line[1:] + line[:-1]) / 2
        seen = ~np.isnan(heights)
        widths = seen * (times[1:] - times[:-1])[:, None, None]
        areas, seconds = np.add.reduceat([np.where(seen, heights, 0) * widths, widths], cuts, axis=1)[:, :-1]
        self._count += len(edges) - 1
        later = t > edges[-1]
        self._tail = Track(
            np.concatenate([edges[-1:], t[later]]), np.concatenate([at_edges[-1:], values[later]])
        )
        return Track(edges[1:], areas / np.where(seconds > 0, seconds, np.nan))
