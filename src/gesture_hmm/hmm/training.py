"""Baum-Welch for a set of HMMs at once, and the flat start that it climbs from."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import Any, Final, NamedTuple, TypeVar

import numpy as np

from gesture_hmm.hmm.emissions import Mixtures, Symbols, monomials
from gesture_hmm.hmm.kernel import Chains, Indices, Lanes, posteriors
from gesture_perception.recording import Floats

MAX_ROUNDS: Final = 50
LEAST_GAIN: Final = 1e-4  # nats a frame: less is no increase
PRIOR_MOVES: Final = 1e-3  # keeps an allowed transition allowed, also from a state that no frame reaches

Emitter = TypeVar("Emitter", Mixtures, Symbols)


class Sequences(NamedTuple):
    """One HMM's training data."""

    observed: Any  # all sequences end to end, as its emitter reads them
    lengths: list[int]


def even_occupancy(lengths: Sequence[int], states: int) -> Floats:
    """Each sequence cut into equal parts, one a state: (states, frames)."""
    state_of = np.concatenate([np.arange(length) * states // length for length in lengths])
    return (state_of == np.arange(states)[:, None]).astype(float)


def first_mixtures(
    sequences: Sequence[Floats], states: int, components: int, full: bool, seed: int
) -> tuple[Mixtures, Sequences]:
    """Equal parts give the states their frames, and a round of k-means++ shares those among the Gaussians."""
    frames, lengths = np.concatenate(sequences), [len(sequence) for sequence in sequences]
    shares = np.zeros((components, states, len(frames)))
    for state, occupancy in enumerate(even_occupancy(lengths, states)):
        if len(own := np.flatnonzero(occupancy)):
            shares[nearest(frames[own], k_means(frames[own], components, 1, seed)), state, own] = 1
    terms = monomials(frames, full)
    return Mixtures.estimate(shares, terms, frames.shape[1], full), Sequences(terms, lengths)


def k_means(frames: Floats, most: int, rounds: int, seed: int | np.random.Generator) -> Floats:
    """Centres from k-means++ seeds; fewer if so few frames differ."""
    from scipy.cluster.vq import kmeans2

    count = min(most, len(np.unique(frames.round(6), axis=0)))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a centre that loses its frames stays where it is
        return kmeans2(frames, count, rounds, minit="++", seed=seed)[0]


def nearest(frames: Floats, centres: Floats) -> Indices:
    return ((centres**2).sum(axis=1) - 2 * frames @ centres.T).argmin(axis=1)


def baum_welch(
    chains: Chains,
    emitters: Sequence[Emitter],
    data: Sequence[Sequences],
    rounds: int = MAX_ROUNDS,
    least_gain: float = LEAST_GAIN,
) -> tuple[Chains, list[Emitter]]:
    """Each HMM leaves the batch when its likelihood stops rising. Starts and forbidden transitions stay."""
    transitions, trained = chains.transitions.copy(), list(emitters)
    allowed = transitions > 0
    frames = np.array([sum(sequences.lengths) for sequences in data])
    reached = np.full(len(chains), -np.inf)
    rising, lanes = np.arange(len(chains)), _lanes(data)
    for _ in range(rounds):
        steps: list[tuple[Floats, Callable[[Floats], Emitter]]] = [
            trained[hmm].expect(data[hmm].observed) for hmm in rising.tolist()
        ]
        emissions = np.concatenate([emitted for emitted, _ in steps], axis=1)
        found = posteriors(Chains(chains.start[rising], transitions[rising]), lanes, emissions)
        likelihoods = np.bincount(lanes.chains, found.log_likelihoods) / frames[rising]
        rose = likelihoods - reached[rising] > least_gain
        reached[rising] = likelihoods

        occupancies = np.split(found.occupancy, np.cumsum(frames[rising])[:-1], axis=1)
        for index in np.flatnonzero(rose):
            trained[rising[index]] = steps[index][1](occupancies[index])
        rising = rising[rose]
        moves = found.moves[rose] + PRIOR_MOVES * allowed[rising]
        transitions[rising] = moves / moves.sum(axis=2, keepdims=True)
        if not rose.any():
            break
        if not rose.all():
            lanes = _lanes([data[hmm] for hmm in rising])
    return Chains(chains.start, transitions), trained


def _lanes(data: Sequence[Sequences]) -> Lanes:
    lengths = [length for sequences in data for length in sequences.lengths]
    return Lanes(lengths, [hmm for hmm, sequences in enumerate(data) for _ in sequences.lengths])
