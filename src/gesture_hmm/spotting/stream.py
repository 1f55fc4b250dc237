"""Samples in, events out: the core that the live node, bag replay and `gesture spot` share."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Final

import numpy as np

from gesture_hmm.spotting.contest import is_fresh
from gesture_hmm.spotting.events import Event, Progress
from gesture_hmm.spotting.frames import BATCH, batches_of, joined
from gesture_hmm.spotting.history import KEPT_S, History
from gesture_hmm.spotting.poses import points_of
from gesture_hmm.spotting.spotter import Lead, Spotter, confidence_of
from gesture_perception.errors import InputError
from gesture_perception.recording import SENSORS, Floats, Recording, Sensor, Track

if TYPE_CHECKING:
    from gesture_hmm.model import Model

LONGEST_GAP_S: Final = 0.3
_SHORTEST_PRESS_S: Final = 0.2
_ECHO_S: Final = 0.3  # one sensor may see a gesture go on for this long after the other has reported it
_SAME_CLOCK_S: Final = 2.0
_NEARLY_DONE: Final = 0.6
_SURE: Final = 0.95
_KEPT_BACK_FOR_THE_BUTTON: Final = 8  # samples; at 9 Hz, well within `_SAME_CLOCK_S`
_HEARD_AGAIN_S: Final = 4.0  # by a new model: a slow gesture, and its run-up
_STILL_NEWS_S: Final = 0.2  # it may be sure a frame or two before the old one would have been


@dataclass
class _Run:
    """One sensor's samples since they last broke off."""

    began: float
    newest: float
    history: History = field(default_factory=History)
    spotter: Spotter | None = None
    claimed: float = -math.inf  # by the other sensor's events, or an earlier model's
    reported: float = -math.inf  # the end of its own latest event

    def lead(self, now: float) -> Lead | None:
        """None also if the sensor has fallen silent by now."""
        return self.spotter.lead() if self.spotter and now - self.newest <= LONGEST_GAP_S else None


