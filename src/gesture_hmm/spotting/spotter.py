"""Spots the gestures in one sensor's unbroken run of samples."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from gesture_hmm.spotting.contest import Contest, Proposal
from gesture_hmm.spotting.events import Event
from gesture_hmm.spotting.features import Features, liveliness, views_of
from gesture_hmm.spotting.frames import FRAME_S, Framer
from gesture_hmm.spotting.history import History
from gesture_hmm.spotting.judge import Judge, Opinion
from gesture_hmm.spotting.poses import poser
from gesture_hmm.spotting.repertoire import Repertoire
from gesture_perception.recording import Floats, Recording, Track

_BEFORE, _AFTER = 5, 3  # frames around a proposal that the judge sees too, since chains are trimmed
_ONE_STEP = 1.5  # between samples, as a multiple of the step before it, since rates are uneven


class Lead(NamedTuple):
    """The likeliest gesture under way."""

    gesture: str
    share: float
    misfit: float


def confidence_of(misfit: float) -> float:
    """A half at the limit."""
    return 1 / (1 + misfit**4)


class Spotter:
    def __init__(
        self, repertoire: Repertoire, judge: Judge, leniency: float, history: History, first: Track
    ) -> None:
        self._repertoire, self.judge, self._leniency = repertoire, judge, leniency
        self._history = history
        self._first_t = float(first.t[0])
        self._framer = Framer(self._first_t, first.values[0])
        self._poser = poser(repertoire.sensor)
        self._features: Features | None = None
        self._contest: Contest | None = None
        self._began = 0.0  # the time of the contest's frame 0
        self._last_opinion: tuple[object, Opinion | None] = (None, None)  # and what it was about

    @property
    def due(self) -> float:
        """No sample before this time can lead to an event. A new proposal always waits for a frame."""
        return self._framer.due(1 if self.has_proposal else 2)

    @property
    def frame_due(self) -> float:
        return self._framer.due(1)

    @property
    def has_proposal(self) -> bool:
        return bool(self._contest and self._contest.proposals)

    def anticipate(self) -> None:
        """Judge the proposal that the next frame may ask about, if no more of its clip seems to be coming."""
        if self._contest and (proposal := self._contest.next_up()) and not proposal.opinion:
            start, end = self._span(proposal, self._contest.now + 1)
            track = self._history.between(start, end)
            if track and end - track.t[-1] < _ONE_STEP * (track.t[-1] - track.t[-2]):
                self._judged(proposal, track)

    def push(self, points: Track) -> list[Event]:
        if not len(frames := self._framer.push(points)):
            return []
        poses, broken = self._poser.push(frames.values)
        fired = points.t[points.t.searchsorted(frames.t)]

        events, first = [], 0
        for (is_broken, view), alike in groupby(zip(broken, views_of(poses), strict=True)):
            rows = slice(first, first + len(list(alike)))
            first = rows.stop
            view = view.shared_with(self._repertoire.view)
            if is_broken:
                self._features = self._contest = None
                continue
            # A change of view keeps the contest, which has the same states in every view.
            if not self._features or self._features.view != view:
                self._features = Features(self._repertoire.sensor, view)
            events += self._follow(self._features, poses[rows], frames.t[rows.start], fired[rows])
        return events

    def finish(self, now: float) -> list[Event]:
        winners = self._contest.finish(self._opinion) if self._contest else []
        return [self._event(winner, now) for winner in winners]

    def claim(self, until: float) -> None:
        """Motion up to this time is accounted for."""
        if self._contest:
            self._contest.claim((until - self._began) / FRAME_S)

    def lead(self) -> Lead | None:
        if not self._contest or not (path := self._contest.leader()):
            return None
        gesture = self._repertoire.gestures[path.gesture]
        return Lead(gesture, min(path.share, 1.0), path.misfit)

    def _follow(self, extractor: Features, poses: Floats, first_t: float, fired: Floats) -> list[Event]:
        bank = self._repertoire.bank(extractor.view)
        if not self._contest:
            self._contest = Contest(bank, self._leniency)
            self._began = float(first_t) - FRAME_S
        features = extractor.push(poses)
        frames = zip(bank.chains.emissions(features), liveliness(features), fired, strict=True)
        return [
            self._event(winner, now)
            for emissions, motion, now in frames
            for winner in self._contest.step(emissions, motion, self._opinion)
        ]

    def _time(self, frame: float) -> float:
        return self._began + frame * FRAME_S

    def _opinion(self, proposal: Proposal) -> Opinion | None:
        assert self._contest
        track = self._history.between(*self._span(proposal, self._contest.now))
        return self._judged(proposal, track) if track else None

    def _span(self, proposal: Proposal, now: int) -> tuple[float, float]:
        assert self._contest
        unclaimed = min(self._contest.claimed + 2, proposal.start)
        start = max(proposal.start - _BEFORE, unclaimed, 0)
        return self._time(start), self._time(min(proposal.end + _AFTER, now))

    def _judged(self, proposal: Proposal, track: Track) -> Opinion | None:
        if (question := (proposal, track.t[0], track.t[-1])) != self._last_opinion[0]:
            proposed = Opinion(self._repertoire.gestures[proposal.gesture], proposal.misfit)
            clip = Recording({self._repertoire.sensor: track})
            self._last_opinion = question, self.judge.opinion(clip, proposed, self._leniency)
        return self._last_opinion[1]

    def _event(self, winner: Proposal, fired: float) -> Event:
        assert winner.opinion
        gesture, misfit, share = winner.opinion
        start, end = max(self._time(winner.start), self._first_t), self._time(winner.end)
        confidence = confidence_of(misfit) * (1 + share) / 2
        return Event(gesture, start, end, float(fired), confidence, (self._repertoire.sensor,))
