"""The phones as one remote control: who drives, which samples are fresh, and what the button means."""

import math
from collections import defaultdict
from typing import Final, Protocol

from gesture_perception.feed import Cut, SourceState
from gesture_perception.phone.report import Report
from gesture_perception.recording import Floats
from gesture_perception.sender_clock import SenderClock

SEAT_KEPT_S: Final = 3.0  # a silent driver keeps the seat this long; the robot halts much sooner


class Outlet(Protocol):
    """Where the remote's output goes. Times are on the clock of `now`."""

    def announce(self, state: SourceState, cut: Cut, operator: int) -> None: ...

    def sample(self, t: float, values: Floats) -> None: ...

    def buttons(self, t: float, *, hold: bool, stop: bool) -> None: ...


class Remote:
    """The first phone to send motion drives until it leaves or falls silent. Others are not heard."""

    def __init__(self, outlet: Outlet, max_silence_s: float) -> None:
        self.driver: str | None = None
        self.lagging = False  # the driver's newest report was too old to use
        self._outlet, self._max_silence_s = outlet, max_silence_s
        self._clocks: defaultdict[str, SenderClock] = defaultdict(SenderClock)
        self._last_driver: str | None = None
        self._operator = 0
        self._cut: Cut | None = None
        self._heard_at = self._newest_t = -math.inf
        self._held_since: float | None = None
        self._holding = False
        self._offset_at_press = 0.0

    def receive(self, phone: str, report: Report, now: float) -> None:
        self.tick(now)
        clock = self._clocks[phone]
        delay = clock.lateness(report.sent, now)
        if self.driver not in (None, phone):
            return
        self.lagging = delay > self._max_silence_s
        # If reports have got much quicker since the press, then the press was part of a backlog.
        stall_s = max(delay, now - self._heard_at, self._offset_at_press - clock.offset)
        if self._holding and stall_s > self._max_silence_s:
            self.stop(now)
        if self.lagging:
            return
        self._seat(phone, report.cut, now)
        for row in report.samples:
            t = row[0] + clock.offset
            if self._newest_t < t <= now + self._max_silence_s:
                self._newest_t = t
                self._outlet.sample(t, row[1:])
        self._follow_button(report, clock.offset)

    def stop(self, now: float) -> None:
        """Press and release the stop button, which also abandons a held gesture."""
        self._holding = False
        self._outlet.buttons(now, hold=False, stop=True)
        self._outlet.buttons(now, hold=False, stop=False)

    def leave(self, phone: str, now: float) -> None:
        """The phone was hidden or cut off. It may sleep now, and its clock with it."""
        self._clocks.pop(phone, None)
        if phone == self.driver:
            self._vacate(now)

    def tick(self, now: float) -> None:
        if self.driver is not None and now - self._heard_at > SEAT_KEPT_S + self._max_silence_s:
            self._vacate(now)

    def _seat(self, phone: str, cut: Cut, now: float) -> None:
        if phone != self._last_driver:
            self._operator += 1
        if cut != self._cut:
            if self._holding:
                self.stop(now)
            self._outlet.announce("streaming", cut, self._operator)
        self.driver = self._last_driver = phone
        self._cut, self._heard_at = cut, now

    def _vacate(self, now: float) -> None:
        self.stop(now)
        self._outlet.announce("gone", self._cut or "button", self._operator)
        self.driver = self._cut = None

    def _follow_button(self, report: Report, offset: float) -> None:
        if report.held_since == self._held_since:
            return
        self._held_since = report.held_since
        if self._holding:
            # Stamped with the newest sample, so that the recognizer need not wait for another.
            self._outlet.buttons(self._newest_t, hold=False, stop=False)
            self._holding = False
        # An older press began before this phone was heard, so the start of its gesture is missing.
        if report.held_since is not None and 0 <= report.sent - report.held_since <= self._max_silence_s / 2:
            self._outlet.buttons(report.held_since + offset, hold=True, stop=False)
            self._holding, self._offset_at_press = True, offset
