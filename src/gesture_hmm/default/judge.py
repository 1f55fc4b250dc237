"""Scores a trace for each gesture: kernel ridge regression on the costs of aligning it with exemplars.

The target is 1 for a gesture's own takes, and 0 for all other takes and for idle motion. Far from
every take the regression falls to 0, so a score is an absolute fit and not a share among gestures.
"""

from __future__ import annotations

import math
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np

from gesture_hmm.classifier import State
from gesture_hmm.default.alignment import Aligner
from gesture_hmm.default.signals import Indices, covering, distinct, lengths, median
from gesture_hmm.default.traces import FRAMES
from gesture_hmm.default.views import MEAN, Layout, usual_grip
from gesture_hmm.model_checks import MAX_NAMES, checked
from gesture_perception.recording import Floats

IDLE: Final = -1  # the label of motion that is no gesture
EXEMPLARS: Final = 200  # shared among the gestures, so that a clip's cost stops growing with the takes
_FEWEST_EXEMPLARS: Final = 4  # of a gesture that has so many takes
_IDLE_EXEMPLARS: Final = 24
MOST_EXEMPLARS: Final = _FEWEST_EXEMPLARS * MAX_NAMES + _IDLE_EXEMPLARS
MOST_LEARNERS: Final = 5000  # each costs 40 kB and 2 ms while a judge is trained
_RIDGE: Final = 0.01
_NEAREST_WEIGHT: Final = 0.1
_USUAL_SPREAD: Final = 0.58  # the cost between two takes of a gesture, until takes tell better
_LIMIT: Final = 0.65  # of acceptance, as a cost, at that spread
_LEAST_SIZE: Final = 0.15  # of a gesture's usual size; half the speed gives a quarter of the acceleration
_BATCH: Final = 16


class Opinion(NamedTuple):
    """A value for each gesture."""

    scores: Floats
    misfits: Floats


class Judge:
    """Labels count from 0 with none left out; `traces` are all of the layout."""

    def __init__(self, layout: Layout, traces: Floats, labels: Indices, learnt: State) -> None:
        self.layout = layout
        self.learnt = learnt
        self._exemplars, self._labels = traces[learnt["exemplars"]], labels[learnt["exemplars"]]
        self._firsts = np.searchsorted(self._labels, np.arange(labels.max() + 1))

    @cached_property
    def aligner(self) -> Aligner:
        """Made when first needed: most runs use one of a model's judges, and each takes some 15 ms."""
        features, _ = _views(self.layout, self._exemplars, self.learnt["grip"])
        return Aligner(np.array(features) / self.learnt["unit"])

    def check(self) -> None:
        """Raises ValueError unless every trace of the layout will get an opinion."""
        gestures = len(self._firsts)
        checked(self.learnt["weights"], (len(self._labels), gestures), -1e6, 1e6)
        checked(self.learnt["limits"], (gestures,), 1e-6)
        checked(self.learnt["sizes"], (gestures,), 0)
        checked(self.learnt["grip"], (3,), -2, 2)
        checked(np.array(self.learnt["unit"]), (), 1)
        in_order = (np.diff(self._labels) >= 0).all() and len(distinct(self._firsts)) == gestures
        if not (in_order and self._labels[-1] == gestures - 1):
            raise ValueError("the exemplars do not stand for every gesture in turn")

    @classmethod
    def fit(cls, layout: Layout, traces: Floats, labels: Indices) -> Judge:
        learners = _learners(labels)
        traces, labels = traces[learners], labels[learners]
        grip = usual_grip(traces[labels != IDLE])
        features, sizes = _views(layout, traces, grip)
        gestures = np.arange(labels.max() + 1)
        # A cost of 1 is that of explaining a take by standing still, whatever the sensor measures.
        unrest = np.array([lengths(take - MEAN @ take).sum() for take in features]) / FRAMES
        unit = max(float(unrest[labels != IDLE].mean()), 1.0)
        exemplars = _exemplars(features, labels)
        judge = cls(layout, traces, labels, {"exemplars": exemplars, "unit": unit, "grip": grip})
        costs = np.array([judge.aligner.costs(take / unit) for take in features])

        likeness, targets = _likeness(costs), labels[:, None] == gestures
        normal = likeness.T @ likeness + _RIDGE * np.eye(len(exemplars))
        costs[exemplars, np.arange(len(exemplars))] = np.inf
        spreads = np.array([_spread(costs[labels == g][:, labels[exemplars] == g]) for g in gestures])
        judge.learnt.update(
            exemplars=learners[exemplars],
            weights=np.linalg.solve(normal, likeness.T @ targets),
            # A few takes tell little, so each gesture leans on the others' spread and on the usual one.
            limits=_LIMIT * ((spreads + median(spreads)) / (2 * _USUAL_SPREAD)) ** 0.6,
            sizes=np.array([median(sizes[labels == gesture]) for gesture in gestures]),
        )
        return judge

    def opinion(self, trace: Floats) -> Opinion:
        features, size = self.layout.views(trace[None, :, : self.layout.vectors], self.learnt["grip"])
        costs = self.aligner.costs(features[0] / self.learnt["unit"])
        fits = _likeness(costs) @ self.learnt["weights"]
        nearest = np.minimum.reduceat(costs, self._firsts)
        misfits = (0.7 * _cost_of(fits) + 0.3 * nearest) / self.learnt["limits"]
        too_small = _LEAST_SIZE * self.learnt["sizes"] / (size + 1e-9)
        return Opinion(fits - _NEAREST_WEIGHT * np.log(nearest + 0.05), np.maximum(misfits, too_small))


def _learners(labels: Indices) -> Indices:
    """The takes to learn from: all, or of very many an even spread of each gesture's."""
    if len(labels) <= MOST_LEARNERS:
        return np.arange(len(labels))
    groups = [np.flatnonzero(labels == label) for label in distinct(labels)]
    quota = MOST_LEARNERS // len(groups)
    return np.concatenate([takes[:: math.ceil(len(takes) / quota)] for takes in groups])


def _views(layout: Layout, traces: Floats, grip: Floats) -> tuple[list[Floats], Floats]:
    """Each stored trace's features, and their sizes. A few at a time need less memory, and less time."""
    batches = (traces[first : first + _BATCH].astype(np.float64) for first in range(0, len(traces), _BATCH))
    features, sizes = zip(*(layout.views(batch, grip) for batch in batches), strict=True)
    return [take for batch in features for take in batch], np.concatenate(sizes)


def _likeness(costs: Floats) -> Floats:
    return np.exp(-2 * costs * np.sqrt(costs))


def _cost_of(likeness: Floats) -> Floats:
    return (-0.5 * np.log(np.minimum(np.maximum(likeness, 1e-3), 1))) ** (2 / 3)


def _spread(costs: Floats) -> float:
    """How far a gesture's takes (rows) are from its other exemplars: between the nearest and the mean."""
    if len(costs) == 1:
        return _USUAL_SPREAD
    others = (row[np.isfinite(row)] for row in costs)
    typical = median([row.min() + row.mean() for row in others]) / 2
    return float((len(costs) * typical + _USUAL_SPREAD) / (len(costs) + 1))


def _exemplars(features: list[Floats], labels: Indices) -> Indices:
    quota = max(EXEMPLARS // (labels.max() + 1), _FEWEST_EXEMPLARS)
    chosen = []
    for label in distinct(labels):
        takes = np.flatnonzero(labels == label)
        count = _IDLE_EXEMPLARS if label == IDLE else quota
        chosen.append(takes if len(takes) <= count else takes[covering([features[i] for i in takes], count)])
    return np.concatenate(chosen)
