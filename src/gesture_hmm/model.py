"""A gesture model: the chains that spot gestures, and the classifier that judges them."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final

from gesture_hmm.classifier import State, Verdict
from gesture_hmm.methods import METHODS, classifier_class
from gesture_hmm.model_checks import checked_names, seed_of
from gesture_hmm.model_file import NewerModelError, read_state, write_state
from gesture_hmm.spotting.judge import Judge
from gesture_hmm.spotting.lookalikes import lookalikes_in
from gesture_hmm.spotting.repertoire import Repertoire
from gesture_perception.errors import InputError
from gesture_perception.files.units import lacks_gravity
from gesture_perception.recording import SENSORS, Lessons, Recording, Sensor

BUILTIN: Final = {name: Path(__file__).with_name(f"{name}.model") for name in ("builtin", "builtin-left")}
_KIND: Final = "gesture"
_MOST_REFINEMENTS: Final = 50  # of a paper's method, each of which adds a classifier
_CHAINS_A_GESTURE: Final = 10
_CHAINS_FOR_A_PAPER: Final = 4  # their models are meant to be a few kilobytes


@dataclass(frozen=True, eq=False)
class Model:
    judge: Judge
    repertoires: dict[Sensor, Repertoire]
    with_gravity: bool = True  # in the phone's takes

    @classmethod
    def fit(cls, lessons: Lessons, method: str = "default", seed: int = 0) -> Model:
        return cls(Judge(method, seed), {}).refined(lessons)

    def refined(self, lessons: Lessons) -> Model:
        """This model with more takes, which may bring new gestures and sensors. It stays as it is."""
        lessons = lessons.without_copies()  # which would make a gesture seem steadier than it is
        takes = [take for takes in lessons.takes.values() for take in takes]
        if self.repertoires and not takes and not lessons.idle:
            return self
        phones = [take for take in takes if "phone" in take.tracks]
        with_gravity = self.with_gravity
        if phones and "phone" in self.repertoires:
            self._check_gravity(phones[0])  # a folder's takes agree among themselves
        elif phones:
            with_gravity = not lacks_gravity(phones[0].tracks["phone"])

        judge = self.judge.refined(lessons)
        chains = _CHAINS_A_GESTURE if self.method == "default" else _CHAINS_FOR_A_PAPER
        known = [self.repertoires.get(s, Repertoire(s)) for s in SENSORS if s in judge.sensors]
        repertoires = [repertoire.refined(lessons, chains) for repertoire in known]
        model = Model(judge, {each.sensor: each for each in repertoires if each.gestures}, with_gravity)
        for gesture, given in lessons.takes.items():
            if given and gesture not in model.gestures:
                raise InputError(
                    f"{given[0].name}: no take of {gesture!r} shows a quarter of a second of motion that the "
                    f"method {self.method} can follow."
                )
        if not model.repertoires:
            raise InputError("there are no takes to learn from.")
        return replace(model, judge=judge.warned_of(lookalikes_in(lessons.idle, model)))

    @property
    def method(self) -> str:
        return self.judge.method

    @property
    def sensors(self) -> tuple[Sensor, ...]:
        return tuple(sensor for sensor in SENSORS if sensor in self.repertoires)

    @property
    def gestures(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for s in self.sensors for name in self.repertoires[s].gestures))

    @property
    def vocabulary(self) -> dict[str, tuple[Sensor, ...]]:
        """Each gesture, with the sensors that it was taught on."""
        return {n: tuple(s for s in self.sensors if n in self.repertoires[s].gestures) for n in self.gestures}

    def check_knows_any(self, sensors: Collection[Sensor], file: str) -> None:
        if not set(sensors) & set(self.sensors):
            raise InputError(
                f"{file}: has no {' or '.join(self.sensors)} data, which the model was taught with."
            )

    def check_sensors(self, recording: Recording) -> None:
        """Raises InputError unless the recording is of a kind that was taught."""
        self.check_knows_any(recording.sensors, recording.name)
        if "phone" in recording.sensors and "phone" in self.sensors:
            self._check_gravity(recording)

    def classify(self, clip: Recording) -> Verdict:
        self.check_sensors(clip)
        return self.judge.classify(clip)

    def prepare(self) -> None:
        """Do now what the first samples and the first gesture would wait for."""
        self.prepare_chains()
        self.judge.prepare()

    def prepare_chains(self) -> None:
        for repertoire in self.repertoires.values():
            repertoire.bank(repertoire.view)

    def save(self, path: str | Path) -> None:
        state = {
            "method": self.method,
            "seed": self.judge.seed,
            "classifiers": [classifier.to_state() for classifier in self.judge.classifiers],
            "repertoires": {sensor: each.to_state() for sensor, each in self.repertoires.items()},
            "with_gravity": self.with_gravity,
        }
        try:
            _from_state(state)  # or it would take an old model's place, and never load
        except ValueError as error:
            raise InputError(f"{path}: the model is past the limits of a model file: {error}.") from error
        write_state(Path(path), _KIND, state)

    def _check_gravity(self, recording: Recording) -> None:
        if lacks_gravity(recording.tracks["phone"]) == self.with_gravity:
            has, taught = ("without", "with") if self.with_gravity else ("with", "without")
            raise InputError(
                f"{recording.name}: has acceleration {has} gravity, but the model was taught {taught} it."
            )


def load_model(name_or_path: str | Path) -> Model:
    """A model file, or one that ships if the name is `builtin` or `builtin-left`."""
    return read_state(BUILTIN.get(str(name_or_path), Path(name_or_path)), _KIND, _from_state)


def _from_state(state: State) -> Model:
    if state["method"] not in METHODS:
        raise NewerModelError(f"the method {state['method'][:40]!a}")
    if len(state["classifiers"]) > (1 if state["method"] == "default" else _MOST_REFINEMENTS):
        raise ValueError(f"it was refined over {_MOST_REFINEMENTS} times")
    classifiers = tuple(map(classifier_class(state["method"]).from_state, state["classifiers"]))
    judge = Judge(state["method"], seed_of(state), classifiers)
    repertoires = {s: Repertoire.from_state(s, each) for s, each in state["repertoires"].items()}
    model = Model(judge, repertoires, bool(state["with_gravity"]))
    checked_names([*{name for classifier in classifiers for name in classifier.gestures}])
    if not repertoires or not set(repertoires) <= judge.sensors or not all(map(judge.knows, model.gestures)):
        raise ValueError("the chains and the classifier do not fit together")
    return model
