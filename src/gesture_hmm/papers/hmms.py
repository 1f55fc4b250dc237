"""A left-to-right HMM for each gesture: the first paper's two, and the second paper's two."""

from __future__ import annotations

from typing import ClassVar, Final

import numpy as np

from gesture_hmm.classifier import State
from gesture_hmm.hmm.emissions import VARIANCE_FLOOR, Mixtures, Symbols, monomials
from gesture_hmm.hmm.kernel import Chains, final_weights
from gesture_hmm.hmm.training import Sequences, baum_welch, even_occupancy, first_mixtures, k_means, nearest
from gesture_hmm.model_checks import checked
from gesture_hmm.papers.method import PaperMethod, Scorer
from gesture_hmm.papers.signals import distances_and_directions, plane_acceleration, plane_hand_paths
from gesture_perception.recording import Floats

CODEWORDS: Final = 8
CODEBOOK_TRIES: Final = 5
CODEBOOK_ROUNDS: Final = 25
_GESTURE_AXES: Final = {
    "start": 0,
    "transitions": 0,
    "chances": 1,
    "weights": 2,
    "means": 2,
    "covariances": 2,
}


class _LeftToRightHmm(PaperMethod):
    """The second paper's shape, unless a subclass says otherwise."""

    SIGNALS: ClassVar = {"phone": plane_acceleration, "skeleton": plane_hand_paths}
    STATES: ClassVar[int] = 8
    LONGEST_STEP: ClassVar[int] = 2

    @classmethod
    def _first_chains(cls, gestures: int) -> Chains:
        return Chains.left_to_right(gestures, cls.STATES, cls.LONGEST_STEP)

    @classmethod
    def check(cls, learnt: State, gestures: int, _width: int) -> None:
        for chances in (
            checked(learnt["start"], (gestures, cls.STATES), 0, 2),
            checked(learnt["transitions"], (gestures, cls.STATES, cls.STATES), 0, 2),
        ):
            checked(chances.sum(axis=-1), chances.shape[:-1], 0.99, 1.01)

    @classmethod
    def costs_under(cls, learnt: State, gesture: int, signals: list[Floats]) -> Floats:
        own = {
            part: learnt[part].take([gesture], axis) for part, axis in _GESTURE_AXES.items() if part in learnt
        }
        return super().costs_under({**learnt, **own}, 0, signals)


def _costs(chains: Chains, emissions: Floats) -> Floats:
    """Minus the log-likelihood a frame, from emissions (states, gestures, frames)."""
    return -np.logaddexp.reduce(final_weights(chains, emissions)) / emissions.shape[-1]


class _GaussianHmm(_LeftToRightHmm):
    COMPONENTS: ClassVar[int]
    FULL: ClassVar[bool] = True

    @classmethod
    def learn(cls, signals: list[list[Floats]], seed: int) -> State:
        frames = np.concatenate([take for takes in signals for take in takes])
        centre, spread = frames.mean(axis=0), frames.std(axis=0)
        spread[spread < 1e-6] = 1  # a constant axis
        starts = [
            first_mixtures(
                [(take - centre) / spread for take in takes], cls.STATES, cls.COMPONENTS, cls.FULL, seed
            )
            for takes in signals
        ]
        chains, mixtures = baum_welch(
            cls._first_chains(len(signals)), [first for first, _ in starts], [data for _, data in starts]
        )
        together = Mixtures.side_by_side(mixtures)
        return {
            "centre": centre,
            "spread": spread,
            "start": chains.start,
            "transitions": chains.transitions,
            "weights": together.weights,
            "means": together.means,
            "covariances": together.covariances,
        }

    @classmethod
    def check(cls, learnt: State, gestures: int, width: int) -> None:
        super().check(learnt, gestures, width)
        gaussians = (cls.COMPONENTS, cls.STATES, gestures)
        checked(learnt["centre"], (width,))
        checked(learnt["spread"], (width,), 1e-9)
        checked(learnt["weights"], gaussians, 0, 1)
        checked(learnt["means"], (*gaussians, width))
        covariances = checked(learnt["covariances"], (*gaussians, width, width))
        checked(np.linalg.eigvalsh(covariances), (*gaussians, width), VARIANCE_FLOOR / 2)

    @classmethod
    def scorer(cls, learnt: State) -> Scorer:
        chains = Chains(learnt["start"], learnt["transitions"])
        mixtures = Mixtures(learnt["weights"], learnt["means"], learnt["covariances"], cls.FULL)

        def score(signal: Floats) -> tuple[int, Floats]:
            terms = monomials((signal - learnt["centre"]) / learnt["spread"], cls.FULL)
            emissions = mixtures.log_likelihoods(terms)
            costs = _costs(chains, emissions)
            # The papers rank by likelihood, which is also high for a clip that is only part of a gesture.
            # So the fit that rejection sees asks as well that each state explains some frame.
            return int(costs.argmin()), costs - emissions.max(axis=2).mean(axis=0)

        return score


