"""Which of the chains' proposals become gestures, and when. Time is counted in frames here.

A path that reaches the end of its chain cheaply enough is a proposal. Of those that overlap, the one
with most merit is put to the judge, but only once it has stopped improving and no unfinished path
could still beat it. That is how a gesture that is the start of another waits.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final, NamedTuple

import numpy as np

from gesture_hmm.spotting.judge import Opinion
from gesture_hmm.spotting.repertoire import Bank
from gesture_hmm.spotting.trellis import Integers, Trellis, packed
from gesture_perception.recording import Floats

_LONGEST: Final = 330  # the longest example at half speed, and less than the history keeps
_WORTH_JUDGING: Final = 1.3  # the judge may still accept a misfit up to this
_OVERLAP: Final = 0.15  # the share of a gesture that may belong to the one before it
_MOTION_POWER: Final = 0.35
_TEMPO_COST: Final = 0.4  # half or double speed raises a misfit by a fifth

# A short path amid motion that no event explains is likely a step of a walk, or the tail of something else.
_RUN_UP: Final = 18
_RING: Final = _LONGEST + _RUN_UP + 1
_RUN_UP_COST: Final = 7.0  # doubles the misfit of a path this long, if its run-up is as lively as itself
_AFTERMATH: Final = 4  # motion this soon after an event still belongs to it
# Much gentler motion right after a gesture is the hand's way back.
_RETURN_WITHIN, _RETURN_PACE = 10, 0.6

_EXPLAINS_NOTHING: Final = 0.9  # an unfinished path this dear is not waited for, however wide its limit
_RIVAL_STARTS_BY: Final = 0.3  # as a share of the proposal
_LONGEST_WAIT: Final = 45
_PAUSE, _RESTING = 8, 0.3  # frames, and a share of the proposal's pace
_UNDER_WAY: Final = 0.3  # the share of a chain from which it is worth telling of
_NEARLY_DONE: Final = 0.7  # a clean end completes a path that is this far along


class Proposal(NamedTuple):
    gesture: int
    start: int
    end: int
    misfit: float  # 0 is perfect, 1 the limit
    motion: float  # how much it explains
    share: float  # of the gesture that is done
    opinion: Opinion | None = None

    @property
    def merit(self) -> float:
        return float(_merit(self.motion, self.misfit))

    @property
    def pace(self) -> float:
        return self.motion / (self.end - self.start)

    def overlaps(self, other: Proposal) -> bool:
        shorter = min(self.end - self.start, other.end - other.start)
        return min(self.end, other.end) - max(self.start, other.start) > _OVERLAP * shorter

    def improves_on(self, other: Proposal) -> bool:
        """Lingering in the last state adds motion, but is no better account of the gesture."""
        return self.merit > other.merit and (self.misfit < other.misfit or self.start < other.start - 2)


# Passed with each call. Kept, it would tie a contest and its spotter in a cycle that outlives their run.
Judging = Callable[[Proposal], Opinion | None]


class _Paths(NamedTuple):
    starts: Integers
    misfits: Floats
    motions: Floats


def is_fresh(start: float, end: float, claimed: float) -> bool:
    """Whether a gesture comes after the motion that an event has already claimed."""
    return start + _OVERLAP * (end - start) > claimed


def _merit(motion: Floats | float, misfit: Floats | float) -> Floats | float:
    """Explaining more motion is better, but only if it is explained well."""
    return motion**_MOTION_POWER * (_WORTH_JUDGING - misfit)


class Contest:
    def __init__(self, bank: Bank, leniency: float) -> None:
        self.now = 0
        self.claimed = -math.inf
        self._gestures, self._chains = bank.gestures, bank.chains
        self._limits = leniency * bank.limits
        self._worth_judging = _WORTH_JUDGING * self._limits[bank.chains.lasts]
        self._promising = packed(np.minimum(self._limits, _EXPLAINS_NOTHING * bank.chains.shares))
        self._trellis = Trellis(bank.chains)
        self._motion = np.zeros(_RING)  # running totals
        self._last_pace = 0.0
        self.proposals: list[Proposal] = []

    def step(self, emissions: Integers, liveliness: float, judge: Judging) -> list[Proposal]:
        """Take one frame, and give the proposals that have won."""
        self.now += 1
        self._motion[self.now % _RING] = self._motion[(self.now - 1) % _RING] + liveliness
        self._trellis.step(emissions)
        lasts = self._chains.lasts
        if len(arrived := lasts[self._trellis.costs(lasts) < self._worth_judging]):
            self._enter(self._best_at(arrived))
        return self._winners(judge, patient=True)

    def finish(self, judge: Judging) -> list[Proposal]:
        """Nothing more will come, so nothing is waited for."""
        nearly = self._best_at(self._alive(_NEARLY_DONE))
        self._enter([path._replace(misfit=path.misfit + 1 - path.share) for path in nearly])
        return self._winners(judge, patient=False)

    def claim(self, until: float) -> None:
        self.claimed = max(self.claimed, until)
        self.proposals = [p for p in self.proposals if is_fresh(p.start, p.end, self.claimed)]

    def leader(self) -> Proposal | None:
        """The best account of what is under way."""
        paths = [*self._best_at(self._alive(_UNDER_WAY)), *self.proposals]
        return max((path for path in paths if path.misfit < 1), key=lambda path: path.merit, default=None)

    def next_up(self) -> Proposal | None:
        """The earliest proposal that none beats."""
        if not (field := self.proposals):
            return None
        unbeaten = (p for p in field if not any(q.merit > p.merit and q.overlaps(p) for q in field))
        return min(unbeaten, key=lambda proposal: proposal.end)

    def _enter(self, arrivals: list[Proposal]) -> None:
        for new in arrivals:
            twins = [old for old in self.proposals if old.gesture == new.gesture and old.overlaps(new)]
            if all(new.improves_on(old) for old in twins):
                self.proposals = [old for old in self.proposals if old not in twins] + [new]

    def _winners(self, judge: Judging, patient: bool) -> list[Proposal]:
        winners = []
        while first := self.next_up():
            if patient and (first.end == self.now or self._has_rival(first)):
                break
            self.proposals.remove(first)
            if first.opinion:
                winners.append(first)
                self._last_pace = first.pace
                self.claim(first.end)
            elif (opinion := judge(first)) and opinion.misfit < 1:
                self.proposals.append(first._replace(misfit=opinion.misfit, opinion=opinion))
        return winners

    def _has_rival(self, proposal: Proposal) -> bool:
        """Would a path of another gesture beat the proposal, if it went on as well as it has begun?"""
        if self.now - proposal.end >= _LONGEST_WAIT:
            return False
        alive = self._alive(0.01)
        if not len(states := self._fresh(alive[self._gestures[alive] != proposal.gesture])):
            return False
        paths = self._paths(states)
        left = self._chains.motion_left[states]
        in_time = paths.starts <= proposal.start + _RIVAL_STARTS_BY * (proposal.end - proposal.start)
        better = _merit(paths.motions + left, paths.misfits) > proposal.merit
        rivals = in_time & better & (left > 0) & (paths.misfits < 1)
        if self._has_rested_since(proposal):  # then only a gesture with such a pause in it can follow
            rivals &= self.now - paths.starts < self._chains.frames[states] + _PAUSE / 2
        return bool(rivals.any())

    def _has_rested_since(self, proposal: Proposal) -> bool:
        then, now = self._motion[(self.now - _PAUSE // 2) % _RING], self._motion[self.now % _RING]
        return self.now - proposal.end >= _PAUSE and (now - then) / (_PAUSE // 2) < _RESTING * proposal.pace

    def _alive(self, least_share: float) -> Integers:
        (cheap,) = self._trellis.cheaper_than(self._promising).nonzero()
        return cheap[self._chains.shares[cheap] > least_share]

    def _best_at(self, states: Integers) -> list[Proposal]:
        """Each gesture's best path among those in these states."""
        if not len(states) or not len(states := self._fresh(states)):
            return []
        starts, misfits, motions = self._paths(states)
        order = np.asarray(_merit(motions, misfits)).argsort()
        if not len(order := order[misfits[order] < _WORTH_JUDGING]):
            return []
        best = dict(zip(self._gestures[states[order]].tolist(), order.tolist(), strict=True))
        figures = np.array([misfits, motions, self._chains.shares[states]]).T
        return [
            Proposal(gesture, int(starts[i]), self.now, *figures[i].tolist()) for gesture, i in best.items()
        ]

    def _fresh(self, states: Integers) -> Integers:
        """Without those whose paths go back into claimed motion."""
        ages = self._trellis.ages(states)
        return states[ages < min((self.now - self.claimed) / (1 - _OVERLAP), _LONGEST)]

    def _paths(self, states: Integers) -> _Paths:
        ages = self._trellis.ages(states)
        starts = self.now - ages
        unclaimed = np.maximum(starts - _RUN_UP, int(max(self.claimed + _AFTERMATH, 0)))
        at_starts = self._motion[starts % _RING]
        motions = self._motion[self.now % _RING] + 1e-9 - at_starts
        run_ups = at_starts - self._motion[np.minimum(unclaimed, starts) % _RING]

        misfits = self._trellis.costs(states) / self._limits[states]
        misfits *= 1 + _TEMPO_COST * np.log(ages / self._chains.frames[states]) ** 2
        misfits *= 1 + _RUN_UP_COST / ages * np.minimum(run_ups / _RUN_UP * ages / motions, 1.2) ** 2
        gentleness = np.maximum(_RETURN_PACE * self._last_pace * ages / motions, 1)
        misfits *= np.where(starts < self.claimed + _RETURN_WITHIN, gentleness**2, 1)
        return _Paths(starts, misfits, motions)
