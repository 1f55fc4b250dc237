"""Judge each landmark's depth from one picture, by the size of the body and the length of its bones."""

from typing import Final

import numpy as np

from gesture_perception.camera import landmarks as at
from gesture_perception.camera.body import SEEN_FROM
from gesture_perception.camera.landmarks import Pose
from gesture_perception.recording import Floats

_RIGID: Final = [*at.EARS, *at.SHOULDERS, *at.HIPS]
_NEAREST_M: Final = 0.1

# The upper arms, then the forearms, of the average adult whom the network makes of everybody.
_BONE_STARTS: Final = [*at.SHOULDERS, *at.ELBOWS]
_BONE_ENDS: Final = [*at.ELBOWS, *at.WRISTS]
_BONES_M: Final = np.array([0.27, 0.27, 0.23, 0.23])
_LENGTH_DOUBT: Final = 0.1  # as a share: people differ, and so do landmarks
_SLANT_DOUBT: Final = 0.5  # radians, of the network's estimate
_SLANTS: Final = np.linspace(-np.pi / 2, np.pi / 2, 61)


def judged_depths(pose: Pose, rays: Floats) -> Floats:
    """Put the body where it would look as large as it does.

    The pixels are more exact than the network's shape, so that gives only the size and the relief.
    The network sees a crop, and so takes the line of sight to the body for its z axis.
    """
    sight = rays[at.SHOULDERS].mean(axis=0)
    sight /= np.linalg.norm(sight)
    along = rays @ sight
    across = rays / along[:, None] - sight
    relief = pose.shape[:, 2] - pose.shape[at.SHOULDERS, 2].mean()

    weights = np.where(pose.visibility[_RIGID] >= SEEN_FROM, 1, 1e-3)
    size = _spread(pose.shape[_RIGID, :2], weights)
    distance = size / _spread(across[_RIGID], weights)
    # Nearer parts look larger.
    distance *= size / _spread((across * (distance + relief[:, None]))[_RIGID], weights)

    upper_arms, forearms = _arm_corrections(pose, across * (distance + relief[:, None]))
    relief[at.ELBOWS] += upper_arms
    for pair in (at.WRISTS, at.LITTLE_FINGERS, at.INDEX_FINGERS):
        relief[pair] += upper_arms + forearms
    return np.maximum((distance + relief) / along, _NEAREST_M)


def _arm_corrections(pose: Pose, across: Floats) -> Floats:
    """What to add to the depth that each bone spans.

    The network gives every arm a middling slant. But a bone that shows its whole length lies across the
    view, and one that looks short points along it. Each slant is weighed by both kinds of evidence.
    """
    bones = pose.shape[_BONE_ENDS] - pose.shape[_BONE_STARTS]
    estimated = np.arctan2(bones[:, 2], np.hypot(bones[:, 0], bones[:, 1]))
    shown = np.linalg.norm(across[_BONE_ENDS] - across[_BONE_STARTS], axis=1) / _BONES_M
    misfit = ((np.cos(_SLANTS) - shown[:, None]) / _LENGTH_DOUBT) ** 2
    misfit += ((_SLANTS - estimated[:, None]) / _SLANT_DOUBT) ** 2
    chances = np.exp((misfit.min(axis=1, keepdims=True) - misfit) / 2)
    spans = _BONES_M * (chances @ np.sin(_SLANTS)) / chances.sum(axis=1)  # steadier than the likeliest slant
    return ((spans - bones[:, 2]) * (pose.visibility[_BONE_ENDS] >= SEEN_FROM)).reshape(2, 2)


def _spread(points: Floats, weights: Floats) -> float:
    offsets = points - weights @ points / weights.sum()
    return float(np.sqrt(weights @ (offsets**2).sum(axis=1))) + 1e-9
