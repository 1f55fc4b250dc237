"""What to record again: takes that look wrong, and gestures that are too alike."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from gesture_hmm.coaching import Advice, coach
from gesture_hmm.evaluation.corpus import Corpus
from gesture_hmm.evaluation.figures import Figures, accuracy
from gesture_hmm.evaluation.trials import Answer

ALIKE_SHARE: Final = 0.2  # of two gestures' takes are named as the other


@dataclass(frozen=True)
class Coaching:
    """The advice that this person would get while teaching."""

    person: str

    def __call__(self, corpus: Corpus) -> Advice:
        return coach(corpus.lessons(n for group in corpus.groups(self.person).values() for n in group))


class Suspect(NamedTuple):
    take: int
    taken_for: str | None  # by the most accurate method; None if it is only unlike its fellows
    missed_by: int  # how many methods named it wrongly


class Alike(NamedTuple):
    gestures: tuple[str, str]
    people: list[str]


class Findings(NamedTuple):
    suspects: list[Suspect]  # the plainest first
    alike: list[Alike]

    def figures(self, corpus: Corpus) -> Figures:
        suspects = []
        for number, taken_for, missed_by in self.suspects:
            person, gesture, recording = corpus.takes[number]
            where = {"file": recording.name, "person": person, "gesture": gesture}
            suspects.append({**where, "taken_for": taken_for, "missed_by": missed_by})
        alike = [{"gestures": list(gestures), "people": people} for gestures, people in self.alike]
        return {"suspect_takes": suspects, "alike_gestures": alike}


def find(corpus: Corpus, advice: dict[str, Advice], by_method: Sequence[Sequence[Answer]]) -> Findings:
    def errors(answers: Sequence[Answer]) -> dict[int, str]:
        return {take: best for take, best, _ in answers if best and best != corpus.takes[take].gesture}

    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    odd: set[int] = set()
    for person, own in advice.items():
        groups = corpus.groups(person)
        odd.update(groups[gesture][index] for gesture, indexes in own.unlike.items() for index in indexes)
        for pair in own.alike:
            alike[pair].append(person)

    taken_for = errors(max(by_method, key=lambda answers: accuracy(corpus, answers)))
    for person, pair in _confused_both_ways(corpus, taken_for):
        if person not in alike[pair]:
            alike[pair].append(person)
    for number, named in taken_for.items():
        person, gesture, _ = corpus.takes[number]
        pair = min(gesture, named), max(gesture, named)
        if person not in alike.get(pair, []):  # else the pair is at fault
            odd.add(number)
    missed_by = Counter(take for answers in by_method for take in errors(answers))
    suspects = [Suspect(take, taken_for.get(take), missed_by[take]) for take in sorted(odd)]
    return Findings(
        sorted(suspects, key=lambda suspect: (suspect.taken_for is None, -suspect.missed_by)),
        sorted((Alike(*entry) for entry in alike.items()), key=lambda entry: -len(entry.people)),
    )


def _confused_both_ways(corpus: Corpus, taken_for: dict[int, str]) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each person and pair. Confusion one way only may be a misfiled take."""
    made = Counter((person, gesture) for person, gesture, _ in corpus.takes)
    errors = Counter(
        (corpus.takes[n].person, corpus.takes[n].gesture, named) for n, named in taken_for.items()
    )
    for (person, one, other), forth in errors.items():
        back = errors[person, other, one]
        if one < other and back and forth + back >= ALIKE_SHARE * (made[person, one] + made[person, other]):
            yield person, (one, other)
