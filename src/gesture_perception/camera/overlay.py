"""The camera's picture with the operator drawn on it."""

from itertools import pairwise
from typing import Final

import cv2

from gesture_perception.camera import landmarks as at
from gesture_perception.camera.body import SEEN_FROM
from gesture_perception.camera.frames import Pixels
from gesture_perception.camera.landmarks import Pose

_LEFT, _RIGHT, _MIDDLE = (0, 160, 255), (255, 130, 0), (255, 255, 255)
_CHAIN: Final = (at.INDEX_FINGERS, at.WRISTS, at.ELBOWS, at.SHOULDERS, at.HIPS, at.KNEES, at.ANKLES, at.TOES)


def overlay(colour: Pixels, pose: Pose | None, *, mirrored: bool) -> Pixels:
    """The side that is published as the operator's right is orange, and the left blue."""
    picture = colour.copy()
    if pose is None:
        return picture
    bones = [(at.SHOULDERS, _MIDDLE), (at.HIPS, _MIDDLE)]
    for side, paint in enumerate((_RIGHT, _LEFT) if mirrored else (_LEFT, _RIGHT)):
        bones += [([start[side], end[side]], paint) for start, end in pairwise(_CHAIN)]
    for ends, paint in bones:
        if min(pose.visibility[ends]) >= SEEN_FROM:
            first, second = pose.pixels[ends].round().astype(int).tolist()
            cv2.line(picture, first, second, paint, 1 + len(picture) // 240, cv2.LINE_AA)
    return picture
