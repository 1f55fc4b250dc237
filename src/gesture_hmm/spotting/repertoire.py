"""The left-to-right chains of one sensor, and how they are learnt from takes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gesture_hmm.classifier import State
from gesture_hmm.spotting.features import Features
from gesture_hmm.spotting.frames import frames_of
from gesture_hmm.spotting.trellis import Chains
from gesture_perception.recording import Floats, Lessons, Sensor


@dataclass(frozen=True, eq=False)
class Repertoire:
    gestures: tuple[str, ...] = ()  # of each chain
    states: tuple[Floats, ...] = ()

    def refined(self, sensor: Sensor, lessons: Lessons) -> Repertoire:
        gestures, states = list(self.gestures), list(self.states)
        for gesture, takes in lessons.takes.items():
            tracks = [take.tracks[sensor] for take in takes if sensor in take.tracks]
            for track in tracks[:: 1 + len(tracks) // 7]:
                if len(frames := frames_of(sensor, track)) > 3:
                    gestures.append(gesture)
                    states.append(_trimmed(Features(sensor).push(frames)).astype(np.float16))
        return Repertoire(tuple(gestures), tuple(states))

    @cached_property
    def chains(self) -> Chains:
        return Chains(self.states)

    def to_state(self) -> State:
        return {"gestures": self.gestures, "states": self.states}

    @classmethod
    def from_state(cls, state: State) -> Repertoire:
        return cls(tuple(state["gestures"]), tuple(state["states"]))


def _trimmed(features: Floats) -> Floats:
    speed = np.sqrt((np.diff(features, axis=0, prepend=features[:1]) ** 2).sum(axis=(1, 2)))
    path = np.cumsum(np.maximum(speed - 0.15 * np.percentile(speed, 90), 0) + 1e-9)
    first, last = path.searchsorted(path[-1] * np.array([0.03, 0.95]))
    return features[max(0, min(first, last - 3)) : max(last + 1, 4)]
