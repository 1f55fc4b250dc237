"""Which takes teach and which are tested. No take is ever on both sides."""

from __future__ import annotations

import random
from collections.abc import Iterator
from statistics import median_low
from typing import Final, NamedTuple

from gesture_hmm.evaluation.corpus import Corpus

PARTITIONS: Final = 10
CURVE_SIZES: Final = (1, 2, 3, 6, 9, 12, 15, 18, 21)  # the second paper's steps of three, and below


class Split(NamedTuple):
    train: list[int]
    test: list[int]


def within_people(corpus: Corpus, seed: int, folds: int = PARTITIONS) -> Iterator[Split]:
    """Cross-validation on each person's own takes. A gesture's only take always teaches."""
    for groups in _shuffled_groups(corpus, seed):
        for fold in range(folds):
            test = {number for group in groups if len(group) > 1 for number in group[fold::folds]}
            if test:
                yield Split(
                    [number for group in groups for number in group if number not in test], sorted(test)
                )


def across_people(corpus: Corpus, folds: int = PARTITIONS) -> Iterator[Split]:
    """Each person in turn (or each tenth of them) is tested on a model of the others."""
    people = corpus.people
    for fold in range(min(folds, len(people))):
        tested = set(people[fold::folds])
        train = [number for number, take in enumerate(corpus.takes) if take.person not in tested]
        taught = {corpus.takes[number].gesture for number in train}
        test = [n for n, take in enumerate(corpus.takes) if take.person in tested and take.gesture in taught]
        if test:
            yield Split(train, test)


def curve_sizes(corpus: Corpus) -> list[int]:
    """As far as the usual gesture still has a take to test."""
    counts = [len(group) for person in corpus.people for group in corpus.groups(person).values()]
    most = min(median_low(counts) - 1, CURVE_SIZES[-1])
    return sorted({size for size in (*CURVE_SIZES, most) if 0 < size <= most})


def with_takes(corpus: Corpus, size: int, seed: int) -> Iterator[Split]:
    """The second paper's protocol: of a gesture's ten partitions, a random few teach and the rest are tested.

    Each partition leads one turn. A gesture with too few takes teaches with all but one.
    """
    for groups in _shuffled_groups(corpus, seed):
        for turn in range(min(PARTITIONS, max(map(len, groups)))):
            split, rng = Split([], []), random.Random(seed * PARTITIONS + turn)
            for group in groups:
                partitions = [group[first::PARTITIONS] for first in range(min(PARTITIONS, len(group)))]
                leading = partitions.pop(turn % len(partitions))
                rng.shuffle(partitions)
                ordered = leading + [number for partition in partitions for number in partition]
                count = max(1, min(size, len(group) - 1))
                split.train.extend(ordered[:count])
                split.test.extend(ordered[count:])
            if split.test:
                yield split


def _shuffled_groups(corpus: Corpus, seed: int) -> Iterator[list[list[int]]]:
    rng = random.Random(seed)
    for person in corpus.people:
        yield [rng.sample(group, len(group)) for group in corpus.groups(person).values()]
