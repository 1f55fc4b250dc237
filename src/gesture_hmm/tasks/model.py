"""A discrete HMM for each task, beside one for "none of these"."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

import numpy as np

from gesture_hmm.classifier import State
from gesture_hmm.hmm.kernel import Chains, log
from gesture_hmm.tasks.chain import MAX_STEPS, MISREAD, count_chain
from gesture_perception.errors import InputError
from gesture_perception.files.text import is_plain
from gesture_perception.recording import Floats

MAX_TASKS: Final = 100
MAX_ROWS: Final = 20_000  # of a table
MAX_TAUGHT_GESTURES: Final = 500_000  # in all rows together
NONE_PRIOR: Final = 0.5
NONE_ENDS: Final = 0.4  # after a gesture that belongs to no task, the chance that something new begins
UNFINISHED: Final = 0.5  # how much less a task counts if it would have to go on
NAMED_ABOVE: Final = 0.75  # the share at which a task is named; naming one may start its tool
FEWEST_SYMBOLS: Final = 10  # people make more gestures than a small table names


class Demonstration(NamedTuple):
    task: str
    gestures: Sequence[str]


class Belief(NamedTuple):
    shares: dict[str, float]  # with `none`, they sum to 1
    none: float
    task: str | None
    next_gesture: str | None  # None without a task, and when the task has most likely ended

    @property
    def best(self) -> str:
        return max(self.shares, key=self.shares.__getitem__)


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """What names are matched by."""
    return as_word(unicodedata.normalize("NFKC", name).casefold().rstrip("."))


def as_word(name: str) -> str:
    """A table cannot hold a separator within a gesture's name, so `_` stands for one."""
    return "_".join(name.replace(",", " ").replace(";", " ").split())


