"""One sensor as the recognizer hears it: is its data fresh, and is the operator there?"""

from __future__ import annotations

import math
from typing import Final, Literal

from gesture_perception.feed import Notice, Sample
from gesture_perception.recording import Sensor
from gesture_perception.sender_clock import DRIFT

Sensing = Literal["seen", "lost", "silent", "ended", "released"]

OLD_AFTER_S: Final = 0.5
_CLOCK_RESTART_S: Final = 1.0
_RESUMED_AFTER_S: Final = 2.0


class Channel:
    """`arrived_s` is on the clock that stamps should keep pace with; `steady_s` never pauses."""

    def __init__(self, sensor: Sensor) -> None:
        self.notice = Notice(sensor)
        self.newest_t = -math.inf
        self.offset_s = math.inf  # arrival minus stamp, for a sample that met no delay
        self.ended = False
        self.holding = False
        self.released_t = -math.inf
        self._heard_s = self._seen_s = -math.inf
        self._late_since: tuple[float, float] | None = None  # when, and by how much

    def told(self, notice: Notice) -> None:
        if notice.node != self.notice.node or notice.operator != self.notice.operator:
            self.offset_s = math.inf  # another device, with another clock
        if notice.state == "gone":
            self._seen_s = self.released_t = -math.inf
        self.notice = notice

    def admit(self, sample: Sample, arrived_s: float, steady_s: float) -> bool:
        """Note a sample, and say whether it is fresh enough to act on."""
        if sample.t < self.newest_t - _CLOCK_RESTART_S:
            self.offset_s, self.released_t = math.inf, -math.inf
        drift_s = DRIFT * min(max(sample.t - self.newest_t, 0.0), 1.0)
        if arrived_s:  # simulated time is zero until /clock has been heard
            self.offset_s = min(self.offset_s + drift_s, arrived_s - sample.t)
        self.newest_t = sample.t
        if self.is_old(sample.t, arrived_s) and not self._has_resumed(arrived_s - sample.t, steady_s):
            return False
        self._late_since, self.ended, self._heard_s = None, False, steady_s
        if not all(map(math.isnan, sample.values.flat)):
            self._seen_s = steady_s
        return True

    def is_old(self, t: float, arrived_s: float) -> bool:
        allowed_s = max(OLD_AFTER_S, self.notice.max_silence_s) * self.notice.rate
        return arrived_s - t - self.offset_s > allowed_s

    def sensing(self, steady_s: float) -> Sensing:
        if self.notice.state == "gone":
            return "lost"
        if self.ended:
            return "ended"
        if steady_s - self._seen_s <= self.notice.max_silence_s:
            return "seen"
        if self._heard_s > self._seen_s and steady_s - self._heard_s <= self.notice.max_silence_s:
            return "lost"
        stopped_at_release = abs(self.newest_t - self.released_t) <= self.notice.max_silence_s
        return "released" if stopped_at_release and not self.holding else "silent"

    def _has_resumed(self, offset_s: float, steady_s: float) -> bool:
        """A backlog catches up. A foreign source that stays late by one amount was paused, as bags are."""
        if self._late_since is None or abs(offset_s - self._late_since[1]) > OLD_AFTER_S / 2:
            self._late_since = (steady_s, offset_s)
        if self.notice.live or steady_s - self._late_since[0] < _RESUMED_AFTER_S:
            return False
        self.offset_s = offset_s
        return True
