"""A gesture model: the chains that spot gestures, and the classifier that judges them."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Final

from gesture_hmm.classifier import Classifier, State, Verdict
from gesture_hmm.default import DefaultClassifier
from gesture_hmm.methods import classifier_class
from gesture_hmm.model_file import read_state, write_state
from gesture_hmm.spotting.repertoire import Repertoire
from gesture_perception.errors import InputError
from gesture_perception.recording import SENSORS, Lessons, Recording, Sensor

BUILTIN: Final = {name: Path(__file__).with_name(f"{name}.model") for name in ("builtin", "builtin-left")}
_KIND: Final = "gesture"


@dataclass(frozen=True, eq=False)
class Model:
    method: str
    classifier: Classifier
    repertoires: dict[Sensor, Repertoire]

    @classmethod
    def fit(cls, lessons: Lessons, method: str = "default", seed: int = 0) -> Model:
        return cls(method, classifier_class(method).fit(lessons, seed), _refined({}, lessons))

    def refined(self, lessons: Lessons) -> Model:
        """This model with more takes, which may bring new gestures and sensors."""
        if not isinstance(self.classifier, DefaultClassifier):
            raise InputError(f"a model of the method {self.method} cannot be refined; train it anew.")
        return Model(self.method, self.classifier.refined(lessons), _refined(self.repertoires, lessons))

    @property
    def sensors(self) -> tuple[Sensor, ...]:
        return tuple(sensor for sensor in SENSORS if sensor in self.repertoires)

    @property
    def vocabulary(self) -> dict[str, tuple[Sensor, ...]]:
        """Each gesture, with the sensors that it was taught on."""
        names = dict.fromkeys(name for sensor in self.sensors for name in self.repertoires[sensor].gestures)
        return {n: tuple(s for s in self.sensors if n in self.repertoires[s].gestures) for n in names}

    @property
    def gestures(self) -> tuple[str, ...]:
        return tuple(self.vocabulary)

    def check_sensors(self, recording: Recording) -> None:
        if not set(recording.sensors) & set(self.sensors):
            taught = " or ".join(self.sensors)
            raise InputError(f"{recording.name}: has no {taught} data, which the model was taught with.")

    def classify(self, clip: Recording) -> Verdict:
        self.check_sensors(clip)
        return self.classifier.classify(clip)

    def save(self, path: Path) -> None:
        repertoires = {sensor: repertoire.to_state() for sensor, repertoire in self.repertoires.items()}
        state = {"method": self.method, "classifier": self.classifier.to_state(), "repertoires": repertoires}
        write_state(Path(path), _KIND, state)


def load_model(name_or_path: str | Path) -> Model:
    """A model file, or one that ships: `builtin`, or `builtin-left` for the left hand."""
    return read_state(BUILTIN.get(str(name_or_path), Path(name_or_path)), _KIND, _from_state)


def _from_state(state: State) -> Model:
    repertoires = {
        s: Repertoire.from_state(state["repertoires"][s]) for s in SENSORS if s in state["repertoires"]
    }
    return Model(
        state["method"], classifier_class(state["method"]).from_state(state["classifier"]), repertoires
    )


def _refined(known: dict[Sensor, Repertoire], lessons: Lessons) -> dict[Sensor, Repertoire]:
    refined = {sensor: known.get(sensor, Repertoire()).refined(sensor, lessons) for sensor in SENSORS}
    return {sensor: repertoire for sensor, repertoire in refined.items() if repertoire.gestures}