class FullCovarianceHmm(_GaussianHmm):
    """`fcgm-hmm`: five states of five full-covariance Gaussians."""

    SIGNALS: ClassVar = {"skeleton": distances_and_directions, "phone": plane_acceleration}
    STATES = 5
    LONGEST_STEP = 1
    COMPONENTS = 5
    REACH: ClassVar = {"skeleton": 0.7, "phone": 0.45}

    @classmethod
    def sized(cls, states: int, components: int) -> type[FullCovarianceHmm]:
        """The same method at another cell of the paper's states-by-mixtures grid."""
        return type(cls.__name__, (cls,), {"STATES": states, "COMPONENTS": components})


class DiagonalCovarianceHmm(FullCovarianceHmm):
    """`dcgm-hmm`: the same, with features taken as uncorrelated."""

    FULL = False


class ContinuousHmm(_GaussianHmm):
    """`chmm`: eight states of two Gaussians, skipping at most one state."""

    COMPONENTS = 2
    REACH: ClassVar = {"phone": 0.5, "skeleton": 0.12}


class DiscreteHmm(_LeftToRightHmm):
    """`dhmm`: eight states over the eight words of a k-means++ codebook."""

    REACH: ClassVar = {"phone": 0.45, "skeleton": 0.35}

    @classmethod
    def learn(cls, signals: list[list[Floats]], seed: int) -> State:
        codebook = _codebook(np.concatenate([take for takes in signals for take in takes]), seed)
        data = [
            Sequences(nearest(np.concatenate(takes), codebook), [len(take) for take in takes])
            for takes in signals
        ]
        first = [
            Symbols.estimate(even_occupancy(lengths, cls.STATES), symbols, len(codebook))
            for symbols, lengths in data
        ]
        chains, symbols = baum_welch(cls._first_chains(len(signals)), first, data)
        return {
            "codebook": codebook,
            "start": chains.start,
            "transitions": chains.transitions,
            "chances": np.stack([emitter.chances for emitter in symbols], axis=1),
        }

    @classmethod
    def check(cls, learnt: State, gestures: int, width: int) -> None:
        super().check(learnt, gestures, width)
        words = len(checked(learnt["codebook"], (range(CODEWORDS + 1), width)))
        checked(learnt["chances"], (cls.STATES, gestures, words), 1e-15, 1)

    @classmethod
    def scorer(cls, learnt: State) -> Scorer:
        chains, symbols = Chains(learnt["start"], learnt["transitions"]), Symbols(learnt["chances"])
        codebook = learnt["codebook"]

        def score(signal: Floats) -> tuple[int, Floats]:
            costs = _costs(chains, symbols.log_likelihoods(nearest(signal, codebook)))
            return int(costs.argmin()), costs

        return score


def _codebook(frames: Floats, seed: int) -> Floats:
    rng = np.random.default_rng(seed)
    tries = (k_means(frames, CODEWORDS, CODEBOOK_ROUNDS, rng) for _ in range(CODEBOOK_TRIES))
    return min(tries, key=lambda words: ((frames - words[nearest(frames, words)]) ** 2).sum())