class GestureStream:
    """Reports each gesture once, whichever sensors see it. They must be on about the same clock.

    `sensitivity` is from 0 to 1. The ends allow misfits that are 0.7 and 1.4 times the usual.
    """

    def __init__(self, model: Model, sensitivity: float = 0.5) -> None:
        if not 0 <= sensitivity <= 1:
            raise InputError(f"the sensitivity must be from 0 to 1, not {sensitivity}.")
        self._model = model
        self._leniency = 2 ** (sensitivity - 0.5)
        self._runs: dict[Sensor, _Run] = {}
        self._held_back: dict[Sensor, list[Track]] = defaultdict(list)
        self._by_button = False
        self._pressed_at: float | None = None

    @property
    def progress(self) -> Progress | None:
        for sensor in list(self._runs):
            self._follow_up(sensor)
        now = max((run.newest for run in self._runs.values()), default=0.0)
        leads = [lead for run in self._runs.values() if (lead := run.lead(now))]
        if not leads:
            return None
        lead = min(leads, key=lambda lead: lead.misfit)
        return Progress(lead.gesture, lead.share, lead.share * confidence_of(lead.misfit))

    def feed(self, sensor: Sensor, t: Floats, values: Floats) -> list[Event]:
        """Take one or more samples. Those of a sensor that the model lacks are ignored."""
        if sensor not in self._model.repertoires:
            return []
        run = self._runs.get(sensor)
        held_back = self._held_back[sensor]
        held_back.append(samples := Track(np.array(t, float), np.array(values, float)))
        # Nothing can happen until it is due, and samples cost far less together than one by one.
        if run and run.spotter and 0 < len(samples) < BATCH and len(held_back) < BATCH:
            due = run.spotter.due
            if all(run.newest < each < due for each in samples.t.tolist()):
                return []
        if run and sensor == "phone" and self._by_button and len(held_back) < _KEPT_BACK_FOR_THE_BUTTON:
            return []
        return self._catch_up(sensor)

    def anticipate(self, sensor: Sensor) -> None:
        """Use the wait for the next sample to judge what it may decide. The same events come sooner."""
        self._follow_up(sensor)
        if (run := self._runs.get(sensor)) and (spotter := run.spotter) and spotter.has_proposal:
            self._catch_up(sensor)  # what was held back gives no event
            spotter.anticipate()

    def use(self, model: Model) -> list[Event]:
        """Go on with another model. It hears the last seconds again, so that no gesture under way is lost."""
        if model.repertoires is self._model.repertoires:  # only the judge is new
            self._model = model
            for spotter in filter(None, (run.spotter for run in self._runs.values())):
                spotter.judge = model.judge
            return []
        for sensor in list(self._runs):
            self._catch_up(sensor)  # what was held back gives no event
            if sensor not in model.repertoires:
                self.drop(sensor)
        self._model, events = model, list[Event]()
        for sensor, run in self._runs.items():
            was_spotting, run.spotter = run.spotter, None
            run.claimed = max(run.claimed, run.reported)
            if was_spotting and (recent := run.history.between(run.newest - _HEARD_AGAIN_S, run.newest)):
                found = self._spot(sensor, run, Track(recent.t, points_of(sensor, recent)[1]))
                events += [event for event in found if event.fired > run.newest - _STILL_NEWS_S]
        return events

    def cut_by_button(self, on: bool) -> None:
        """While on, the phone's gestures are what lies between a press and a release, and nothing else."""
        self._catch_up("phone")  # what was held back gives no event
        self._by_button, self._pressed_at = on, None

    def hold(self, pressed: bool, t: float) -> list[Event]:
        """The phone's button went down or up at `t`. The samples up to a release must have been fed."""
        start = self._pressed_at
        if pressed:
            self._pressed_at = t if start is None else start
            return []
        self._catch_up("phone")  # what was held back gives no event
        self._pressed_at, run = None, self._runs.get("phone")
        if start is None or not run or run.began > start + LONGEST_GAP_S or run.newest < t - LONGEST_GAP_S:
            return []
        track = run.history.between(start, t)
        if not track or not _SHORTEST_PRESS_S <= t - start < KEPT_S / 2:
            return []
        best, accepted, confidence = self._model.judge.classify(Recording({"phone": track}))
        if not accepted or run.claimed > (start + t) / 2:
            return []
        self._claim(run, t)
        return [Event(best, start, t, max(t, run.newest), confidence, ("phone",))]

    def drop(self, sensor: Sensor) -> None:
        """Forget the gesture under way."""
        self._runs.pop(sensor, None)
        self._held_back.pop(sensor, None)
        if sensor == "phone":
            self._pressed_at = None

    def finish(self, sensor: Sensor) -> list[Event]:
        """The samples came to a clean end, which ends the gesture under way."""
        events = self._catch_up(sensor)
        if run := self._runs.get(sensor):
            events += self._fused(run, run.spotter.finish(run.newest)) if run.spotter else []
            events += self.hold(False, run.newest) if sensor == "phone" else []
        self.drop(sensor)
        return events

    def _follow_up(self, sensor: Sensor) -> None:
        """Take in a frame that was held back, which gives no event, but moves the lead."""
        run, held_back = self._runs.get(sensor), self._held_back.get(sensor)
        if run and run.spotter and held_back and held_back[-1].t[-1] >= run.spotter.frame_due:
            self._catch_up(sensor)

    def _catch_up(self, sensor: Sensor) -> list[Event]:
        if not (held_back := self._held_back.pop(sensor, None)):
            return []
        samples = joined(held_back)
        events = [event for batch in batches_of(samples) for event in self._feed(sensor, batch)]
        if len(samples) and (run := self._runs.get(sensor)) and samples.t[-1] - run.newest > LONGEST_GAP_S:
            run.spotter = None  # samples still come, but show nobody
        return events

    def _feed(self, sensor: Sensor, samples: Track) -> list[Event]:
        kept, points = points_of(sensor, samples)
        t, values = samples.t[kept], samples.values[kept]
        if not len(t):
            return []
        run = self._runs.get(sensor)
        steps = [b - a for a, b in pairwise([run.newest if run else -math.inf, *t.tolist()])]
        odd = [index for index, step in enumerate(steps) if not 0 < step <= LONGEST_GAP_S]
        events: list[Event] = []
        for first, stop in pairwise(dict.fromkeys([0, *odd, len(t)])):
            if steps[first] == 0:  # the same sample twice
                first += 1
            elif not 0 < steps[first] <= LONGEST_GAP_S:
                self._runs[sensor] = _Run(float(t[first]), float(t[first]))
            if first < stop:
                run = self._runs[sensor]
                run.newest = float(t[stop - 1])
                run.history.add(Track(t[first:stop], values[first:stop]))
                events += self._spot(sensor, run, Track(t[first:stop], points[first:stop]))
        return events

    def _spot(self, sensor: Sensor, run: _Run, points: Track) -> list[Event]:
        if sensor == "phone" and (self._by_button or self._pressed_at is not None):
            run.spotter = None
            return []
        if not run.spotter:
            model = self._model
            run.spotter = Spotter(model.repertoires[sensor], model.judge, self._leniency, run.history, points)
        return self._fused(run, run.spotter.push(points))

    def _fused(self, run: _Run, events: list[Event]) -> list[Event]:
        """The first sensor to be sure speaks for both, unless the other is about to know better."""
        fused = []
        for event in events:
            if not is_fresh(event.start, event.end, run.claimed):
                continue
            other = self._other(run)
            lead = other.lead(event.fired) if other else None
            if lead and _knows_better(lead, event):
                continue
            if lead and lead.gesture == event.gesture:
                event = event._replace(sensors=SENSORS)
            self._claim(run, event.end)
            fused.append(event)
        return fused

    def _other(self, run: _Run) -> _Run | None:
        for sensor in [sensor for sensor, other in self._runs.items() if other is not run]:
            self._follow_up(sensor)
        others = (other for other in self._runs.values() if other is not run)
        return next((other for other in others if abs(other.newest - run.newest) < _SAME_CLOCK_S), None)

    def _claim(self, run: _Run, end: float) -> None:
        """Keep the other sensor from reporting the same motion."""
        run.reported = end
        if other := self._other(run):
            other.claimed = end + _ECHO_S
            if other.spotter:
                other.spotter.claim(other.claimed)


