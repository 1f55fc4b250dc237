"""Viterbi decoding of an endless stream, for all chains at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import NDArray

from gesture_perception.recording import Floats

Integers = NDArray[np.int64]
_AGE_BITS: Final = 20
_ONE: Final = 2**20
_CLOSED: Final = 2**58


class Chains:
    def __init__(self, states: Sequence[Floats]) -> None:
        self.lengths = np.array([len(chain) for chain in states])
        self.lasts = np.cumsum(self.lengths + 1) - 1
        self.gates = self.lasts - self.lengths
        rows = []
        for chain in states:
            means = chain.reshape(len(chain), -1).astype(float)
            weight = _ONE / len(chain) / (means.var(axis=0).sum() + 1e-3)
            block = np.column_stack([np.ones(len(means)), -2 * means, (means**2).sum(axis=1)])
            rows += [np.zeros_like(block[:1]), weight * block]
        self._matrix = np.vstack(rows).T
        self.toll = np.repeat((0.02 * _ONE / self.lengths).astype(np.int64) << _AGE_BITS, self.lengths + 1)

    def emissions(self, features: Floats) -> Integers:
        flat = features.reshape(len(features), -1)
        costs = np.column_stack([(flat**2).sum(axis=1), flat, np.ones(len(flat))]) @ self._matrix
        packed = np.clip(costs, 0, 2**32).astype(np.int64) >> 1 << _AGE_BITS + 1
        packed[:, self.gates] = _CLOSED
        return packed


class Trellis:
    def __init__(self, chains: Chains) -> None:
        self._chains = chains
        self._tokens = np.full(len(chains.toll), _CLOSED)
        self._tokens[chains.gates] = 0

    def step(self, emissions: Integers) -> None:
        tokens, toll = self._tokens, self._chains.toll
        best = tokens + (emissions >> 1) + toll
        moved = tokens
        for step in (1, 2, 3):
            moved = moved[:-1] + emissions[step:] + (step - 1) * toll[step:]
            np.minimum(best[step:], moved, out=best[step:])
        best += 1
        best[self._chains.gates] = 0
        self._tokens = best

    def read(self, states: Integers) -> tuple[Floats, Integers]:
        tokens = self._tokens[states]
        return (tokens >> _AGE_BITS) / _ONE, tokens & (2**_AGE_BITS - 1)
