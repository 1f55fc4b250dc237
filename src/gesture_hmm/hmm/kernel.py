"""The forward, backward and Viterbi passes, for many sequences and many chains at once.

A *lane* is one sequence under one chain: a clip against ten gestures is ten lanes, and so are ten
takes in training. Each pass takes one NumPy step a frame for all lanes together, and knows nothing
of what is emitted: it is handed a log-likelihood for every state and frame.

The arithmetic is logarithmic throughout. Scaled probabilities are a little faster, but in a
left-to-right chain they lose a state that falls 700 nats behind, and narrow Gaussians do that.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gesture_perception.recording import Floats

Indices = NDArray[np.intp]


def log(probabilities: Floats) -> Floats:
    """The logarithm, for which zero is an ordinary value."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


class Links(NamedTuple):
    """Each state's neighbours, so that a step costs as much as there are allowed transitions."""

    states: Indices  # (neighbours, states)
    weights: Floats  # (neighbours, states, chains), logarithms

    @classmethod
    def into_columns(cls, transitions: Floats) -> Links:
        allowed = transitions.any(axis=0)
        states = np.argsort(~allowed, axis=0, kind="stable")[: max(1, allowed.sum(axis=0).max())]
        weights = transitions.transpose(1, 2, 0)[states, np.arange(transitions.shape[2])]
        return cls(states, log(weights))


class Chains:
    """Markov chains of one size: `start` is (chains, states), `transitions` (chains, from, to)."""

    def __init__(self, start: Floats, transitions: Floats) -> None:
        self.start = start
        self.transitions = transitions

    @classmethod
    def left_to_right(cls, count: int, states: int, longest_step: int) -> Chains:
        band = np.triu(np.tril(np.ones((states, states)), longest_step))
        transitions = band / band.sum(axis=1, keepdims=True)
        return cls(np.tile(np.eye(states)[0], (count, 1)), np.tile(transitions, (count, 1, 1)))

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def incoming(self) -> Links:
        return Links.into_columns(self.transitions)

    @cached_property
    def outgoing(self) -> Links:
        return Links.into_columns(self.transitions.transpose(0, 2, 1))

    def advance(self, alpha: Floats) -> Floats:
        """One step of a stream: log weights (states, chains) after a transition, before its emission."""
        return np.logaddexp.reduce(alpha[self.incoming.states] + self.incoming.weights)

    def advance_densely(self, alpha: Floats) -> Floats:
        """As `advance`, by a matrix product: for chains so well connected that no state falls far behind."""
        peaks = alpha.max(axis=0)
        return log(np.exp(alpha - peaks).T[:, None] @ self.transitions)[:, 0].T + peaks


class Lanes:
    """Sequences of any lengths packed without padding: all first frames, then all second frames, ...

    Within a step the longest lanes come first, so the lanes still running are always a prefix.
    """

    def __init__(self, lengths: Sequence[int] | Indices, chains: Sequence[int] | Indices) -> None:
        sizes = np.asarray(lengths)
        self._order = np.argsort(-sizes, kind="stable")
        rank = np.argsort(self._order)
        running = np.cumsum(np.bincount(sizes)[::-1])[::-1][1:]
        offsets = np.cumsum(running) - running
        self.lengths = sizes
        self.chains = np.asarray(chains)
        self.steps: list[tuple[int, int]] = list(zip(offsets.tolist(), running.tolist(), strict=True))
        self.ends: Indices = np.cumsum(sizes)  # of each lane, when the lanes are laid end to end
        times = np.arange(self.ends[-1]) - np.repeat(self.ends - sizes, sizes)
        self._places = offsets[times] + np.repeat(rank, sizes)
        self._sources = np.empty_like(self._places)
        self._sources[self._places] = np.arange(len(times))

    def by_rank(self, of_chains: Floats) -> Floats:
        """Spread the last axis from chains to lanes, in the order that they have within a step."""
        return of_chains.take(self.chains[self._order], axis=-1)

    def pack(self, end_to_end: Floats) -> Floats:
        return end_to_end.take(self._sources, axis=-1)

    def unpack(self, packed: Floats) -> Floats:
        return packed.take(self._places, axis=-1)


