"""What to tell a teacher: which takes are odd, which gestures are too alike, and when there are enough.

Each take is judged by the default classifier as it would be without that take.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from gesture_hmm.default import DefaultClassifier
from gesture_perception.recording import Lessons

ENOUGH_TAKES: Final = 3
FOLDS: Final = 3


@dataclass(frozen=True)
class Advice:
    counts: dict[str, int]  # of takes
    unlike: dict[str, list[int]]  # indexes of the takes that do not fit their fellows
    alike: list[tuple[str, str]]

    @property
    def enough(self) -> set[str]:
        return {
            gesture for gesture in self.counts if not self._missing(gesture) and not self._rivals(gesture)
        }

    def in_words(self, gesture: str) -> str:
        sentences = []
        if odd := [str(index + 1) for index in self.unlike.get(gesture, [])]:
            subject = f"Take {odd[0]} looks" if len(odd) == 1 else f"Takes {', '.join(odd)} look"
            sentences.append(f"{subject} unlike the others.")
        if rivals := self._rivals(gesture):
            sentences.append(f"Too alike: {gesture} and {', '.join(rivals)}. Change one of them.")
        if missing := self._missing(gesture):
            sentences.append(f"Give {missing} more take{'s' * (missing > 1)}.")
        elif not rivals:
            sentences.append("Enough takes.")
        return " ".join(sentences)

    def _missing(self, gesture: str) -> int:
        return max(0, ENOUGH_TAKES - self.counts[gesture] + len(self.unlike.get(gesture, [])))

    def _rivals(self, gesture: str) -> list[str]:
        return [other for pair in self.alike if gesture in pair for other in pair if other != gesture]


def coach(lessons: Lessons) -> Advice:
    counts = {gesture: len(takes) for gesture, takes in lessons.takes.items()}
    unlike: dict[str, list[int]] = {}
    confusions: Counter[tuple[str, str]] = Counter()
    for gesture, index, misfits in _held_out(lessons):
        own = misfits.pop(gesture, float("inf"))
        if own == float("inf"):
            continue
        if own > 1:
            unlike.setdefault(gesture, []).append(index)
        elif misfits and misfits[rival := min(misfits, key=misfits.__getitem__)] < own:
            confusions[min(gesture, rival), max(gesture, rival)] += 1
    alike = [pair for pair, count in confusions.items() if count >= 0.2 * (counts[pair[0]] + counts[pair[1]])]
    return Advice(counts, {gesture: sorted(indexes) for gesture, indexes in unlike.items()}, sorted(alike))


def _held_out(lessons: Lessons) -> Iterator[tuple[str, int, dict[str, float]]]:
    for fold in range(FOLDS):
        held = {
            g: range(fold, len(takes), FOLDS) if len(takes) > 1 else range(0)
            for g, takes in lessons.takes.items()
        }
        if not any(held.values()):
            continue
        kept = {g: [t for i, t in enumerate(takes) if i not in held[g]] for g, takes in lessons.takes.items()}
        judge = DefaultClassifier.fit(Lessons(kept))
        for gesture, indexes in held.items():
            for index in indexes:
                take = lessons.takes[gesture][index]
                if set(take.sensors) & set(judge.sensors):
                    yield (
                        gesture,
                        index,
                        dict(zip(judge.gestures, judge.assess(take).misfits.tolist(), strict=True)),
                    )
