"""Samples in, events out: the core that the live node and `gesture spot` share."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

import numpy as np

from gesture_hmm.spotting.events import Event, Progress
from gesture_hmm.spotting.features import Features
from gesture_hmm.spotting.frames import FRAME_S, Framer, followed
from gesture_hmm.spotting.trellis import Trellis
from gesture_perception.recording import Floats, Recording, Sensor, Track

if TYPE_CHECKING:
    from gesture_hmm.model import Model


class _Run:
    def __init__(self, model: Model, sensor: Sensor, samples: Track) -> None:
        self.framer = Framer(samples.t[0], samples.values[0])
        self.features = Features(sensor)
        self.trellis = Trellis(model.repertoires[sensor].chains)
        self.pending: tuple[float, str, float, float] | None = None
        self.newest = float(samples.t[0])


class GestureStream:
    def __init__(self, model: Model, sensitivity: float = 0.5) -> None:
        self._model = model
        self._limit = 0.5 * 2 ** (sensitivity - 0.5)
        self._runs: dict[Sensor, _Run] = {}
        self._phone: deque[tuple[float, Floats]] = deque(maxlen=8000)
        self._button = False
        self._pressed: float | None = None
        self._free = -np.inf

    @property
    def progress(self) -> Progress | None:
        return None

    def feed(self, sensor: Sensor, t: Floats, values: Floats) -> list[Event]:
        if sensor == "phone" and self._button:
            self._phone.extend(zip(t, values, strict=True))
            return []
        samples = followed(sensor, Track(t, values))
        if sensor not in self._model.repertoires or not len(samples):
            return []
        if sensor not in self._runs or not 0 < samples.t[0] - self._runs[sensor].newest < 0.3:
            self._runs[sensor] = _Run(self._model, sensor, samples)
        run, events = self._runs[sensor], []
        run.newest = samples.t[-1]
        repertoire = self._model.repertoires[sensor]
        frames = run.framer.push(samples)
        for first in range(0, len(frames), 256):
            emissions = repertoire.chains.emissions(run.features.push(frames.values[first : first + 256]))
            for now, row in zip(frames.t[first:], emissions, strict=False):
                run.trellis.step(row)
                costs, ages = run.trellis.read(repertoire.chains.lasts)
                costs[now - 0.75 * ages * FRAME_S < self._free] = np.inf
                best = costs.argmin()
                if costs[best] < (run.pending[0] if run.pending else self._limit):
                    run.pending = (costs[best], repertoire.gestures[best], now - ages[best] * FRAME_S, now)
                else:
                    events += self._fire(sensor, samples.t[samples.t.searchsorted(now)])
        return events

    def _fire(self, sensor: Sensor, fired: float) -> list[Event]:
        run = self._runs[sensor]
        pending, run.pending = run.pending, None
        if not pending or pending[2] + 0.25 * (pending[3] - pending[2]) < self._free:
            return []
        cost, gesture, start, self._free = pending
        return [Event(gesture, float(start), float(self._free), float(fired), float(1 - cost), (sensor,))]

    def cut_by_button(self, on: bool) -> None:
        self._button = on

    def hold(self, pressed: bool, t: float) -> list[Event]:
        start, self._pressed = self._pressed, t if pressed else None
        held = [sample for sample in self._phone if start is not None and start <= sample[0] <= t]
        if pressed or len(held) < 4 or "phone" not in self._model.sensors:
            return []
        track = Track(*map(np.array, zip(*held, strict=True)))
        verdict = self._model.classify(clip := Recording({"phone": track}))
        return [Event(verdict.best, clip.start, t, t, verdict.confidence, ("phone",))] * verdict.accepted

    def drop(self, sensor: Sensor) -> None:
        self._runs.pop(sensor, None)
        self._free = -np.inf
        if sensor == "phone":
            self._pressed = None

    def finish(self, sensor: Sensor) -> list[Event]:
        events = self._fire(sensor, self._runs[sensor].newest) if sensor in self._runs else []
        self._runs.pop(sensor, None)
        return events


def spot(model: Model, recording: Recording, sensitivity: float = 0.5) -> list[Event]:
    model.check_sensors(recording)
    stream, events = GestureStream(model, sensitivity), []
    for sensor, track in list(recording.tracks.items())[:1]:
        events += stream.feed(sensor, track.t, track.values) + stream.finish(sensor)
    return events
