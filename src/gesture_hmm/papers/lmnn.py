"""`lmnn`: the vote of the three nearest takes, under a learnt metric on 18 numbers a take."""

from __future__ import annotations

from typing import ClassVar, Final

import numpy as np

from gesture_hmm.classifier import State
from gesture_hmm.model_checks import MAX_STORED_TAKES, checked
from gesture_hmm.papers.method import PaperMethod, Scorer
from gesture_hmm.papers.metric import NEIGHBOURS, learn_map
from gesture_hmm.papers.signals import plane_acceleration
from gesture_hmm.papers.summary import summarise
from gesture_perception.recording import Floats

# The least spread that counts as a unit, in the order of the summary. Without it, the takes of a
# single gesture would make their own slight differences look large.
LEAST_SPREAD: Final = np.array([0.3] * 2 + [10.0] * 2 + [0.1] * 2 + [0.2] * 2 + [0.1, 0.1] + [0.1] * 8)


class Lmnn(PaperMethod):
    SIGNALS: ClassVar = {"phone": plane_acceleration}  # the 18 numbers mean nothing without an accelerometer
    REACH: ClassVar = {"phone": 1.1}  # a take played backwards, the nearest decoy, has much the same numbers

    @classmethod
    def learn(cls, signals: list[list[Floats]], _seed: int) -> State:
        summaries = np.array([summarise(take) for takes in signals for take in takes])
        counts = [len(takes) for takes in signals]
        centre, spread = summaries.mean(axis=0), np.maximum(summaries.std(axis=0), LEAST_SPREAD)
        points = (summaries - centre) / spread
        linear = learn_map(points, np.repeat(np.arange(len(counts)), counts))
        return {
            "centre": centre,
            "spread": spread,
            "map": linear.astype(np.float32),
            "points": points.astype(np.float16),  # three digits, where takes differ in the first
            "counts": counts,
        }

    @classmethod
    def check(cls, learnt: State, gestures: int, _width: int) -> None:
        counts = checked(np.array(learnt["counts"]), (gestures,), 1, MAX_STORED_TAKES, kinds="i")
        numbers = len(LEAST_SPREAD)
        checked(learnt["points"], (counts.sum(), numbers))
        checked(learnt["map"], (numbers, numbers))
        checked(learnt["centre"], (numbers,))
        checked(learnt["spread"], (numbers,), 1e-9)

    @classmethod
    def scorer(cls, learnt: State) -> Scorer:
        points, linear, counts = learnt["points"].astype(float), learnt["map"], learnt["counts"]
        labels = np.repeat(np.arange(len(counts)), counts)
        firsts = np.cumsum(counts) - counts
        mapped = points @ linear.T
        voters = min(NEIGHBOURS, *counts)  # or a gesture with one take could never win a vote

        def score(signal: Floats) -> tuple[int, Floats]:
            point = (summarise(signal) - learnt["centre"]) / learnt["spread"]
            apart = np.linalg.norm(mapped - linear @ point, axis=1)
            near = labels[np.argsort(apart, kind="stable")[:voters]]
            best = near[np.bincount(near)[near].argmax()]  # a tie goes to the nearest
            # The fit is Euclidean: the metric shrinks whatever does not tell the taught gestures apart.
            return int(best), np.minimum.reduceat(np.linalg.norm(points - point, axis=1), firsts)

        return score
