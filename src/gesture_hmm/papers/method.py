"""What the papers' methods share: a model for each sensor taught, rejection, and the model file's state."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from statistics import median_low
from typing import ClassVar, Final, NamedTuple

import numpy as np

from gesture_hmm.classifier import State, Verdict
from gesture_hmm.model_checks import checked, checked_names
from gesture_hmm.papers.rejection import Rulers
from gesture_perception.errors import InputError
from gesture_perception.joints import JOINTS
from gesture_perception.recording import PHONE_COLUMNS, SENSORS, Floats, Lessons, Recording, Sensor, Track

Scorer = Callable[[Floats], tuple[int, Floats]]  # a signal's best gesture, and its cost under each

_OVERLONG: Final = 3  # times the usual length of a take
_PROBES: Final = {
    "skeleton": Track(np.array([0.0, 0.1]), np.multiply.outer([0, 1], np.ones((len(JOINTS), 3)))),
    "phone": Track(np.array([0.0, 0.1]), np.multiply.outer([0, 1], np.ones(len(PHONE_COLUMNS)))),
}


class _Part(NamedTuple):
    gestures: list[str]
    score: Scorer
    rulers: Rulers


class PaperMethod(ABC):
    """A subclass says how to prepare a track, how to learn from the signals, and how to score one."""

    # Neither paper fuses sensors: a clip is judged by the first of these that it has.
    SIGNALS: ClassVar[Mapping[Sensor, Callable[[Track], Floats]]]
    REACH: ClassVar[Mapping[Sensor, float]]  # see Rulers.measure; where false accepts and refusals balance

    @classmethod
    @abstractmethod
    def learn(cls, signals: list[list[Floats]], seed: int) -> State:
        """The parameters, from the takes of each gesture."""

    @classmethod
    @abstractmethod
    def scorer(cls, learnt: State) -> Scorer: ...

    @classmethod
    @abstractmethod
    def check(cls, learnt: State, gestures: int, width: int) -> None:
        """Raises ValueError unless `learn` could have given this, from signals of `width` features."""

    @classmethod
    def costs_under(cls, learnt: State, gesture: int, signals: list[Floats]) -> Floats:
        """Each signal's cost under one gesture. A subclass may spare the work for all the others."""
        score = cls.scorer(learnt)
        return np.array([score(signal)[1][gesture] for signal in signals])

    def __init__(self, state: State) -> None:
        self._state = state
        self._parts = {
            sensor: _Part(part["gestures"], self.scorer(part["learnt"]), Rulers(*part["rulers"]))
            for sensor in self.SIGNALS
            if (part := state.get(sensor))
        }
        self.sensors = tuple(sensor for sensor in SENSORS if sensor in self._parts)
        self.gestures = tuple(sorted({name for part in self._parts.values() for name in part.gestures}))

    @classmethod
    def fit(cls, lessons: Lessons, seed: int = 0, rejecting: bool = True) -> PaperMethod:
        """Without `rejecting`, training is quicker and, as in the papers, only `best` means anything."""
        for name, takes in lessons.takes.items():
            if not any(sensor in take.tracks for take in takes for sensor in cls.SIGNALS):
                where = f"{takes[0].name}: " if takes and takes[0].name else ""
                needed = " or ".join(cls.SIGNALS)
                raise InputError(f"{where}this method needs {needed} takes, and {name!r} has none.")
        state: State = {}
        for sensor in cls.SIGNALS:
            tracks = {
                name: found
                for name, takes in sorted(lessons.takes.items())
                if (found := [take.tracks[sensor] for take in takes if sensor in take.tracks])
            }
            if tracks:
                part = cls._fit_part(sensor, _without_overlong(list(tracks.values())), seed, rejecting)
                state[sensor] = {"gestures": list(tracks), **part}
        if not state:
            raise InputError("there are no takes to learn from.")
        return cls(state)

    @classmethod
    def _fit_part(cls, sensor: Sensor, takes: list[list[Track]], seed: int, rejecting: bool) -> State:
        prepare = cls.SIGNALS[sensor]
        learnt = cls.learn([[prepare(track) for track in tracks] for tracks in takes], seed)
        if not rejecting:
            return {"learnt": learnt, "rulers": np.array(Rulers.accepting(len(takes)))}
        rulers = Rulers.measure(
            takes,
            lambda gesture, tracks: cls.costs_under(learnt, gesture, [prepare(track) for track in tracks]),
            cls.REACH[sensor],
        )
        return {"learnt": learnt, "rulers": np.array(rulers)}

    def classify(self, clip: Recording) -> Verdict:
        for sensor, part in self._parts.items():
            if track := clip.tracks.get(sensor):
                best, costs = part.score(self.SIGNALS[sensor](track))
                return Verdict(part.gestures[best], *part.rulers.judge(track, best, costs))
        raise InputError(
            f"{clip.name}: holds {' and '.join(clip.sensors) or 'no'} data, "
            f"but the model was taught with {' and '.join(self.sensors)} data."
        )

    def to_state(self) -> State:
        return self._state

    @classmethod
    def from_state(cls, state: State) -> PaperMethod:
        """Tries each part once, so that a damaged file fails as it is loaded and not while driving."""
        probes = {sensor: prepare(_PROBES[sensor]) for sensor, prepare in cls.SIGNALS.items()}
        for sensor in filter(state.get, probes):
            part, gestures = state[sensor], len(checked_names(state[sensor]["gestures"]))
            own, limit, _, _ = checked(part["rulers"], (len(Rulers._fields), gestures))
            checked(limit - own, (gestures,), 1e-9)
            cls.check(part["learnt"], gestures, probes[sensor].shape[1])
        with np.errstate(divide="raise", over="raise", invalid="raise"):
            method = cls(state)
            costs = [part.score(probes[sensor])[1] for sensor, part in method._parts.items()]
        if not np.isfinite(np.concatenate(costs)).all():
            raise ValueError("the model gives no costs")
        return method


def _without_overlong(takes: list[list[Track]]) -> list[list[Track]]:
    """The papers trim nothing, so a take that was left running would teach mostly stillness."""
    overall = median_low(track.seconds for tracks in takes for track in tracks)
    usual = [max(overall, median_low(track.seconds for track in tracks)) for tracks in takes]
    return [
        [track for track in tracks if track.seconds <= _OVERLONG * seconds]
        for tracks, seconds in zip(takes, usual, strict=True)
    ]