class Posteriors(NamedTuple):
    log_likelihoods: Floats  # (lanes,)
    occupancy: Floats  # (states, frames): the probability of each state at each frame
    moves: Floats  # (chains, from, to): the expected number of each transition


def forward(chains: Chains, lanes: Lanes, emissions: Floats, merge: np.ufunc = np.logaddexp) -> Floats:
    """Log forward weights. They and `emissions` are (states, frames), with the lanes end to end."""
    sources, weights = chains.incoming.states, lanes.by_rank(chains.incoming.weights)
    alpha = lanes.pack(emissions)
    alpha[:, : len(lanes.chains)] += lanes.by_rank(log(chains.start).T)
    before = 0
    for first, count in lanes.steps[1:]:
        arrivals = alpha[:, before : before + count].take(sources, axis=0)
        arrivals += weights[..., :count]
        alpha[:, first : first + count] += merge.reduce(arrivals)
        before = first
    return lanes.unpack(alpha)


def _backward(chains: Chains, lanes: Lanes, emissions: Floats) -> Floats:
    """Log backward weights that include their own frame's emission."""
    targets, weights = chains.outgoing.states, lanes.by_rank(chains.outgoing.weights)
    beta = lanes.pack(emissions)
    for (first, _), (after, count) in zip(lanes.steps[-2::-1], lanes.steps[:0:-1], strict=True):
        departures = beta[:, after : after + count].take(targets, axis=0)
        departures += weights[..., :count]
        beta[:, first : first + count] += np.logaddexp.reduce(departures)
    return lanes.unpack(beta)


def final_weights(chains: Chains, emissions: Floats) -> Floats:
    """One sequence under every chain: log weights (states, chains). Emissions add an axis of frames."""
    alpha = log(chains.start).T + emissions[..., 0]
    for frame in emissions.transpose(2, 0, 1)[1:]:
        alpha = chains.advance(alpha)
        alpha += frame
    return alpha


def posteriors(chains: Chains, lanes: Lanes, emissions: Floats) -> Posteriors:
    """The expectation step of Baum-Welch. Emissions must be finite."""
    alpha, beta = forward(chains, lanes, emissions), _backward(chains, lanes, emissions)
    log_likelihoods = np.logaddexp.reduce(alpha[:, lanes.ends - 1])
    alpha -= np.repeat(log_likelihoods, lanes.lengths)
    occupancy = np.exp(alpha + beta - emissions)

    firsts = lanes.ends - lanes.lengths
    beta[:, firsts] = -np.inf  # nothing moves from the end of one lane into the next
    following = np.roll(beta, -1, axis=1)
    moves = np.zeros_like(chains.transitions)
    for source, target in zip(*np.nonzero(chains.transitions.any(axis=0)), strict=True):
        weights = np.repeat(log(chains.transitions[lanes.chains, source, target]), lanes.lengths)
        of_lanes = np.add.reduceat(np.exp(alpha[source] + weights + following[target]), firsts)
        moves[:, source, target] = np.bincount(lanes.chains, of_lanes, len(chains))
    return Posteriors(log_likelihoods, occupancy, moves)


def viterbi(chains: Chains, lanes: Lanes, emissions: Floats) -> list[Indices]:
    """Each lane's likeliest path of states."""
    best = forward(chains, lanes, emissions, merge=np.maximum).T
    arriving = log(chains.transitions).transpose(0, 2, 1)
    paths = []
    for chain, scores in zip(lanes.chains, np.split(best, lanes.ends[:-1]), strict=True):
        path = [scores[-1].argmax()]
        for earlier in scores[-2::-1]:
            path.append((earlier + arriving[chain, path[-1]]).argmax())
        paths.append(np.array(path[::-1]))
    return paths
