"""Take the jitter and the camera's tilt out of one person's skeletons."""

import math
from typing import Final

import numpy as np

from gesture_perception.camera.body import Person, Skeleton
from gesture_perception.recording import Floats

_APPEARS_FROM: Final = 0.75  # confidence; the network half believes in a hand that has left the picture
_JITTER_M: Final = np.array([0.012, 0.012, 0.03])
_JOINTS_SETTLE_S: Final = 0.15
_DISTANCE_JITTER: Final = 0.2  # as a share, when it is judged from the body's size
_DISTANCE_SETTLES_S: Final = 1.5
_UPRIGHT_SETTLES_S: Final = 10.0  # long enough for a bow or a lean to remain one


class Steadier:
    def __init__(self) -> None:
        self._t = -math.inf
        self._joints = Skeleton.unseen().joints
        self._log_distance = np.array(np.nan)
        self._up = np.zeros(3)

    def steady(self, t: float, person: Person) -> Skeleton:
        step_s, self._t = abs(t - self._t), t
        (joints, confidence), place = person.skeleton, person.place
        flickers = np.isnan(self._joints[:, 0]) & (confidence < _APPEARS_FROM) & math.isfinite(step_s)
        joints, confidence = np.where(flickers[:, None], np.nan, joints), np.where(flickers, 0, confidence)
        if not person.ranged:
            judged = np.log(person.distance)
            self._log_distance = smoothed(
                self._log_distance, judged, _DISTANCE_JITTER, step_s / _DISTANCE_SETTLES_S
            )
            scale = np.exp(self._log_distance - judged)
            joints, place = joints * scale, place * scale
        self._joints = smoothed(self._joints, joints, _JITTER_M, step_s / _JOINTS_SETTLE_S)

        self._up *= math.exp(-step_s / _UPRIGHT_SETTLES_S)
        if (length := np.linalg.norm(person.up)) > 0:
            self._up += person.up / length
        return Skeleton(place + (self._joints - place) @ _levelling(self._up).T, confidence)


def smoothed(old: Floats, new: Floats, jitter: Floats | float, settled: float) -> Floats:
    """Average changes as small as `jitter`, and follow larger ones at once.

    The result is never more than half the jitter from `new`, however fast that moves. `settled` is the
    time since `old`, in time constants.
    """
    change = new - old
    behind = change * math.exp(-settled) / (1 + (change / jitter) ** 2)
    return new - np.nan_to_num(behind)


def _levelling(up: Floats) -> Floats:
    """The rotation that undoes a camera's roll and pitch, and so makes `up` the y axis."""
    roll, pitch = math.atan2(up[0], up[1]), math.atan2(up[2], math.hypot(up[0], up[1]))
    cos, sin = math.cos(pitch), math.sin(pitch)
    unpitch = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])
    cos, sin = math.cos(roll), math.sin(roll)
    return unpitch @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
