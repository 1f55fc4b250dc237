"""Scores a trace for each gesture: kernel ridge regression on the costs of aligning it with exemplars.

The target is 1 for a gesture's own takes, and 0 for all other takes and for idle motion. Far from
every take the regression falls to 0, so a score is an absolute fit and not a share among gestures.
"""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np

from gesture_hmm.classifier import State
from gesture_hmm.default.alignment import Aligner
from gesture_hmm.default.signals import Indices, lengths
from gesture_hmm.default.views import Layout
from gesture_perception.recording import Floats

IDLE: Final = -1  # the label of motion that is no gesture
EXEMPLARS: Final = 200  # shared among the gestures, so that a clip's cost stops growing with the takes
_FEWEST_EXEMPLARS: Final = 4  # of a gesture that has so many takes
_IDLE_EXEMPLARS: Final = 24
_RIDGE: Final = 0.01
_NEAREST_WEIGHT: Final = 0.25
_USUAL_SPREAD: Final = 0.4  # the cost between two takes by one person
_LEAST_SIZE: Final = 0.15  # of a gesture's usual size; half the speed gives a quarter of the acceleration
DEBUG = []


class Opinion(NamedTuple):
    """A value for each gesture."""

    scores: Floats
    misfits: Floats


class Judge:
    """Labels count from 0 with none left out; `traces` are all of the layout."""

    def __init__(self, layout: Layout, traces: Floats, labels: Indices, learnt: State) -> None:
        self.layout = layout
        self.learnt = learnt
        exemplars = learnt["exemplars"]  # in order of label
        self._aligner = Aligner(layout.views(traces[exemplars].astype(np.float64))[0] / learnt["unit"])
        self._firsts = np.searchsorted(labels[exemplars], np.arange(labels.max() + 1))

    @classmethod
    def fit(cls, layout: Layout, traces: Floats, labels: Indices) -> Judge:
        features, sizes = layout.views(traces.astype(np.float64))
        gestures = np.arange(labels.max() + 1)
        # A cost of 1 is that of explaining a take by standing still, whatever the sensor measures.
        unit = max(
            float(lengths(features - features.mean(axis=1, keepdims=True))[labels != IDLE].mean()), 1.0
        )
        exemplars = _exemplars(features, labels)
        judge = cls(layout, traces, labels, {"exemplars": exemplars, "unit": unit})
        costs = np.array([judge._aligner.costs(take / unit) for take in features])

        likeness, targets = _likeness(costs), labels[:, None] == gestures
        normal = likeness.T @ likeness + _RIDGE * np.eye(len(exemplars))
        costs[exemplars, np.arange(len(exemplars))] = np.inf
        nearest = np.minimum.reduceat(costs, judge._firsts, axis=1)
        judge.learnt.update(
            weights=np.linalg.solve(normal, likeness.T @ targets),
            spreads=np.array([_spread(nearest[labels == gesture, gesture]) for gesture in gestures]),
            sizes=np.array([np.median(sizes[labels == gesture]) for gesture in gestures]),
        )
        return judge

    def opinion(self, trace: Floats) -> Opinion:
        features, size = self.layout.views(trace[None, :, : self.layout.vectors])
        costs = self._aligner.costs(features[0] / self.learnt["unit"])
        fits = _likeness(costs) @ self.learnt["weights"]
        nearest = np.minimum.reduceat(costs, self._firsts)
        self.debug = fits, nearest, self.learnt["spreads"], size / self.learnt["sizes"]
        misfits = (nearest + _cost_of(fits)) / (1.15 * (self.learnt["spreads"] / _USUAL_SPREAD) ** 0.3)
        too_small = _LEAST_SIZE * self.learnt["sizes"] / (size + 1e-9)
        return Opinion(fits - _NEAREST_WEIGHT * np.log(nearest + 0.05), np.maximum(misfits, too_small))


def _likeness(costs: Floats) -> Floats:
    return np.exp(-2 * costs * np.sqrt(costs))


def _cost_of(likeness: Floats) -> Floats:
    return (-0.5 * np.log(np.minimum(np.maximum(likeness, 1e-3), 1))) ** (2 / 3)


def _spread(nearest: Floats) -> float:
    """How far a take usually is from its nearest fellow. The usual value counts as one more take."""
    known = nearest[np.isfinite(nearest)]
    return (
        float((len(known) * np.median(known) + _USUAL_SPREAD) / (len(known) + 1))
        if len(known)
        else _USUAL_SPREAD
    )


def _exemplars(features: Floats, labels: Indices) -> Indices:
    quota = max(EXEMPLARS // (labels.max() + 1), _FEWEST_EXEMPLARS)
    chosen = []
    for label in np.unique(labels):
        takes = np.flatnonzero(labels == label)
        count = _IDLE_EXEMPLARS if label == IDLE else quota
        chosen.append(takes if len(takes) <= count else takes[_covering(features[takes], count)])
    return np.concatenate(chosen)


def _covering(features: Floats, count: int) -> list[int]:
    """Takes picked one by one, each to bring the rest as near to a picked one as can be."""
    flat = features.reshape(len(features), -1)
    products = flat @ flat.T
    apart = products.diagonal() + products.diagonal()[:, None] - 2 * products
    nearest = np.full(len(flat), np.inf)
    picked: list[int] = []
    for _ in range(count):
        totals = np.minimum(apart, nearest).sum(axis=1)
        totals[picked] = np.inf
        picked.append(int(totals.argmin()))
        nearest = np.minimum(nearest, apart[picked[-1]])
    return picked
