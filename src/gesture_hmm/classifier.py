"""The interface that every stage-1 method has."""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol

from gesture_perception.recording import Lessons, Recording, Sensor

State = dict[str, Any]  # nested dicts and lists of JSON values and NumPy arrays: what a model file holds


class Verdict(NamedTuple):
    best: str
    accepted: bool  # False if the clip fits even the best gesture badly
    confidence: float  # 0 to 1


class Classifier(Protocol):
    @property
    def gestures(self) -> tuple[str, ...]: ...

    @property
    def sensors(self) -> tuple[Sensor, ...]: ...

    @classmethod
    def fit(cls, lessons: Lessons, seed: int = 0) -> Classifier: ...

    def classify(self, clip: Recording) -> Verdict:
        """Raises InputError if the clip has no sensor that was taught."""
        ...

    def to_state(self) -> State: ...

    @classmethod
    def from_state(cls, state: State) -> Classifier: ...
