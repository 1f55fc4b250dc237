"""What to tell a teacher: which takes are odd, which gestures are too alike, and when there are enough.

Each take is judged by the default classifier as it would be without that take. Two gestures are too alike
if a classifier of either alone accepts most takes of the other.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Final

from gesture_hmm.default import DefaultClassifier
from gesture_hmm.model import Model
from gesture_perception.recording import Lessons, Recording

ENOUGH_TAKES: Final = 3
_FOLDS: Final = 3
_NEAR_MISFIT: Final = 2.0  # twice the limit of acceptance; gestures further apart are not compared
_ALIKE_TAKES: Final = 5


@dataclass(frozen=True)
class Advice:
    counts: dict[str, int]  # of takes, copies aside
    unlike: dict[str, list[int]]  # indexes of the takes that do not fit their fellows
    alike: list[tuple[str, str]]
    resembles: dict[str, str]  # a gesture that was known before these lessons

    @property
    def enough(self) -> set[str]:
        return {gesture for gesture in self.counts if not (self._missing(gesture) or self._rivals(gesture))}

    def in_words(self, gesture: str) -> str:
        sentences = []
        if odd := [str(index + 1) for index in self.unlike.get(gesture, [])]:
            subject = f"Take {odd[0]} looks" if len(odd) == 1 else f"Takes {', '.join(odd)} look"
            sentences.append(f"{subject} unlike the others.")
        if rivals := self._rivals(gesture):
            sentences.append(f"Too alike: {gesture} and {', '.join(rivals)}. Change one of them.")
        if gesture in self.resembles:
            sentences.append(f"It may be mixed up with the known gesture {self.resembles[gesture]}.")
        if missing := self._missing(gesture):
            sentences.append(f"Give {missing} more take{'s' * (missing > 1)}.")
        elif not rivals:
            sentences.append("The rest are enough." if odd else "Enough takes.")
        return " ".join(sentences)

    def _missing(self, gesture: str) -> int:
        good = max(1, self.counts[gesture] - len(self.unlike.get(gesture, [])))  # one of them is the model
        return max(0, ENOUGH_TAKES - good)

    def _rivals(self, gesture: str) -> list[str]:
        return [other for pair in self.alike if gesture in pair for other in pair if other != gesture]


def coach(lessons: Lessons, known: Model | None = None) -> Advice:
    """`known` is the model that the lessons refine, if any."""
    given, lessons = lessons.takes, lessons.without_copies()  # a copy would vouch for its original
    counts = {gesture: len(takes) for gesture, takes in lessons.takes.items()}
    unlike: dict[str, list[int]] = {}
    neighbours: set[tuple[str, str]] = set()
    for gesture, take, misfits in _held_out(lessons):
        if 1 < misfits.pop(gesture) < math.inf:  # infinite if no fellow has its sensor
            place = [each.fingerprint for each in given[gesture]].index(take.fingerprint)
            unlike[gesture] = sorted([*unlike.get(gesture, []), place])
        if misfits and misfits[rival := min(misfits, key=misfits.__getitem__)] < _NEAR_MISFIT:
            neighbours.add((min(gesture, rival), max(gesture, rival)))

    @cache
    def alone(gesture: str) -> DefaultClassifier:
        return DefaultClassifier.fit(Lessons({gesture: lessons.takes[gesture][:_ALIKE_TAKES]}))

    def passes_for(gesture: str, other: str) -> bool:
        return _taken_for(lessons.takes[gesture][:_ALIKE_TAKES], alone(other)) is not None

    # Both ways, or one take under the wrong name would make two gestures look alike.
    alike = [(one, other) for one, other in neighbours if passes_for(one, other) and passes_for(other, one)]
    for gesture in chain(*alike):  # its twin draws good takes away from it
        unlike.pop(gesture, None)
    taken_for = (
        {gesture: _taken_for(takes, known) for gesture, takes in lessons.takes.items()} if known else {}
    )
    resembles = {gesture: other for gesture, other in taken_for.items() if other and other != gesture}
    return Advice(counts, unlike, sorted(alike), resembles)


def _held_out(lessons: Lessons) -> Iterator[tuple[str, Recording, dict[str, float]]]:
    """A gesture, one of its takes, and that take's misfit to each gesture."""
    for fold in range(_FOLDS):
        held = {name: range(fold, len(takes), _FOLDS) for name, takes in lessons.takes.items() if takes[1:]}
        if not any(held.values()):
            continue
        kept = {
            name: [take for index, take in enumerate(takes) if index not in held.get(name, ())]
            for name, takes in lessons.takes.items()
        }
        judge = DefaultClassifier.fit(Lessons(kept))
        for gesture, indexes in held.items():
            for index in indexes:
                if _can_judge(judge, take := lessons.takes[gesture][index]):
                    misfits = judge.assess(take).misfits.tolist()
                    yield gesture, take, dict(zip(judge.gestures, misfits, strict=True))


def _taken_for(takes: list[Recording], known: DefaultClassifier | Model) -> str | None:
    """The gesture that most of the takes pass for."""
    verdicts = (known.classify(take) for take in takes if _can_judge(known, take))
    votes = Counter(verdict.best for verdict in verdicts if verdict.accepted)
    return next((gesture for gesture, count in votes.items() if 2 * count > len(takes)), None)


def _can_judge(classifier: DefaultClassifier | Model, take: Recording) -> bool:
    return any(sensor in take.tracks for sensor in classifier.sensors)
