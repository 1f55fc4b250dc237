"""Viterbi decoding of an endless stream, through all chains at once.

A chain is a left-to-right HMM with a state for each frame of a take. A path may enter at any frame,
stay in a state, or advance by up to four, and it pays for every state that it passes. Costs are
squared distances as a share of the take's own variance: 0 is the take itself, and about 1 is what
standing in its mean pose costs.

The chains differ in length and never end, so they lie end to end in one array, each behind a gate
where paths enter. A path's cost and age are packed in one integer, the age in the low bits. Taking
the cheaper path then carries its start along, with no back pointers.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import NDArray

from gesture_hmm.default.signals import squares
from gesture_hmm.spotting.features import liveliness
from gesture_perception.recording import Floats

Integers = NDArray[np.int64]

_LONGEST_STEP: Final = 4
_TOLL: Final = 0.02  # for staying or skipping, as a share of one state's part in the chain's cost
_IDLE_POINT_WEIGHT: Final = 0.25  # of a limb that takes no part in a gesture
_LEAST_VARIANCE: Final = 0.002  # so that a take with hardly any motion does not magnify noise

_AGE_BITS: Final = 22
_UNITS: Final = 2**20  # in a cost of 1
_FRAME_COSTS: Final = np.float32(0), np.float32(2**25)  # the least and the most
_CLOSED: Final = 2**58


def packed(costs: Floats) -> Integers:
    return (costs * _UNITS).astype(np.int64) << _AGE_BITS


class Chains:
    """Each of `takes` is (states, vectors, 3), as `Features` gives them."""

    def __init__(self, takes: Sequence[Floats]) -> None:
        sizes = np.array([len(take) + 1 for take in takes])
        self.lasts = np.cumsum(sizes) - 1
        self.gates = self.lasts - sizes + 1
        self.chain_of = np.repeat(np.arange(len(takes)), sizes)
        self.frames = np.arange(sizes.sum()) - self.gates[self.chain_of]  # that the take needed to get here
        self.shares = np.concatenate([_shares(take) for take in takes])  # of the chain, done at each state
        self.motion_left = np.concatenate([np.cumsum(np.append(liveliness(t), 0)[::-1])[::-1] for t in takes])
        self.tolls = np.repeat(packed(_TOLL / (sizes - 1)), sizes)
        self._quadratic = np.hstack([_quadratic(take) for take in takes])

    def emissions(self, features: Floats) -> Integers:
        """Each frame's packed cost in each state."""
        values = features.reshape(len(features), -1)
        terms = [squares(features)[..., 0], values, np.ones((len(values), 1))]
        costs = np.concatenate(terms, axis=1, dtype=np.float32) @ self._quadratic
        # Even, so that half a cost leaves the age alone.
        emissions = costs.clip(*_FRAME_COSTS, out=costs).astype(np.int64)
        emissions <<= _AGE_BITS + 1
        emissions[:, self.gates] = _CLOSED
        return emissions


def _quadratic(take: Floats) -> NDArray[np.float32]:
    """Columns that turn a frame's squares, its values and a one into half its cost in each state."""
    variances = take.var(axis=0).sum(axis=1)
    activity = np.sqrt(variances.reshape(2, -1).sum(axis=0)) + 1e-9
    weights = np.tile(_IDLE_POINT_WEIGHT + (1 - _IDLE_POINT_WEIGHT) * activity / activity.max(), 2)
    weights *= _UNITS / 2 / len(take) / (weights @ variances + _LEAST_VARIANCE)
    weighted = take * weights[:, None]
    columns = np.zeros((4 * len(weights) + 1, len(take) + 1), np.float32)
    columns[: len(weights), 1:] = weights[:, None]
    columns[len(weights) : -1, 1:] = -2 * weighted.reshape(len(take), -1).T
    columns[-1, 1:] = (weighted * take).sum(axis=(1, 2))
    return columns


def _shares(take: Floats) -> Floats:
    """Half by time and half by variance, since errors grow with the size of the motion."""
    spread = ((take - take.mean(axis=0)) ** 2).sum(axis=(1, 2)) + 1e-9
    return np.append(1e-9, np.cumsum(spread / spread.sum() + 1 / len(take)) / 2)


class Trellis:
    """The cheapest path to each state."""

    def __init__(self, chains: Chains) -> None:
        self._gates, self._tolls = chains.gates, chains.tolls
        self._paths = np.full(len(chains.tolls), _CLOSED)
        self._paths[self._gates] = 0

    def step(self, emissions: Integers) -> None:
        best = emissions >> 1
        best += self._paths
        best += self._tolls
        moved, skipping = self._paths, emissions + self._tolls
        for step in range(1, _LONGEST_STEP + 1):
            moved = moved[:-1] + (skipping if step > 1 else emissions)[step:]
            np.minimum(best[step:], moved, out=best[step:])
        best += 1
        best[self._gates] = 0
        self._paths = best

    def cheaper_than(self, packed_costs: Integers) -> NDArray[np.bool_]:
        return self._paths < packed_costs

    def costs(self, states: Integers) -> Floats:
        return (self._paths[states] >> _AGE_BITS) / _UNITS

    def ages(self, states: Integers) -> Integers:
        """How many frames the paths have taken."""
        return self._paths[states] & (2**_AGE_BITS - 1)


def best_costs(chains: Chains, features: Floats) -> Floats:
    """Each chain's cost on the part of a recording that suits it best."""
    trellis, best = Trellis(chains), np.full(len(chains.lasts), np.inf)
    for first in range(0, len(features), 32):
        for emissions in chains.emissions(features[first : first + 32]):
            trellis.step(emissions)
            np.minimum(best, trellis.costs(chains.lasts), out=best)
    return best
