"""The second paper's DTW methods: one template a gesture, and the nearest template wins."""

from __future__ import annotations

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from gesture_hmm.classifier import State
from gesture_hmm.model_checks import checked
from gesture_hmm.papers.dtw import References, warping_path
from gesture_hmm.papers.method import PaperMethod, Scorer
from gesture_hmm.papers.signals import MAX_FRAMES, plane_acceleration, plane_hand_paths
from gesture_perception.recording import Floats


class _TemplateDtw(PaperMethod):
    SIGNALS: ClassVar = {"phone": plane_acceleration, "skeleton": plane_hand_paths}
    REACH: ClassVar = {"phone": 0.6, "skeleton": 0.25}

    @staticmethod
    @abstractmethod
    def template(takes: list[Floats]) -> Floats: ...

    @classmethod
    def learn(cls, signals: list[list[Floats]], _seed: int) -> State:
        return {"templates": [cls.template(takes) for takes in signals]}

    @classmethod
    def check(cls, learnt: State, gestures: int, width: int) -> None:
        for template, _ in zip(learnt["templates"], range(gestures), strict=True):
            checked(template, (range(MAX_FRAMES + 1), width))

    @classmethod
    def scorer(cls, learnt: State) -> Scorer:
        templates = References(learnt["templates"])

        def score(signal: Floats) -> tuple[int, Floats]:
            distances = templates.distances(signal)
            # The paper ranks by the total. The fit is judged a frame, or a slow gesture would be refused.
            return int(distances.argmin()), distances / np.maximum(templates.lengths, len(signal))

        return score

    @classmethod
    def costs_under(cls, learnt: State, gesture: int, signals: list[Floats]) -> Floats:
        return cls.scorer({"templates": signals})(learnt["templates"][gesture])[1]  # the cost is symmetric


class SingleTemplateDtw(_TemplateDtw):
    """`st-dtw`: the take with the least summed distance to its fellows."""

    @staticmethod
    def template(takes: list[Floats]) -> Floats:
        takes = sorted(takes, key=len)  # each meets only shorter ones, so a long take pads no other
        sums = np.zeros(len(takes))
        for index in range(1, len(takes)):
            distances = References(takes[:index]).distances(takes[index])
            sums[:index] += distances
            sums[index] += distances.sum()
        return takes[sums.argmin()]


class CrosswordsDtw(_TemplateDtw):
    """`cwt-dtw`: the average of the takes, each warped onto the one nearest to their mean length."""

    @staticmethod
    def template(takes: list[Floats]) -> Floats:
        lengths = np.array([len(take) for take in takes])
        reference = takes[np.abs(lengths - lengths.mean()).argmin()]
        total = np.zeros_like(reference)
        for take in takes:
            own, onto = np.array(warping_path(take, reference)).T
            np.add.at(total, onto, take[own] / np.bincount(onto)[onto, None])
        return total / len(takes)
