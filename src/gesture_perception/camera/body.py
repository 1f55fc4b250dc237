"""Any tracker's body as the Kinect v1 would report it, so that a model taught on one works on another."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from gesture_perception.joints import JOINT_INDEX, JOINTS
from gesture_perception.recording import Floats

LIMB_PARTS: Final = ("shoulder", "elbow", "wrist", "hand", "hip", "knee", "ankle", "foot")
PAIRS: Final = {part: [JOINT_INDEX[f"{part}_left"], JOINT_INDEX[f"{part}_right"]] for part in LIMB_PARTS}
HEAD: Final = JOINT_INDEX["head"]
OPTICAL_TO_CAMERA: Final = np.array([-1.0, -1.0, 1.0])
SEEN_FROM: Final = 0.5  # confidence

# The Kinect's trunk is not the anatomical one that other trackers give. These are its proportions.
_DOWN_THE_TRUNK: Final = {"spine": 0.5, "hip_center": 0.62}
_HIPS_DOWN_THE_TRUNK: Final = 0.77
_HIPS_WIDTH: Final = 0.72
_HEAD_OVER_EARS: Final = 1.5
_NECK_UP_TO_HEAD: Final = 0.38

_OTHER_SIDE: Final = np.arange(len(JOINTS))
for _pair in PAIRS.values():
    _OTHER_SIDE[_pair] = _pair[::-1]


class Skeleton(NamedTuple):
    joints: Floats  # (20, 3) in Kinect camera space, NaN if unseen
    confidence: Floats  # (20,)

    @classmethod
    def unseen(cls) -> Skeleton:
        return cls(np.full((len(JOINTS), 3), np.nan), np.zeros(len(JOINTS)))

    @property
    def seen(self) -> bool:
        return bool(self.confidence.any())

    def mirrored(self) -> Skeleton:
        return Skeleton(self.joints[_OTHER_SIDE] * (-1, 1, 1), self.confidence[_OTHER_SIDE])


@dataclass(frozen=True, eq=False)
class Person:
    """Somebody in one frame, with what tells them from others."""

    skeleton: Skeleton
    place: Floats  # between the shoulders
    up: Floats  # along the trunk, of any length; NaN if unknown
    ranged: bool = True  # whether the distance was measured, rather than judged from the body's size
    look: Floats | None = None  # see `clothes`
    tag: str | None = None  # another tracker's name for this body

    @property
    def distance(self) -> float:
        return float(np.linalg.norm(self.place))


def person_from(
    head: tuple[Floats, float],
    pairs: dict[str, tuple[Floats, Floats]],
    *,
    ranged: bool = True,
    look: Floats | None = None,
    tag: str | None = None,
) -> Person:
    """Build a person from anatomical points in Kinect camera space, each with its confidence.

    `head` lies between the ears. `pairs` holds the left and right of those `LIMB_PARTS` that the tracker has.
    """
    joints, confidence = Skeleton.unseen()
    for part, (points, sureness) in pairs.items():
        joints[PAIRS[part]], confidence[PAIRS[part]] = points, sureness
    shoulders, hips = joints[PAIRS["shoulder"]].mean(axis=0), joints[PAIRS["hip"]].mean(axis=0)
    trunk = hips - shoulders

    joints[HEAD], confidence[HEAD] = shoulders + _HEAD_OVER_EARS * (head[0] - shoulders), head[1]
    neck = JOINT_INDEX["shoulder_center"]
    joints[neck] = shoulders + _NECK_UP_TO_HEAD * (joints[HEAD] - shoulders)
    confidence[neck] = confidence[PAIRS["shoulder"]].min()
    for name, share in _DOWN_THE_TRUNK.items():
        joints[JOINT_INDEX[name]] = shoulders + share * trunk
        confidence[JOINT_INDEX[name]] = confidence[PAIRS["hip"]].min()
    across = _HIPS_WIDTH * (joints[PAIRS["hip"]] - hips)
    joints[PAIRS["hip"]] = shoulders + _HIPS_DOWN_THE_TRUNK * trunk + across

    unseen = (confidence < SEEN_FROM) | ~np.isfinite(joints).all(axis=1)
    joints[unseen], confidence[unseen] = np.nan, 0
    return Person(Skeleton(joints, confidence), shoulders, -trunk, ranged, look, tag)
