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
from gesture_hmm.spotting.trellis import Integers, Trellis
from gesture_perception.recording import Floats

_LONGEST: Final = 400  # frames; less than the history keeps
_WORTH_JUDGING: Final = 1.3  # the judge may still accept a misfit up to this
_OVERLAP: Final = 0.15  # the share of a gesture that may belong to the one before it
_MOTION_POWER: Final = 0.5
_TEMPO_COST: Final = 0.4
_RUN_UP, _RUN_UP_COST, _AFTERMATH = 18, 7.0, 4
_RIVAL_STARTS_BY: Final = 0.3  # share of the proposal
_LONGEST_WAIT: Final = 30
_NEARLY_DONE: Final = 0.7  # a clean end completes a path that is this far along
_UNDER_WAY: Final = 0.25


class Proposal(NamedTuple):
    gesture: int
    start: int
    end: int
    misfit: float
    motion: float
    share: float = 1.0  # of the gesture, done
    opinion: Opinion | None = None

    @property
    def merit(self) -> float:
        return float(_merit(self.motion, self.misfit))

    def overlaps(self, other: Proposal) -> bool:
        shorter = min(self.end - self.start, other.end - other.start)
        return min(self.end, other.end) - max(self.start, other.start) > _OVERLAP * shorter


def is_fresh(start: float, end: float, claimed: float) -> bool:
    """Whether a gesture comes after the motion that an event has already claimed."""
    return start + _OVERLAP * (end - start) > claimed


class Contest:
    def __init__(self, bank: Bank, leniency: float, judge: Callable[[Proposal], Opinion | None]) -> None:
        self.now = 0
        self.claimed = -math.inf
        self._bank, self._judge = bank, judge
        self._limits = leniency * bank.limits
        self._worth_judging = _WORTH_JUDGING * self._limits[bank.chains.lasts]
        self._trellis = Trellis(bank.chains)
        self._motion = np.zeros(_LONGEST + _LONGEST_WAIT + _RUN_UP)  # running totals, in a ring
        self._proposals: list[Proposal] = []

    def step(self, emissions: Integers, liveliness: float) -> list[Proposal]:
        self.now += 1
        self._motion[self.now % len(self._motion)] = (
            self._motion[(self.now - 1) % len(self._motion)] + liveliness
        )
        self._trellis.step(emissions)
        lasts = self._bank.chains.lasts
        if len(arrived := lasts[self._trellis.costs(lasts) < self._worth_judging]):
            self._enter(self._paths_at(arrived))
        return self._winners(patient=True)

    def finish(self) -> list[Proposal]:
        """Nothing more will come, so nothing is waited for."""
        nearly = self._paths_at(self._alive(_NEARLY_DONE))
        self._enter([path._replace(misfit=path.misfit + 1 - path.share) for path in nearly])
        return self._winners(patient=False)

    def claim(self, until: float) -> None:
        self.claimed = max(self.claimed, until)
        self._proposals = [p for p in self._proposals if is_fresh(p.start, p.end, self.claimed)]

    def leader(self) -> Proposal | None:
        """The best account of what is under way."""
        paths = [*self._paths_at(self._alive(_UNDER_WAY)), *self._proposals]
        return max((p for p in paths if p.misfit < 1), key=lambda path: path.merit, default=None)

    def _alive(self, least_share: float) -> Integers:
        cheap = self._trellis.costs(slice(None)) < self._limits
        return np.flatnonzero(cheap & (self._bank.chains.shares > least_share))

    def _motion_between(self, start: Integers, end: Integers | int) -> Floats:
        return self._motion.take(end, mode="wrap") - self._motion.take(start, mode="wrap")

    def _paths_at(self, states: Integers) -> list[Proposal]:
        """Each gesture's best path among those in these states."""
        ages = self._trellis.ages(states)
        fresh = (self.now - (1 - _OVERLAP) * ages > self.claimed) & (ages < _LONGEST)
        if not fresh.any():
            return []
        states, ages, chains = states[fresh], ages[fresh], self._bank.chains
        starts = self.now - ages
        motions = self._motion_between(starts, self.now) + 1e-9
        # Motion just before, which no event explains, suggests that this is the tail of something else.
        calm_since = np.maximum(starts - _RUN_UP, int(max(self.claimed + _AFTERMATH, 0)))
        run_ups = self._motion_between(np.minimum(calm_since, starts), starts)
        misfits = self._trellis.costs(states) / self._limits[states]
        misfits *= 1 + _TEMPO_COST * np.log(ages / chains.frames[states]) ** 2
        misfits *= 1 + _RUN_UP_COST / ages * np.minimum(run_ups / _RUN_UP * ages / motions, 1.2) ** 2
        order = np.argsort(_merit(motions, misfits))
        order = order[misfits[order] < _WORTH_JUDGING]
        best = dict(zip(self._bank.gestures[states[order]].tolist(), order.tolist(), strict=True))
        return [
            Proposal(
                gesture, int(starts[i]), self.now, float(misfits[i]), motions[i], chains.shares[states[i]]
            )
            for gesture, i in best.items()
        ]

    def _enter(self, arrivals: list[Proposal]) -> None:
        for new in arrivals:
            twins = [old for old in self._proposals if old.gesture == new.gesture and old.overlaps(new)]
            if all(new.merit > old.merit and _improves(new, old) for old in twins):
                self._proposals = [old for old in self._proposals if old not in twins] + [new]

    def _winners(self, patient: bool) -> list[Proposal]:
        winners = []
        while field := self._proposals:
            unbeaten = (p for p in field if not any(q.merit > p.merit and q.overlaps(p) for q in field))
            first = min(unbeaten, key=lambda proposal: proposal.end)
            if patient and (first.end == self.now or self._has_rival(first)):
                break
            field.remove(first)
            if first.opinion:
                winners.append(first)
                self.claim(first.end)
            elif (opinion := self._judge(first)) and opinion.misfit < 1:
                field.append(first._replace(misfit=opinion.misfit, opinion=opinion))
        return winners

    def _has_rival(self, proposal: Proposal) -> bool:
        if self.now - proposal.end >= _LONGEST_WAIT:
            return False
        states, chains = self._alive(0.01), self._bank.chains
        states = states[(self._bank.gestures[states] != proposal.gesture) & (chains.motion_left[states] > 0)]
        ages = self._trellis.ages(states)
        starts = self.now - ages
        in_time = starts <= proposal.start + _RIVAL_STARTS_BY * (proposal.end - proposal.start)
        fresh = (starts + _OVERLAP * ages > self.claimed) & (ages < _LONGEST)
        motions = np.abs(self._motion_between(starts, self.now)) + chains.motion_left[states]
        merits = _merit(motions, self._trellis.costs(states) / self._limits[states])
        return bool((in_time & fresh & (merits > proposal.merit)).any())


def _merit(motion: Floats | float, misfit: Floats | float) -> Floats | float:
    """Explaining more motion is better, but only if it is explained well."""
    return motion**_MOTION_POWER * (_WORTH_JUDGING - misfit)


def _improves(new: Proposal, old: Proposal) -> bool:
    """Lingering in the last state adds motion, but explains none of it."""
    return new.misfit < old.misfit or new.start < old.start - 2
