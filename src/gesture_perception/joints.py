"""The skeleton's joints, in the order of every array and of the `skeleton` topic (Kinect v1's)."""

from typing import Final

JOINTS: Final = (
    "hip_center",
    "spine",
    "shoulder_center",
    "head",
    *(f"{joint}_{side}" for side in ("left", "right") for joint in ("shoulder", "elbow", "wrist", "hand")),
    *(f"{joint}_{side}" for side in ("left", "right") for joint in ("hip", "knee", "ankle", "foot")),
)
JOINT_INDEX: Final = {name: index for index, name in enumerate(JOINTS)}
BOTH_HANDS: Final = [JOINT_INDEX["hand_left"], JOINT_INDEX["hand_right"]]
REQUIRED_JOINTS: Final = ("hand_left", "elbow_left", "hand_right", "elbow_right")

_CHAINS = (
    (0, 1, 2, 3),
    (2, 4, 5, 6, 7),
    (2, 8, 9, 10, 11),
    (0, 12, 13, 14, 15),
    (0, 16, 17, 18, 19),
)
BONES: Final = tuple((chain[i], chain[i + 1]) for chain in _CHAINS for i in range(len(chain) - 1))
