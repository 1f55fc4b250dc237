"""Turns what sources send, as it arrives, into gesture events."""

from __future__ import annotations

from collections import deque
from typing import Final

import numpy as np

from gesture_hmm.live.channel import Channel
from gesture_hmm.model import Model
from gesture_hmm.spotting import Event, GestureStream, Progress
from gesture_perception.feed import Buttons, Item, Notice, Sample
from gesture_perception.recording import Sensor
from gesture_perception.sender_clock import SAME_CLOCK_S

# Topics keep no order among themselves, so a release or an end may overtake the samples before it.
_AWAIT_SAMPLES_S: Final = {Buttons: 0.5, Notice: 5.0}
_ONE_SAMPLE_S: Final = 0.025


class Listener:
    """Event times are on the clock of the sensor that was heard first."""

    def __init__(self, model: Model, sensitivity: float) -> None:
        self.channels: dict[Sensor, Channel] = {}
        self.late_samples = 0
        self._sensitivity = sensitivity
        self._shifts_s: dict[Sensor, float] = {}
        self._waiting: deque[tuple[float, Sensor, Buttons | Notice]] = deque()
        self._model, self._stream = model, GestureStream(model, sensitivity)

    @property
    def progress(self) -> Progress | None:
        return self._stream.progress

    def use(self, model: Model) -> list[Event]:
        self._model = model
        return self._stream.use(model)

    def anticipate(self, sensor: Sensor) -> None:
        """For a caller that must wait for the next sample anyway."""
        self._stream.anticipate(sensor)

    def hear(self, item: Item, arrived_s: float, steady_s: float) -> list[Event]:
        sensor: Sensor = "phone" if isinstance(item, Buttons) else item.sensor
        channel = self.channels.get(sensor) or self.channels.setdefault(sensor, Channel(sensor))
        events: list[Event] = []
        if isinstance(item, Sample):
            events = self._sample(channel, item, arrived_s, steady_s)
        elif isinstance(item, Notice) and item.state != "ended":
            self._notice(channel, item)
        elif isinstance(item, Buttons) and (item.stop or channel.is_old(item.t, arrived_s)):
            self._abandon(channel)
        else:
            self._waiting.append((steady_s + _AWAIT_SAMPLES_S[type(item)], sensor, item))
        return events + self.tick(steady_s)

    def tick(self, steady_s: float) -> list[Event]:
        """Act on the buttons and ends whose samples have come, or will not come."""
        events: list[Event] = []
        while self._waiting:
            deadline_s, sensor, item = self._waiting[0]
            channel = self.channels[sensor]
            ahead_s = item.t - channel.newest_t if item.t else 0.0  # a source may end before any sample
            if steady_s < deadline_s and ahead_s > (_ONE_SAMPLE_S if isinstance(item, Buttons) else 1e-6):
                break
            self._waiting.popleft()
            if isinstance(item, Buttons):
                events += self._button(channel, item)
            elif ahead_s > -SAME_CLOCK_S:  # else the next round has begun
                events += self._end(channel, steady_s)
        return events

    def _sample(self, channel: Channel, sample: Sample, arrived_s: float, steady_s: float) -> list[Event]:
        if not channel.admit(sample, arrived_s, steady_s):
            self.late_samples += 1
            self._abandon(channel)
            return []
        first = self.channels[next(iter(self._shifts_s), sample.sensor)]
        shift_s = self._shifts_s.setdefault(sample.sensor, 0.0)
        apart_s = channel.offset_s - first.offset_s
        if SAME_CLOCK_S < abs(apart_s - shift_s) < np.inf:
            shift_s = self._shifts_s[sample.sensor] = apart_s
            self._stream.drop(sample.sensor)
        return self._stream.feed(sample.sensor, np.array([sample.t + shift_s]), sample.values[None])

    def _notice(self, channel: Channel, notice: Notice) -> None:
        if notice.state == "gone" or notice.operator != channel.notice.operator:
            self._abandon(channel)
        if notice.sensor == "phone" and notice.cut != channel.notice.cut:
            self._stream.cut_by_button(notice.cut == "button")
        channel.told(notice)

    def _button(self, channel: Channel, buttons: Buttons) -> list[Event]:
        if buttons.hold == channel.holding:
            return []
        channel.holding = buttons.hold
        if not buttons.hold:
            channel.released_t = buttons.t
        return self._stream.hold(buttons.hold, buttons.t + self._shifts_s.get("phone", 0.0))

    def _end(self, channel: Channel, steady_s: float) -> list[Event]:
        sensor = channel.notice.sensor
        if channel.sensing(steady_s) == "silent":  # what was under way is old by now
            self._abandon(channel)
        channel.ended, channel.holding, channel.offset_s = True, False, np.inf
        events = self._stream.finish(sensor)
        if all(each.ended for each in self.channels.values()):
            self._start_afresh()
        return events

    def _start_afresh(self) -> None:
        """So that each round of a loop starts as the first did."""
        self._stream = GestureStream(self._model, self._sensitivity)
        self._shifts_s.clear()
        if phone := self.channels.get("phone"):
            self._stream.cut_by_button(phone.notice.cut == "button")

    def _abandon(self, channel: Channel) -> None:
        sensor = channel.notice.sensor
        channel.holding = False
        self._waiting = deque(w for w in self._waiting if not (w[1] == sensor and isinstance(w[2], Buttons)))
        self._stream.drop(sensor)
