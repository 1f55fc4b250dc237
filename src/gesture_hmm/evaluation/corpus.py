"""Everyone's takes in one numbered list, so that a split is two sets of numbers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from gesture_perception.recording import Lessons, Recording


class Take(NamedTuple):
    person: str
    gesture: str
    recording: Recording


@dataclass(frozen=True, eq=False)
class Corpus:
    takes: list[Take]
    idle: Mapping[str, list[Recording]]  # by person
    copies: list[tuple[str, str]]  # files left out, each with the take that it repeats

    @classmethod
    def of(cls, people: Mapping[str, Lessons]) -> Corpus:
        """Leaves out copies, through which a test take would get into training."""
        takes, copies = [], []
        originals: dict[bytes, Recording] = {}
        for person, lessons in people.items():
            for gesture, recordings in lessons.takes.items():
                for recording in recordings:
                    if original := originals.get(mark := recording.fingerprint):
                        copies.append((recording.name, original.name))
                    else:
                        originals[mark] = recording
                        takes.append(Take(person, gesture, recording))
        return cls(takes, {person: lessons.idle for person, lessons in people.items()}, copies)

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(take.person for take in self.takes))

    @property
    def gestures(self) -> list[str]:
        return sorted({take.gesture for take in self.takes})

    def groups(self, person: str) -> dict[str, list[int]]:
        """The numbers of one person's takes, by gesture."""
        groups: dict[str, list[int]] = {}
        for number, take in enumerate(self.takes):
            if take.person == person:
                groups.setdefault(take.gesture, []).append(number)
        return groups

    def lessons(self, numbers: Iterable[int]) -> Lessons:
        """Those takes, with the idle motion of the people who made them and of nobody else."""
        chosen = [self.takes[number] for number in numbers]
        takes: dict[str, list[Recording]] = {}
        for take in chosen:
            takes.setdefault(take.gesture, []).append(take.recording)
        people = dict.fromkeys(take.person for take in chosen)
        return Lessons(takes, [recording for person in people for recording in self.idle[person]])