class TaskModel:
    """Weights passed to and from the methods are logarithms, shaped (states, tasks and then "none")."""

    def __init__(self, demonstrations: Iterable[Demonstration]) -> None:
        self.demonstrations = list(demonstrations)
        _check_limits(self.demonstrations)
        self.tasks = _first_spellings(shown.task for shown in self.demonstrations)
        self.gestures = _first_spellings(name for shown in self.demonstrations for name in shown.gestures)
        self._symbol_of = {name_key(name): symbol for symbol, name in enumerate(self.gestures)}
        self._unknown = len(self.gestures)
        sequences: dict[str, list[list[int]]] = {name_key(task): [] for task in self.tasks}
        for task, gestures in self.demonstrations:
            sequences[name_key(task)].append([self._symbol_of[name_key(name)] for name in gestures])
        for task, shown in zip(self.tasks, sequences.values(), strict=True):
            if len(set().union(*shown)) > MAX_STEPS:
                raise InputError(f"the task {task!r} has over {MAX_STEPS} different gestures, the limit")
        self._build(list(sequences.values()))

    def _build(self, sequences: list[list[list[int]]]) -> None:
        counted = [count_chain(shown) for shown in sequences]
        count, steps = len(counted) + 1, max(len(chain.symbols) for chain in counted)
        start, end = np.zeros((2, count, 2, steps))
        transitions = np.zeros((count, 2, steps, 2, steps))
        symbols = np.full((count, 2, steps), -1)  # -1: a state that emits the background alone
        for index, chain in enumerate(counted):
            used = slice(len(chain.symbols))
            start[index, :, used] = chain.start * (1 - NONE_PRIOR) / len(counted)
            transitions[index, :, used, :, used] = chain.transitions
            end[index, :, used] = chain.end
            symbols[index, 0, used] = chain.symbols
        start[-1, 0, 0], transitions[-1, 0, 0, 0, 0], end[-1, 0, 0] = NONE_PRIOR, 1 - NONE_ENDS, NONE_ENDS

        self._chains = Chains(start.reshape(count, -1), transitions.reshape(count, 2 * steps, 2 * steps))
        self._end = end.reshape(count, -1).T
        self._symbols = symbols.reshape(count, -1).T
        self._chance = 1 / max(self._unknown + 1, FEWEST_SYMBOLS)
        self.opening: Floats = log(self._chains.start.T)

    def classify(self, gestures: Sequence[str]) -> Belief:
        """The belief for one task, whole or begun."""
        weights = None
        for gesture in gestures:
            weights = self.seeing(self.opening if weights is None else self.going_on(weights), gesture, 1.0)
        return self.belief(weights)

    def going_on(self, weights: Floats) -> Floats:
        return self._chains.advance_densely(weights)

    def ended(self, weights: Floats) -> float:
        """The probability that the last gesture ended a task."""
        return float((np.exp(weights) * self._end).sum())

    def seeing(self, expected: Floats, gesture: str, confidence: float) -> Floats:
        """Normalised weights after a gesture. To the extent that stage 1 is unsure, it could be any."""
        trust = confidence * (1 - MISREAD) * (self._symbols >= 0)
        matches = self._symbols == self._symbol_of.get(name_key(gesture), self._unknown)
        weights = expected + np.log(trust * matches + (1 - trust) * self._chance)
        weights -= weights.max()
        return weights - np.log(np.exp(weights).sum())

    def belief(self, weights: Floats | None) -> Belief:
        """None stands for no gesture yet."""
        if weights is None:
            return Belief(dict.fromkeys(self.tasks, 0.0), 1.0, None, None)
        totals = (np.exp(weights) * (self._end + UNFINISHED * (1 - self._end))).sum(axis=0)
        *shares, none = (totals / totals.sum()).tolist()
        best = int(np.argmax(shares))
        named = shares[best] >= NAMED_ABOVE
        return Belief(
            dict(zip(self.tasks, shares, strict=True)),
            none,
            self.tasks[best] if named else None,
            self._next_gesture(np.exp(weights[:, best]), best) if named else None,
        )

    def _next_gesture(self, states: Floats, task: int) -> str | None:
        following = states @ self._chains.transitions[task]
        steps = self._symbols[:, task] >= 0
        chances = np.bincount(self._symbols[steps, task], following[steps])
        return self.gestures[chances.argmax()] if chances.max() > states @ self._end[:, task] else None

    def to_state(self) -> State:
        """The demonstrations themselves: counting takes milliseconds, and more can then be added."""
        return {"demonstrations": [[task, list(gestures)] for task, gestures in self.demonstrations]}

    @staticmethod
    def demonstrations_in(state: State) -> list[Demonstration]:
        return [Demonstration(*row) for row in state["demonstrations"]]


def _first_spellings(names: Iterable[str]) -> tuple[str, ...]:
    """The distinct names in an order that does not depend on the order of the rows."""
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(name_key(name), name)
    return tuple(spellings[key] for key in sorted(spellings))


def _check_limits(demonstrations: list[Demonstration]) -> None:
    if not demonstrations:
        raise InputError("there are no tasks to learn")
    if not all(task.strip() and gestures and all(gestures) for task, gestures in demonstrations):
        raise InputError("a demonstration needs a named task and at least one gesture, each with a name")
    if len(demonstrations) > MAX_ROWS:
        raise InputError(f"there are over {MAX_ROWS:,} demonstrations, the limit")
    names = {name for task, gestures in demonstrations for name in (task, *gestures)}
    if odd := sorted(name for name in names if not is_plain(name)):
        raise InputError(f"the name {odd[0][:40]!a} holds a control character")
    if len({name_key(task) for task, _ in demonstrations}) > MAX_TASKS:
        raise InputError(f"there are over {MAX_TASKS} tasks, the limit")
    if sum(len(gestures) for _, gestures in demonstrations) > MAX_TAUGHT_GESTURES:
        raise InputError(f"the demonstrations hold over {MAX_TAUGHT_GESTURES:,} gestures, the limit")
