"""Frames in, the operator's skeleton out."""

import math
from typing import Final

from gesture_perception.camera.blazepose import BlazePose
from gesture_perception.camera.body import Person, Skeleton
from gesture_perception.camera.frames import Frame
from gesture_perception.camera.landmarks import Pose
from gesture_perception.camera.lifting import lift
from gesture_perception.camera.operator import Operator
from gesture_perception.recording import Floats

_SEARCH_EVERY_S: Final = 0.2  # for an operator who is missing
_GLANCE_EVERY_S: Final = 1.0  # for somebody who asks to take over
_MOST_PEOPLE: Final = 4


class PoseTracker:
    """Looks where the operator last was, which takes one network, and round the room only when it must."""

    def __init__(self, operator: Operator) -> None:
        self.pose: Pose | None = None  # the operator's, in the newest frame
        self._operator = operator
        self._network = BlazePose()
        self._region: Floats | None = None
        self._searched_at = -math.inf

    def track(self, frame: Frame) -> Skeleton:
        operator, t = self._operator, frame.t
        poses: dict[Person, Pose] = {}
        if self._region is not None and (pose := self._network.pose_in(frame.colour, self._region)):
            poses[lift(pose, frame)] = pose
        followed = next((pose for person, pose in poses.items() if operator.continues_as(t, person)), None)

        wait_s = _SEARCH_EVERY_S if followed is None else math.inf if operator.armed else _GLANCE_EVERY_S
        if abs(t - self._searched_at) >= wait_s:
            self._searched_at = t
            poses |= {lift(pose, frame): pose for pose in self._search(frame, followed)}

        skeleton = operator.follow(t, list(poses))
        self.pose = poses.get(operator.person) if operator.person else None
        if self.pose:
            self._region = self.pose.region
        elif operator.is_absent(t):
            self._region = None
        return skeleton

    def _search(self, frame: Frame, followed: Pose | None) -> list[Pose]:
        poses = []
        for region in self._network.find_people(frame.colour)[:_MOST_PEOPLE]:
            if followed and _same_region(region, followed.region):
                continue
            # The detector's region is rough, and a first pose that differs from the next looks like motion.
            rough = self._network.pose_in(frame.colour, region)
            if rough and (pose := self._network.pose_in(frame.colour, rough.region)):
                poses.append(pose)
        return poses


def _same_region(region: Floats, other: Floats) -> bool:
    return max(map(math.dist, region, other)) < 0.3 * math.dist(*other)
