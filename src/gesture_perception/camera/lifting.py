"""From a pose in an image to a person in metres, with a depth image or without."""

from typing import Final

from gesture_perception.camera import landmarks as at
from gesture_perception.camera.body import OPTICAL_TO_CAMERA, Person, person_from
from gesture_perception.camera.clothes import look_of
from gesture_perception.camera.depth import measured_depths
from gesture_perception.camera.frames import Frame
from gesture_perception.camera.landmarks import Pose
from gesture_perception.camera.relief import judged_depths

LANDMARKS_OF: Final = {  # a joint is the mean of these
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
    judged = judged_depths(pose, rays)
    measured = measured_depths(pose, frame, judged)
    points = rays * (judged if measured is None else measured)[:, None] * OPTICAL_TO_CAMERA
    pairs = {
        part: (points[marks].mean(axis=0), pose.visibility[marks].mean(axis=0))
        for part, marks in LANDMARKS_OF.items()
    }
    head = points[at.EARS].mean(axis=0), float(pose.visibility[at.EARS].mean())
    return person_from(head, pairs, ranged=measured is not None, look=look_of(pose, frame.colour))
