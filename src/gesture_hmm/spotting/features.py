"""What the chains see of each frame. It depends on earlier frames only."""

from __future__ import annotations

from typing import Final

import numpy as np

from gesture_perception.recording import GRAVITY, Floats, Sensor

LIMBS: Final = 8


class _Average:
    """A running mean that forgets, and passes over what is missing."""

    def __init__(self, rate: float) -> None:
        self._keep = 1 - rate
        self._sums: Floats | float = 0.0

    def push(self, values: Floats) -> Floats:
        seen = np.isfinite(values)
        sums = np.stack([np.where(seen, values, 0), seen], axis=1)
        for row in sums:
            row += self._keep * self._sums
            self._sums = row
        return np.where(seen, sums[:, 0] / np.maximum(sums[:, 1], 1), np.nan)


def _length(vectors: Floats) -> Floats:
    return np.sqrt((vectors * vectors).sum(axis=-1))


class Features:
    def __init__(self, sensor: Sensor) -> None:
        self._sensor = sensor
        self._slow = _Average(0.03 if sensor == "skeleton" else 0.1)
        self._last: Floats | None = None

    def push(self, frames: Floats) -> Floats:
        """(frames, vectors, 3), with NaN for what cannot be seen."""
        if self._sensor == "phone":
            return np.concatenate([frames - self._slow.push(frames), 0.5 * frames], axis=1) / GRAVITY
        forearm = _length(frames[:, :2] - frames[:, 2:4]).mean(axis=1)
        slow = self._slow.push(np.column_stack([forearm, frames[:, 5] - frames[:, 4]]))
        pose = (frames - frames[:, 2:4].mean(axis=1, keepdims=True))[:, :4]
        pose = pose / (1.8 * slow[:, :1, None] + 1e-9)
        steps = np.diff(pose, axis=0, prepend=pose[:1] if self._last is None else self._last)
        self._last = pose[-1:]
        return np.concatenate([pose, 3 * steps], axis=1)
