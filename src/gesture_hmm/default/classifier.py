"""The default classifier: an expert for each sensor, and how their opinions become one verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from gesture_hmm.classifier import State, Verdict
from gesture_hmm.default.expert import Expert
from gesture_hmm.default.judge import IDLE
from gesture_hmm.default.signals import distinct
from gesture_hmm.default.traces import trace_of
from gesture_hmm.model_checks import checked_names, seed_of
from gesture_perception.errors import InputError
from gesture_perception.recording import SENSORS, Floats, Lessons, Recording, Sensor

_SHARPNESS: Final = 16.0  # log odds for each unit of score
_HOPELESS: Final = 1.7  # the misfit that halves the confidence
_SKELETON_SAY: Final = 0.7  # in a fused verdict: it sees the whole body, and the phone one hand
_IDLE_WINDOWS: Final = 120
_IDLE_WINDOW_S: Final = (1.0, 3.5)
_STORED: Final[DTypeLike] = np.float16
_LARGEST: Final = 60_000  # half-precision numbers end soon after


class Assessment(NamedTuple):
    """One value for each of the classifier's `gestures`."""

    shares: Floats  # the chance of each, if the clip is a gesture at all
    misfits: Floats  # 0 is a perfect fit, 1 the limit of acceptance; inf if not taught on the clip's sensors


@dataclass(frozen=True, eq=False)
class DefaultClassifier:
    gestures: tuple[str, ...]
    _fused: tuple[bool, ...]  # whether a gesture has a take with both sensors
    _experts: dict[Sensor, Expert]
    _seed: int

    @property
    def sensors(self) -> tuple[Sensor, ...]:
        return tuple(sensor for sensor in SENSORS if sensor in self._experts)

    @classmethod
    def fit(cls, lessons: Lessons, seed: int = 0) -> DefaultClassifier:
        if not any(lessons.takes.values()):
            raise InputError("there are no takes to learn from.")
        return cls((), (), {}, seed).refined(lessons)

    def refined(self, lessons: Lessons, lookalikes: Sequence[Recording] = ()) -> DefaultClassifier:
        """A classifier of this one's takes and the given ones. `lookalikes` are clips that are no gesture."""
        fused = dict(zip(self.gestures, self._fused, strict=True))
        added: dict[Sensor, list[tuple[Floats, int]]] = {sensor: [] for sensor in SENSORS}
        for gesture, takes in lessons.takes.items():
            for take in takes:
                if not (traces := _traces(take, SENSORS)):
                    raise InputError(f"{take.name}: shows neither both arms nor a phone's acceleration.")
                fused[gesture] = fused.get(gesture, False) or len(traces) > 1
                for sensor, trace in traces.items():
                    added[sensor].append((trace, list(fused).index(gesture)))

        experts = dict(self._experts)
        for sensor, examples in added.items():
            if examples or sensor in experts:
                examples += [(trace, IDLE) for trace in _idle_traces(lessons.idle, sensor, self._seed)]
                examples += [(t, IDLE) for clip in lookalikes for t in _traces(clip, (sensor,)).values()]
            if examples:
                experts[sensor] = self._expert_with(sensor, examples)
        return DefaultClassifier(tuple(fused), tuple(fused.values()), experts, self._seed)

    def _expert_with(self, sensor: Sensor, examples: list[tuple[Floats, int]]) -> Expert:
        traces = np.clip([trace for trace, _ in examples], -_LARGEST, _LARGEST).astype(_STORED)
        labels = np.array([label for _, label in examples])
        if old := self._experts.get(sensor):
            traces, labels = np.concatenate([old.traces, traces]), np.concatenate([old.labels, labels])
        return Expert(sensor, traces, labels, old.founders if old else distinct(labels))

    def prepare(self) -> None:
        for expert in self._experts.values():
            expert.prepare()

    def assess(self, clip: Recording) -> Assessment:
        if not any(sensor in clip.tracks for sensor in self._experts):
            taught = " or ".join(self.sensors)
            raise InputError(f"{clip.name}: has no {taught} data, which the model was taught with.")
        count = len(self.gestures)
        scores, misfits = np.full(count, -np.inf), np.full(count, np.inf)
        traces = _traces(clip, self.sensors)
        if not traces:  # an arm was never seen
            return Assessment(np.full(count, 1 / count), misfits)
        for sensor, trace in traces.items():
            expert = self._experts[sensor]
            score, misfit = expert.opinion(trace)
            known = expert.gestures
            if sensor != next(iter(traces)):
                # Sensors that were taught together must agree. Otherwise either may be the one in use.
                agree = np.isfinite(scores[known]) & np.array(self._fused)[known]
                score = np.where(agree, _blend(scores[known], score), np.maximum(scores[known], score))
                misfit = np.where(agree, _blend(misfits[known], misfit), np.minimum(misfits[known], misfit))
            scores[known], misfits[known] = score, misfit
        odds = np.exp(_SHARPNESS * (scores - scores.max()))
        return Assessment(odds / odds.sum(), misfits)

    def classify(self, clip: Recording) -> Verdict:
        shares, misfits = self.assess(clip)
        best = int(shares.argmax())
        misfit = float(misfits[best])
        # A lone gesture always has the whole share, so a hopeless fit must lower the confidence itself.
        plausible = 1 / (1 + (misfit / _HOPELESS) ** 8)
        return Verdict(self.gestures[best], misfit <= 1, float(shares[best]) * plausible)

    def to_state(self) -> State:
        experts = {sensor: expert.to_state() for sensor, expert in self._experts.items()}
        return {"gestures": self.gestures, "fused": self._fused, "experts": experts, "seed": self._seed}

    @classmethod
    def from_state(cls, state: State) -> DefaultClassifier:
        fused = dict(zip(checked_names(state["gestures"]), map(bool, state["fused"]), strict=True))
        experts = {s: Expert.from_state(s, state["experts"][s]) for s in SENSORS if s in state["experts"]}
        if {int(g) for expert in experts.values() for g in expert.gestures} != set(range(len(fused))):
            raise ValueError("the takes are not those of the gestures")
        return cls(tuple(fused), tuple(fused.values()), experts, seed_of(state))


def _blend(of_skeleton: Floats, of_phone: Floats) -> Floats:
    return _SKELETON_SAY * of_skeleton + (1 - _SKELETON_SAY) * of_phone


def _traces(clip: Recording, sensors: tuple[Sensor, ...]) -> dict[Sensor, Floats]:
    traces = {sensor: trace_of(sensor, clip.tracks[sensor]) for sensor in sensors if sensor in clip.tracks}
    return {sensor: trace for sensor, trace in traces.items() if trace is not None}


def _idle_traces(idle: list[Recording], sensor: Sensor, seed: int) -> Iterator[Floats]:
    """Windows about as long as gestures, spread evenly over the idle motion."""
    tracks = [recording.tracks[sensor] for recording in idle if sensor in recording.tracks]
    ends = np.cumsum([0, *(track.seconds for track in tracks)])
    count = min(_IDLE_WINDOWS, int(2 * ends[-1]))
    for window, seconds in enumerate(np.random.default_rng(seed).uniform(*_IDLE_WINDOW_S, count)):
        place = (window + 0.5) / count * ends[-1]
        index = int(np.searchsorted(ends, place)) - 1
        middle = tracks[index].t[0] + place - ends[index]
        part = tracks[index].between(middle - seconds / 2, middle + seconds / 2)
        if len(part) > 1 and (trace := trace_of(sensor, part)) is not None:
            yield trace
