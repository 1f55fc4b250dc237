"""A sensor's latest samples, from which proposals and button presses are cut."""

from __future__ import annotations

from collections import deque
from itertools import takewhile
from typing import Final

from gesture_hmm.spotting.frames import joined
from gesture_perception.recording import Track

KEPT_S: Final = 30.0


class History:
    def __init__(self) -> None:
        self._batches: deque[Track] = deque()

    def add(self, samples: Track) -> None:
        self._batches.append(samples)
        while self._batches[0].t[-1] < samples.t[0] - KEPT_S:
            self._batches.popleft()

    def between(self, start: float, end: float) -> Track | None:
        """None if that is less than two samples."""
        batches = list(takewhile(lambda batch: batch.t[-1] >= start, reversed(self._batches)))[::-1]
        if not batches:
            return None
        return track if len(track := joined(batches).between(start, end)) > 1 else None