def _knows_better(lead: Lead, event: Event) -> bool:
    """A phone in a hand that signals to the camera takes the arm's rise for a swipe, but is not sure."""
    contradicts = lead.gesture != event.gesture and lead.share > _NEARLY_DONE
    return confidence_of(lead.misfit) > event.confidence and (contradicts or event.confidence < _SURE)


def spot(model: Model, recording: Recording, sensitivity: float = 0.5) -> list[Event]:
    """The events that a live stream of the recording would give."""
    model.check_sensors(recording)
    stream, events = GestureStream(model, sensitivity), []
    tracks = [(sensor, recording.tracks[sensor]) for sensor in recording.sensors if sensor in model.sensors]
    owners = np.repeat(np.arange(len(tracks)), [len(track) for _, track in tracks])
    owners = owners[np.argsort(np.concatenate([track.t for _, track in tracks]), kind="stable")]
    fed = [0] * len(tracks)
    for first, stop in pairwise([0, *np.flatnonzero(np.diff(owners)) + 1, len(owners)]):
        sensor, track = tracks[owner := owners[first]]
        rows = slice(fed[owner], fed[owner] + stop - first)
        fed[owner] = rows.stop
        events += stream.feed(sensor, track.t[rows], track.values[rows])
        if rows.stop == len(track):
            events += stream.finish(sensor)
    return events
