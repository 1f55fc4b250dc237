"""Bodies in TF frames, named as by openni_tracker (`left_hand_1`) or REP 155 (`l_wrist_<id>`).

Only the attributes of `TransformStamped` are read, so this needs no `tf2_msgs`.
"""

import math
import re
from collections import defaultdict
from typing import Any, Final, NamedTuple

import numpy as np

from gesture_perception.camera.body import LIMB_PARTS, OPTICAL_TO_CAMERA, Person, person_from
from gesture_perception.messages import ROS_TO_CAMERA, seconds_of
from gesture_perception.recording import Floats

_LIMB: Final = re.compile(f"(left|right|l|r)_({'|'.join(LIMB_PARTS)})_")
_ROBOT_SUFFIXES: Final = ("link", "frame", "joint")  # a humanoid's `l_shoulder_link` is nobody's
_FRESH_S: Final = 0.2
_FORGOTTEN_AFTER_S: Final = 10.0
_HAND_BEYOND_WRIST: Final = 0.3  # in forearms


class _Link(NamedTuple):
    parent: str
    shift: Floats
    turn: Floats  # a quaternion: x, y, z, w
    t: float  # infinite for a static transform


class TfBodies:
    def __init__(self) -> None:
        self._bodies: dict[str, dict[str, _Link]] = defaultdict(dict)
        self._newest_t: dict[str, float] = {}
        self._changed: set[str] = set()

    def hear(self, transform: Any, *, static: bool = False) -> None:
        name = transform.child_frame_id.lstrip("/")
        tag = name.rpartition("_")[2]
        if tag in _ROBOT_SUFFIXES:
            return
        shift, turn = transform.transform.translation, transform.transform.rotation
        t = math.inf if static else seconds_of(transform.header.stamp)
        self._bodies[tag][name] = _Link(
            transform.header.frame_id.lstrip("/"),
            np.array([shift.x, shift.y, shift.z]),
            np.array([turn.x, turn.y, turn.z, turn.w]),
            t,
        )
        if not static and _LIMB.match(name):
            self._newest_t[tag] = t
            self._changed.add(tag)

    def take(self) -> tuple[float, list[Person]] | None:
        """The time and the people, if any have moved since the last call. Joints come one to a message."""
        if not self._changed:
            return None
        t = max(self._newest_t[tag] for tag in self._changed)
        self._changed.clear()
        for tag in [
            tag for tag, newest_t in self._newest_t.items() if abs(t - newest_t) > _FORGOTTEN_AFTER_S
        ]:
            del self._bodies[tag], self._newest_t[tag]
        return t, [self._person(tag, t) for tag in self._newest_t]

    def _person(self, tag: str, t: float) -> Person:
        links = self._bodies[tag]
        is_openni = f"left_shoulder_{tag}" in links
        sides = ("left", "right") if is_openni else ("l", "r")
        pairs = {
            part: np.array([_position(links, f"{side}_{part}_{tag}", t) for side in sides])
            for part in LIMB_PARTS
        }
        if not is_openni:
            pairs["hand"] = pairs["wrist"] + _HAND_BEYOND_WRIST * (pairs["wrist"] - pairs["elbow"])
        elif pairs["shoulder"][0, 0] > pairs["shoulder"][1, 0]:  # its versions differ on whose left they mean
            pairs = {part: pair[::-1] for part, pair in pairs.items()}
        head = _position(links, f"head_{tag}", t)
        return person_from((head, 1.0), {part: (pair, np.ones(2)) for part, pair in pairs.items()}, tag=tag)


def _position(links: dict[str, _Link], name: str, t: float) -> Floats:
    """In Kinect camera space, taking the frame that the body hangs from as the camera's. NaN if stale."""
    point, oldest_t = np.zeros(3), math.inf
    for _ in links:  # bounded, since frames can be sent in a loop
        if (link := links.get(name)) is None:
            break
        axis, cosine = link.turn[:3], link.turn[3]
        point = link.shift + point + 2 * np.cross(axis, np.cross(axis, point) + cosine * point)
        name, oldest_t = link.parent, min(oldest_t, link.t)
    if abs(t - oldest_t) > _FRESH_S:
        return np.full(3, np.nan)
    return point * OPTICAL_TO_CAMERA if "optical" in name else point[ROS_TO_CAMERA]
