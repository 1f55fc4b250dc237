"""Where the robot has been, and which gestures sent it there."""

from __future__ import annotations

import cmath
import math
from collections import deque
from typing import Final

from robot_bridge.motion import Pose

_STEP_M: Final = 0.01
_STRAIGHT: Final = math.radians(3)
_POINTS_KEPT: Final = 2000
_GESTURES_KEPT: Final = 50


def in_words(pose: Pose) -> str:
    x, y = round(pose.x, 2) + 0.0, round(pose.y, 2) + 0.0  # no -0.00
    degrees = 180 - (180 - round(math.degrees(pose.heading))) % 360  # 180, never -180
    return f"x {x:.2f} m, y {y:.2f} m, heading {degrees}°"


class Trip:
    def __init__(self) -> None:
        self.pose: Pose | None = None
        self.path: deque[tuple[float, float]] = deque(maxlen=_POINTS_KEPT)
        self.gestures: deque[tuple[str, Pose]] = deque(maxlen=_GESTURES_KEPT)

    def move(self, pose: Pose) -> None:
        self.pose = pose
        if not self.path or math.dist(self.path[-1], pose[:2]) >= _STEP_M:
            if self._goes_straight_on(pose):  # RViz is sent the whole path with every frame
                self.path.pop()
            self.path.append((pose.x, pose.y))

    def mark(self, gesture: str) -> None:
        if self.pose:
            self.gestures.append((gesture, self.pose))

    def _goes_straight_on(self, pose: Pose) -> bool:
        if len(self.path) < 2:
            return False
        corner, last = complex(*self.path[-2]), complex(*self.path[-1])
        return abs(cmath.phase((complex(pose.x, pose.y) - last) / (last - corner))) < _STRAIGHT
