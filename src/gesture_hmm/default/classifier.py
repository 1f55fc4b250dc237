"""Judges a clip by how well it aligns with the takes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from gesture_hmm.classifier import State, Verdict
from gesture_hmm.default.features import FRAMES, frames
from gesture_perception.errors import InputError
from gesture_perception.recording import SENSORS, Floats, Lessons, Recording, Sensor


class Assessment(NamedTuple):
    """One value for each of the classifier's `gestures`."""

    shares: Floats  # the chance of each, if the clip is a gesture at all
    misfits: Floats  # 0 is a perfect fit, 1 the limit of acceptance; inf if not taught on the clip's sensors


def _costs(clip: Floats, takes: Floats) -> Floats:
    states = takes.transpose(1, 0, 2)
    local = (clip @ states.reshape(-1, clip.shape[1]).T).reshape(FRAMES, FRAMES, -1)
    local = (clip**2).sum(axis=1)[:, None, None] + (states**2).sum(axis=2) - 2 * local
    best = np.full((FRAMES + 2, len(takes)), np.inf, np.float32)
    best[2] = 0
    for row in local:
        best[2:] = row + np.minimum(np.minimum(best[2:], best[1:-1]), best[:-2])
    return np.maximum(best[-3:].min(axis=0) / FRAMES, 0)


class DefaultClassifier:
    def __init__(self, state: State) -> None:
        self._state = state
        self.gestures: tuple[str, ...] = tuple(state["gestures"])
        self.sensors: tuple[Sensor, ...] = tuple(sensor for sensor in SENSORS if sensor in state)

    @classmethod
    def fit(cls, lessons: Lessons, seed: int = 0) -> DefaultClassifier:
        return cls({"gestures": [], "seed": seed}).refined(lessons)

    def refined(self, lessons: Lessons) -> DefaultClassifier:
        """A classifier of this one's takes and the given ones."""
        gestures = list(dict.fromkeys([*self.gestures, *lessons.takes]))
        state = {**self._state, "gestures": gestures}
        for sensor in SENSORS:
            old = state.get(sensor, {"takes": [], "labels": []})
            takes, labels = list(old["takes"]), list(old["labels"])
            for gesture, recordings in lessons.takes.items():
                for take in recordings:
                    if sensor in take.tracks and (seen := frames(sensor, take.tracks[sensor])) is not None:
                        takes.append(seen)
                        labels.append(gestures.index(gesture))
            if takes:
                state[sensor] = {"takes": np.array(takes, np.float32), "labels": np.array(labels)}
        return DefaultClassifier(state)

    def assess(self, clip: Recording) -> Assessment:
        rows = []
        for sensor in self.sensors:
            if sensor in clip.tracks and (seen := frames(sensor, clip.tracks[sensor])) is not None:
                nearest = np.full(len(self.gestures), np.inf)
                taught = self._state[sensor]
                np.minimum.at(nearest, taught["labels"], _costs(seen.astype(np.float32), taught["takes"]))
                rows.append(nearest)
        if not rows:
            raise InputError(f"{clip.name}: has no {' or '.join(self.sensors)} data, which the model needs.")
        misfits = np.ma.masked_invalid(rows).mean(axis=0).filled(np.inf) / 0.8
        odds = (misfits + 0.01) ** -8.0
        return Assessment(odds / odds.sum(), misfits)

    def classify(self, clip: Recording) -> Verdict:
        shares, misfits = self.assess(clip)
        best = int(shares.argmax())
        return Verdict(self.gestures[best], bool(misfits[best] <= 1), float(shares[best]))

    def to_state(self) -> State:
        return self._state

    @classmethod
    def from_state(cls, state: State) -> DefaultClassifier:
        return cls(state)
