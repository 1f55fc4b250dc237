"""What the chains compare: each pose, and how it differs from those before it."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np

from gesture_hmm.default.signals import lengths
from gesture_hmm.spotting.poses import ARMS, LIMBS
from gesture_hmm.spotting.signals import RunningMean
from gesture_perception.recording import Floats, Sensor

_MEMORY: Final = {"skeleton": 0.42, "phone": 0.15}  # the rate of the mean that a pose is compared with
_CHANGE_WEIGHT: Final = {"skeleton": 1.7, "phone": 1.0}
_CHANGE_POWER: Final = {"skeleton": 0.7, "phone": 0.6}  # below 1, so that tempo and vigour matter less


class View(NamedTuple):
    """The parts that can be compared besides the arms. A phone has none to lose."""

    legs: bool = True
    shoulders: bool = True

    def shared_with(self, other: View) -> View:
        return View(self.legs and other.legs, self.shoulders and other.shoulders)


def views_of(poses: Floats) -> list[View]:
    return [View(all(seen[ARMS.stop : LIMBS.stop]), seen[-1]) for seen in np.isfinite(poses[..., 0]).tolist()]


class Features:
    def __init__(self, sensor: Sensor, view: View) -> None:
        self.view = view
        self._sensor = sensor
        self._mean = RunningMean(_MEMORY[sensor])

    def push(self, poses: Floats) -> Floats:
        """(frames, 2 x points, 3): the points, then their changes."""
        points = poses[:, LIMBS if self.view.legs else ARMS]
        if not self.view.shoulders:
            points = points - (points[:, 2:3] + points[:, 3:4]) / 2
        change = points - self._mean.push(points)
        change *= (lengths(change) + 0.05) ** (_CHANGE_POWER[self._sensor] - 1)
        return np.concatenate([points, _CHANGE_WEIGHT[self._sensor] * change], axis=1)


def liveliness(features: Floats) -> Floats:
    """How much is happening in each frame."""
    return lengths(features[:, features.shape[1] // 2 :].reshape(len(features), -1))[:, 0]
