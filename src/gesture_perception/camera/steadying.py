"""Take the jitter and the camera's tilt out of one person's skeletons."""

import math
from typing import Final, NamedTuple

import numpy as np

from gesture_perception.camera.body import PAIRS, Person, Skeleton
from gesture_perception.joints import JOINTS
from gesture_perception.recording import Floats


class _Smoother(NamedTuple):
    """Averages changes as small as `jitter`, and follows larger ones at once.

    Its result is never more than half the jitter from the newest value, however fast that moves.
    """

    jitter: Floats | float
    settles_s: Floats | float

    def step(self, old: Floats, new: Floats, seconds: float) -> Floats:
        change = new - old
        behind = change * np.exp(-seconds / self.settles_s) / (1 + (change / self.jitter) ** 2)
        return new - np.where(np.isnan(behind), 0, behind)


def _by_joint(across: float, arms_deep: float, others_deep: float) -> Floats:
    values = np.tile([across, across, others_deep], (len(JOINTS), 1))
    values[[*PAIRS["elbow"], *PAIRS["wrist"], *PAIRS["hand"]], 2] = arms_deep
    return values


_MEASURED: Final = _Smoother(np.array([0.012, 0.012, 0.03]), 0.15)
# A depth that is judged from a picture wavers, and that of the trunk and legs sways with the arms.
_JUDGED: Final = _Smoother(_by_joint(0.012, 0.08, 0.25), _by_joint(0.15, 0.25, 2.0))
_JUDGED_LOG_DISTANCE: Final = _Smoother(0.25, 5.0)
_UPRIGHT_SETTLES_S: Final = 10.0  # long enough for a bow or a lean to remain one
_APPEARS_FROM: Final = 0.75  # confidence; the network half believes in a hand that has left the picture


class Steadier:
    def __init__(self) -> None:
        self._t = -math.inf
        self._limbs = Skeleton.unseen().joints  # from between the shoulders
        self._place = np.full(3, np.nan)
        self._log_distance = np.array(np.nan)
        self._up = np.zeros(3)

    def steady(self, t: float, person: Person) -> Skeleton:
        step_s, self._t = abs(t - self._t), t
        (joints, confidence), place = person.skeleton, person.place
        flickers = np.isnan(self._limbs[:, 0]) & (confidence < _APPEARS_FROM) & math.isfinite(step_s)
        limbs, confidence = (
            np.where(flickers[:, None], np.nan, joints - place),
            np.where(flickers, 0, confidence),
        )
        if not person.ranged:
            judged = np.log(person.distance)
            self._log_distance = _JUDGED_LOG_DISTANCE.step(self._log_distance, judged, step_s)
            scale = np.exp(self._log_distance - judged)
            limbs, place = limbs * scale, place * scale

        self._limbs = (_MEASURED if person.ranged else _JUDGED).step(self._limbs, limbs, step_s)
        self._place = _MEASURED.step(self._place, place, step_s)

        self._up *= math.exp(-step_s / _UPRIGHT_SETTLES_S)
        if (length := np.linalg.norm(person.up)) > 0:
            self._up += person.up / length
        return Skeleton(self._place + self._limbs @ _levelling(self._up).T, confidence)


def _levelling(up: Floats) -> Floats:
    """The rotation that undoes a camera's roll and pitch, and so makes `up` the y axis."""
    roll, pitch = math.atan2(up[0], up[1]), math.atan2(up[2], math.hypot(up[0], up[1]))
    cos, sin = math.cos(pitch), math.sin(pitch)
    unpitch = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])
    cos, sin = math.cos(roll), math.sin(roll)
    return unpitch @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
