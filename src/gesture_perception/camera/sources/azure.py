"""The bodies in the Azure Kinect driver's `MarkerArray`: a marker a joint, with id `100 * body + joint`."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Final

import numpy as np

from gesture_perception.camera.body import OPTICAL_TO_CAMERA, Person, person_from
from gesture_perception.recording import Floats

_JOINT_COUNT: Final = 32
_EARS: Final = [29, 31]
_PAIRS: Final = {  # left and right in `k4abt_joint_id_t`
    "shoulder": [5, 12],
    "elbow": [6, 13],
    "wrist": [7, 14],
    "hand": [8, 15],
    "hip": [18, 22],
    "knee": [19, 23],
    "ankle": [20, 24],
    "foot": [21, 25],
}


def people_of(markers: Iterable[Any]) -> list[Person]:
    bodies: dict[int, Floats] = defaultdict(lambda: np.full((_JOINT_COUNT, 3), np.nan))
    for marker in markers:
        body, joint = divmod(marker.id, 100)
        if joint < _JOINT_COUNT and marker.action == marker.ADD:
            position = marker.pose.position
            bodies[body][joint] = OPTICAL_TO_CAMERA * (position.x, position.y, position.z)
    sure = np.ones(2)  # markers carry no confidence
    return [
        person_from(
            (points[_EARS].mean(axis=0), 1.0),
            {part: (points[pair], sure) for part, pair in _PAIRS.items()},
            tag=str(body),
        )
        for body, points in bodies.items()
    ]
