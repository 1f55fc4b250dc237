"""All that one sensor can spot: example takes, and the limit of each."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import chain
from typing import Final, NamedTuple

import numpy as np

from gesture_hmm.classifier import State
from gesture_hmm.default.signals import median
from gesture_hmm.model_checks import MAX_STORED_TAKES, checked, checked_names, measured_vectors
from gesture_hmm.spotting.examples import (
    FEWEST_FRAMES,
    MOST_FRAMES,
    Example,
    example_of,
    most_typical,
    steady_poses,
)
from gesture_hmm.spotting.features import View
from gesture_hmm.spotting.limits import below_idle, limits_of
from gesture_hmm.spotting.poses import ARMS
from gesture_hmm.spotting.trellis import Chains, Integers
from gesture_perception.recording import Floats, Lessons, Sensor

_TRIAL_TAKES: Final = 5  # of each gesture, on which the limits are worked out
# A chain follows any tempo by itself, but a phone's acceleration changes sixteenfold from half to double.
_TEMPOS: Final = {"skeleton": (1.0,), "phone": (1.0, 0.55, 1.8)}
_MADE_UP_LIMIT: Final = 0.45  # the takes tell only half of how well such a chain will fit
_MOST_POSES: Final = 400_000  # a file that held more could take gigabytes to decode with
_POINTS: Final = {"skeleton": 9, "phone": 1}


class Bank(NamedTuple):
    """The chains for one view. They have the same states in every view."""

    chains: Chains
    gestures: Integers  # of each state, as an index into the repertoire's
    limits: Floats  # the cost allowed on the way to each state


class Repertoire:
    def __init__(
        self, sensor: Sensor, examples: Sequence[Example] = (), limits: Sequence[float] = ()
    ) -> None:
        self.sensor = sensor
        self.gestures = tuple(dict.fromkeys(example.gesture for example in examples))
        self.view = _shared_view(examples)
        self._examples, self._limits = list(examples), np.array(limits)
        self._banks: dict[View, Bank] = {}

    def refined(self, lessons: Lessons, chains_a_gesture: int) -> Repertoire:
        """New takes get chains beside the old ones, so a few of a user's count as much as many shipped."""
        if not any(self.sensor in r.tracks for r in chain(lessons.idle, *lessons.takes.values())):
            return self  # with the banks that it has built
        sensor, added, trials = self.sensor, list[Example](), list[Example]()
        for gesture, takes in lessons.takes.items():
            found = [example_of(gesture, sensor, t.tracks[sensor]) for t in takes if sensor in t.tracks]
            usable = [example for example in found if example]
            added += most_typical(usable, chains_a_gesture)
            trials += usable[:: max(1, len(usable) // _TRIAL_TAKES)][:_TRIAL_TAKES]
        examples, limits = [*self._examples, *added], self._limits
        if added:
            others = list({example.gesture: example for example in reversed(self._examples)}.values())
            view = _shared_view([*examples, *trials])
            # Proposals compete by cost over limit, so narrower limits would handicap the new takes.
            least = median(limits) if len(limits) else 0
            limits = np.append(limits, np.maximum(limits_of(sensor, view, added, trials, others), least))

        idle = [
            Example("", steady_poses(sensor, r.tracks[sensor]), 0) for r in lessons.idle if sensor in r.tracks
        ]
        if examples and (idle := [motion for motion in idle if len(motion.poses)]):
            view = _shared_view([*examples, *idle])
            chains = Chains([example.features(sensor, view) for example in examples])
            limits = below_idle(limits, chains, [motion.features(sensor, view) for motion in idle])
        return Repertoire(sensor, examples, limits.round(3).tolist())

    def bank(self, view: View) -> Bank:
        if view not in self._banks:
            takes, gestures, limits = [], [], []
            for tempo in _TEMPOS[self.sensor]:
                for example, limit in zip(self._examples, self._limits, strict=True):
                    if len(take := example.features(self.sensor, view, tempo)) >= FEWEST_FRAMES:
                        takes.append(take)
                        gestures.append(self.gestures.index(example.gesture))
                        limits.append(limit if tempo == 1 else (limit + _MADE_UP_LIMIT) / 2)
            chains = Chains(takes)
            allowed = np.array(limits)[chains.chain_of] * chains.shares
            self._banks[view] = Bank(chains, np.array(gestures)[chains.chain_of], allowed)
        return self._banks[view]

    def to_state(self) -> State:
        rows = [(self.gestures.index(e.gesture), e.first, len(e.poses)) for e in self._examples]
        poses = np.concatenate([example.poses for example in self._examples])
        return {"gestures": self.gestures, "examples": np.array(rows), "poses": poses, "limits": self._limits}

    @classmethod
    def from_state(cls, sensor: Sensor, state: State) -> Repertoire:
        gestures = checked_names(state["gestures"])
        rows = checked(state["examples"], (range(MAX_STORED_TAKES), 3), 0, _MOST_POSES, kinds="i")
        poses = state["poses"]
        seen = measured_vectors(poses, (rows[:, 2].sum(), _POINTS[sensor]))
        if len(poses) > _MOST_POSES or not seen[:, ARMS].all():
            raise ValueError("the poses are too many, or lack the arms")
        checked(rows[:, 1], (len(rows),), 0, MOST_FRAMES, kinds="i")
        checked(rows[:, 2] - rows[:, 1], (len(rows),), FEWEST_FRAMES, MOST_FRAMES, kinds="i")
        limits = checked(state["limits"], (len(rows),), 1e-4, 100)
        takes = zip(rows.tolist(), np.split(poses, np.cumsum(rows[:-1, 2])), strict=True)
        examples = [Example(gestures[index], take, first) for (index, first, _), take in takes]
        return cls(sensor, examples, limits)


def _shared_view(examples: Sequence[Example]) -> View:
    return reduce(View.shared_with, (example.view for example in examples), View())
