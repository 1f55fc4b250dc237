"""One task's discrete HMM, counted from its demonstrations.

A state is a step of the task: "the second push". Demonstrations show their steps, so the estimate
that Baum-Welch would climb towards is a count, with no random start and no local optimum. What they
cannot show is how stage 1 errs, so each kind of error is given a fixed share.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from gesture_hmm.hmm.kernel import Indices
from gesture_perception.recording import Floats

MAX_STEPS: Final = 100  # states of a task; beyond it, late repeats of a gesture share one
MISSED: Final = 0.12  # a step is passed over
STRAY: Final = 0.08  # a gesture that is no step comes in between
MISREAD: Final = 0.1  # a step is reported as another gesture
SWAPPED: Final = 0.25  # a step comes after one that it could have replaced
OUT_OF_ORDER: Final = 0.4  # in demonstrations: the weight of any step coming next
BORROWED: Final = 0.25  # in demonstrations: the weight of what follows the same gesture elsewhere


class TaskChain(NamedTuple):
    """States come in two halves: each step, then "a stray gesture after that step"."""

    symbols: Indices  # (steps,): the gesture of each
    start: Floats  # (2, steps)
    transitions: Floats  # (2, steps, 2, steps); a row lacks what `end` holds
    end: Floats  # (2, steps)


def count_chain(demonstrations: Sequence[Sequence[int]]) -> TaskChain:
    paths, symbols = _as_steps(demonstrations)
    steps = len(symbols)
    # One more row and column stand for the outside: the row starts the task and the column ends it.
    counts = np.zeros((steps + 1, steps + 1))
    for path in paths:
        np.add.at(counts, ([steps, *path], [*path, steps]), 1)
    anywhere = _shares(counts.sum(axis=0))

    # Borrowing lets a pattern repeat more often than it was shown, and at other places.
    labels = np.append(symbols, -1)
    shown = _shares(counts + BORROWED * _shares((labels[:, None] == labels) @ counts))
    over_one = shown[:, :steps] @ shown[:steps]
    over_two = shown[:, :steps] @ over_one[:steps]
    # What may take a step's place may also follow it: people swap steps, and slip optional ones in.
    instead = _shares(counts.T) @ shown * (1 - np.eye(steps + 1))
    # Witten-Bell: the more different steps have followed this one, the likelier is yet another.
    novelty = OUT_OF_ORDER * np.count_nonzero(counts, axis=1, keepdims=True)
    doubt = novelty / (novelty + counts.sum(axis=1, keepdims=True))
    near = _shares(shown + MISSED * over_one + MISSED**2 * over_two + SWAPPED * instead)
    moves = (1 - doubt) * near + doubt * anywhere

    transitions = np.zeros((2, steps, 2, steps))
    transitions[:, :, 0] = (1 - STRAY) * moves[:steps, :steps]
    transitions[:, :, 1] = STRAY * np.eye(steps)
    first = _shares(moves[steps, :steps])
    return TaskChain(
        symbols,
        np.stack([first, np.zeros(steps)]),
        transitions,
        np.tile((1 - STRAY) * moves[:steps, steps], (2, 1)),
    )


def _shares(weights: Floats) -> Floats:
    return weights / weights.sum(axis=-1, keepdims=True)


def _as_steps(demonstrations: Sequence[Sequence[int]]) -> tuple[list[list[int]], Indices]:
    """Each demonstration as a path of steps, and the gesture of each step."""
    most: Counter[int] = Counter()
    for symbols in demonstrations:
        most |= Counter(symbols)
    repeats = max(n for n in range(1, MAX_STEPS + 1) if sum(min(n, m) for m in most.values()) <= MAX_STEPS)
    steps: dict[tuple[int, int], int] = {}
    paths = []
    for symbols in demonstrations:
        seen: Counter[int] = Counter()
        path = []
        for symbol in symbols:
            seen[symbol] += 1
            path.append(steps.setdefault((symbol, min(seen[symbol], repeats)), len(steps)))
        paths.append(path)
    return paths, np.array([symbol for symbol, _ in steps])
