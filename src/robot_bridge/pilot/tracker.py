"""Where the robot is: its newest odometry, carried forward at the commanded speed."""

import math
from typing import Final

from robot_bridge.actions.model import Fence
from robot_bridge.motion import Pose, Speed

ODOMETRY_VALID_S: Final = 1.0
_HALTING_S: Final = 0.25


class Tracker:
    """Without odometry this goes by time alone."""

    def __init__(self) -> None:
        self.pose = Pose()  # from where the robot started
        self.travelled = 0.0  # backing up counts against it
        self._origin: Pose | None = None
        self._measured_at = -math.inf

    def advance(self, speed: Speed, seconds: float) -> None:
        self.pose = self.pose.after(speed.forward * seconds, speed.turn * seconds)
        self.travelled += speed.forward * seconds

    def measure(self, odometry: Pose, now: float) -> None:
        if not all(map(math.isfinite, odometry)):
            return
        self._origin = self._origin or odometry
        pose = odometry.seen_from(self._origin)
        step = pose.seen_from(self.pose)
        self.travelled += step.x
        self.pose = pose._replace(heading=self.pose.heading + math.remainder(step.heading, math.tau))
        self._measured_at = now

    def is_measured(self, now: float) -> bool:
        return now - self._measured_at <= ODOMETRY_VALID_S

    def is_outside(self, fence: Fence) -> bool:
        return _outside(fence, self.pose) > 0

    def would_leave(self, fence: Fence, speed: Speed) -> bool:
        """A robot that is outside may still come back."""
        soon = self.pose.after(speed.forward * _HALTING_S, speed.turn * _HALTING_S)
        return _outside(fence, soon) > _outside(fence, self.pose) + 1e-6


def _outside(fence: Fence, pose: Pose) -> float:
    along = max(0.0, pose.x - fence.ahead, -pose.x - fence.behind)
    return math.hypot(along, max(0.0, pose.y - fence.left, -pose.y - fence.right))
