"""What states emit: mixtures of Gaussians, or symbols. Several HMMs add an axis after `states`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Final

import numpy as np

from gesture_hmm.hmm.kernel import Indices, log
from gesture_perception.recording import Floats

# Frames are expected in units of their own spread. These keep a Gaussian from closing on a few of them.
VARIANCE_FLOOR: Final = 1e-5
PRIOR_FRAMES: Final = 0.5  # each Gaussian is as if it had also seen this many frames of unit variance
ENOUGH_FRAMES: Final = 25  # that prior fades beyond this many, and leaves the maximum-likelihood estimate
PRIOR_SYMBOLS: Final = 0.1  # each state is as if it had also seen every symbol this often
_NEGLIGIBLE: Final = -50.0  # exp() is slow on its way to zero, and e**-50 is already nothing beside 1


@cache
def _pairs(width: int, full: bool) -> tuple[Indices, ...]:
    return np.triu_indices(width) if full else np.diag_indices(width)


def monomials(frames: Floats, full: bool) -> Floats:
    """1, x and the products x_i x_j, as (terms, frames).

    A log density is linear in them and so are the moments, so each half of a round is one matrix product.
    """
    columns = np.ascontiguousarray(frames.T)
    rows, others = _pairs(len(columns), full)
    return np.concatenate([np.ones((1, len(frames))), columns, columns[rows] * columns[others]])


class Mixtures:
    """`weights` is (components, states, ...); `means` adds an axis of features, `covariances` two."""

    def __init__(self, weights: Floats, means: Floats, covariances: Floats, full: bool) -> None:
        self.weights, self.means, self.covariances, self.full = weights, means, covariances, full

    @classmethod
    def estimate(cls, shares: Floats, terms: Floats, width: int, full: bool) -> Mixtures:
        """From each frame's share in each Gaussian, (components, states, frames)."""
        sums = (shares.reshape(-1, terms.shape[1]) @ terms.T).reshape(*shares.shape[:2], -1)
        counts = sums[..., :1] + 1e-10  # a Gaussian that no frame reaches becomes the unit one
        means = sums[..., 1 : 1 + width] / counts
        rows, others = _pairs(width, full)
        scatter = sums[..., 1 + width :] - counts * means[..., rows] * means[..., others]
        unit = rows == others
        covariances = np.zeros((*means.shape, width))
        prior = PRIOR_FRAMES / (1 + (counts / ENOUGH_FRAMES) ** 2)
        products = (scatter + prior * unit) / (counts + prior) + VARIANCE_FLOOR * unit
        covariances[..., rows, others] = covariances[..., others, rows] = products
        return cls(counts[..., 0] / counts[..., 0].sum(axis=0), means, covariances, full)

    @classmethod
    def side_by_side(cls, each: Sequence[Mixtures]) -> Mixtures:
        """The mixtures of several HMMs, whose emissions then come as (states, chains, frames)."""
        parts = zip(*((one.weights, one.means, one.covariances) for one in each), strict=True)
        weights, means, covariances = (np.stack(part, axis=2) for part in parts)
        return cls(weights, means, covariances, each[0].full)

    @cached_property
    def _coefficients(self) -> Floats:
        width = self.means.shape[-1]
        precisions = np.linalg.inv(self.covariances)
        linear = (precisions @ self.means[..., None])[..., 0]
        volumes = np.linalg.slogdet(self.covariances)[1] + width * np.log(2 * np.pi)
        constant = log(self.weights) - 0.5 * (volumes + (linear * self.means).sum(axis=-1))
        rows, others = _pairs(width, self.full)
        quadratic = precisions[..., rows, others] * np.where(rows == others, -0.5, -1)
        coefficients = np.concatenate([constant[..., None], linear, quadratic], axis=-1)
        return coefficients.reshape(self.weights.size, -1)

    def _mix(self, terms: Floats) -> tuple[Floats, Floats, Floats]:
        parts = (self._coefficients @ terms).reshape(*self.weights.shape, -1)
        peak = parts.max(axis=0)
        parts -= peak
        np.exp(np.maximum(parts, _NEGLIGIBLE, out=parts), out=parts)
        total = parts.sum(axis=0)
        return peak + np.log(total), parts, total

    def log_likelihoods(self, terms: Floats) -> Floats:
        """(states, ..., frames), from `monomials`."""
        return self._mix(terms)[0]

    def expect(self, terms: Floats) -> tuple[Floats, Callable[[Floats], Mixtures]]:
        emissions, parts, total = self._mix(terms)

        def maximise(occupancy: Floats) -> Mixtures:
            shares = np.multiply(parts, occupancy / total, out=parts)
            return Mixtures.estimate(shares, terms, self.means.shape[-1], self.full)

        return emissions, maximise


class Symbols:
    """`chances` is (states, ..., alphabet). None is zero, so an unseen symbol is only unlikely."""

    def __init__(self, chances: Floats) -> None:
        self.chances = chances

    @classmethod
    def estimate(cls, occupancy: Floats, symbols: Indices, alphabet: int) -> Symbols:
        counts = np.array([np.bincount(symbols, state, alphabet) for state in occupancy]) + PRIOR_SYMBOLS
        return cls(counts / counts.sum(axis=1, keepdims=True))

    def log_likelihoods(self, symbols: Indices) -> Floats:
        return np.log(self.chances).take(symbols, axis=-1)

    def expect(self, symbols: Indices) -> tuple[Floats, Callable[[Floats], Symbols]]:
        alphabet = self.chances.shape[-1]
        return self.log_likelihoods(symbols), lambda occupancy: self.estimate(occupancy, symbols, alphabet)
