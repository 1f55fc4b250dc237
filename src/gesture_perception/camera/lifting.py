"""From a pose in an image to a person in metres, with a depth image or without."""

from typing import Final

import numpy as np

from gesture_perception.camera import landmarks as at
from gesture_perception.camera.body import OPTICAL_TO_CAMERA, SEEN_FROM, Person, person_from
from gesture_perception.camera.clothes import look_of
from gesture_perception.camera.depth import measured_depths
from gesture_perception.camera.frames import Frame
from gesture_perception.camera.landmarks import Pose
from gesture_perception.recording import Floats

_RIGID: Final = [*at.EARS, *at.SHOULDERS, *at.HIPS]
_NEAREST_M: Final = 0.1
_LANDMARKS_OF: Final = {  # a joint is the mean of these
    "shoulder": [at.SHOULDERS],
    "elbow": [at.ELBOWS],
    "wrist": [at.WRISTS],
    "hand": [at.LITTLE_FINGERS, at.INDEX_FINGERS],
    "hip": [at.HIPS],
    "knee": [at.KNEES],
    "ankle": [at.ANKLES],
    "foot": [at.HEELS, at.TOES],
}


def lift(pose: Pose, frame: Frame) -> Person:
    rays = frame.lens.rays(pose.pixels)
    judged = _judged_depths(pose, rays)
    measured = measured_depths(pose, frame, judged)
    points = rays * (judged if measured is None else measured)[:, None] * OPTICAL_TO_CAMERA
    pairs = {
        part: (points[marks].mean(axis=0), pose.visibility[marks].mean(axis=0))
        for part, marks in _LANDMARKS_OF.items()
    }
    head = points[at.EARS].mean(axis=0), float(pose.visibility[at.EARS].mean())
    return person_from(head, pairs, ranged=measured is not None, look=look_of(pose, frame.colour))


def _judged_depths(pose: Pose, rays: Floats) -> Floats:
    """Put the body where it would look as large as it does.

    The pixels are more exact than the network's shape, so that gives only the size and the relief.
    The network sees a crop, and so takes the line of sight to the body for its z axis.
    """
    sight = rays[at.SHOULDERS].mean(axis=0)
    sight /= np.linalg.norm(sight)
    along = rays @ sight
    relief = pose.shape[:, 2] - pose.shape[at.SHOULDERS, 2].mean()

    weights = np.where(pose.visibility[_RIGID] >= SEEN_FROM, 1, 1e-3)
    across = (rays / along[:, None] - sight)[_RIGID]
    size = _spread(pose.shape[_RIGID, :2], weights)
    distance = size / _spread(across, weights)
    distance *= size / _spread(
        across * (distance + relief[_RIGID, None]), weights
    )  # nearer parts look larger
    return np.maximum((distance + relief) / along, _NEAREST_M)


def _spread(points: Floats, weights: Floats) -> float:
    offsets = points - weights @ points / weights.sum()
    return float(np.sqrt(weights @ (offsets**2).sum(axis=1))) + 1e-9
