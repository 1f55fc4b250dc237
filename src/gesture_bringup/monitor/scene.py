"""What RViz shows, as plain shapes in the `odom` frame."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass, field
from typing import Final, Literal

import numpy as np

from gesture_bringup.monitor.trip import Trip
from gesture_perception.joints import BONES, JOINT_INDEX
from gesture_perception.recording import Floats
from robot_bridge.motion import Pose

Point = tuple[float, float, float]
Colour = tuple[float, float, float]

_WHITE, _GREY, _BLUE = (0.95, 0.95, 0.95), (0.6, 0.6, 0.65), (0.3, 0.6, 1.0)
_GREEN, _AMBER = (0.2, 0.8, 0.4), (1.0, 0.7, 0.2)
_OPERATOR_AT: Final = np.array([-1.5, 0.0, 1.15])  # the middle of the trunk, behind the robot's start
_PHONE_AT: Final = (-1.5, -1.0, 1.15)
_TRUNK: Final = [JOINT_INDEX[name] for name in ("hip_center", "spine", "shoulder_center")]
_HANDS: Final = ("hand_left", "hand_right")
_TRAIL_FRAMES: Final = 45


@dataclass(frozen=True)
class Shape:
    name: str
    kind: Literal["line_list", "line_strip", "sphere_list", "cube", "cylinder", "arrow", "text_view_facing"]
    colour: Colour
    scale: Point
    at: Point = (0.0, 0.0, 0.0)
    turn: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 1.0)  # a quaternion: x, y, z, w
    points: list[Point] = field(default_factory=list)
    text: str = ""


class Scene:
    def __init__(self, trip: Trip) -> None:
        self.gesture = self.task = ""
        self.armed = False
        self._trip = trip
        self._bodies: deque[Floats] = deque(maxlen=_TRAIL_FRAMES)
        self._accel: Floats | None = None

    def see_skeleton(self, joints: Floats) -> None:
        seen = np.isfinite(joints).all(axis=1)
        if not seen.any():
            self._bodies.clear()
            return
        middle = (
            joints[_TRUNK].mean(axis=0) if np.isfinite(joints[_TRUNK]).all() else joints[seen].mean(axis=0)
        )
        right, up, away = (joints - middle).T
        self._bodies.append(np.column_stack([-away, -right, up]) + _OPERATOR_AT)  # facing along x

    def see_phone(self, sample: Floats) -> None:
        self._accel = sample[:3] if np.isfinite(sample[:3]).all() else None

    def forget_sensor(self, sensor: str) -> None:
        if sensor == "skeleton":
            self._bodies.clear()
        else:
            self._accel = None

    def shapes(self) -> list[Shape]:
        return [*self._operator(), *self._phone(), *self._robot(), *self._captions()]

    def _operator(self) -> list[Shape]:
        if not self._bodies:
            return []
        body = self._bodies[-1]
        bones = body[np.array(BONES)]
        bones = bones[np.isfinite(bones).all(axis=(1, 2))].reshape(-1, 3)
        shapes = [
            Shape("bones", "line_list", _WHITE, (0.025, 0.0, 0.0), points=_points(bones)),
            Shape("joints", "sphere_list", _BLUE, (0.06, 0.06, 0.06), points=_points(body)),
        ]
        for hand in _HANDS:
            trail = _points(np.array([body[JOINT_INDEX[hand]] for body in self._bodies]))
            shapes.append(Shape(f"{hand}_trail", "line_strip", _AMBER, (0.015, 0.0, 0.0), points=trail))
        return [shape for shape in shapes if len(shape.points) > 1]

    def _phone(self) -> list[Shape]:
        if self._accel is None:
            return []
        # The shortest rotation that points the measured acceleration up.
        x, y, z = self._accel.tolist()
        w = math.hypot(x, y, z) + z
        size = math.hypot(x, y, w)
        turn = (y / size, -x / size, 0.0, w / size) if size > 1e-6 else (1.0, 0.0, 0.0, 0.0)
        return [Shape("phone", "cube", _BLUE, (0.15, 0.3, 0.02), _PHONE_AT, turn)]

    def _robot(self) -> list[Shape]:
        x, y, heading = self._trip.pose or Pose()
        colour = _GREEN if self.armed else _GREY
        turn = (0.0, 0.0, math.sin(heading / 2), math.cos(heading / 2))
        shapes = [
            Shape("robot", "cylinder", colour, (0.33, 0.33, 0.08), (x, y, 0.04)),
            Shape("heading", "arrow", _WHITE, (0.25, 0.04, 0.04), (x, y, 0.1), turn),
            _text("armed", "ARMED" if self.armed else "DISARMED", colour, (x, y, 0.35), 0.12),
        ]
        if len(self._trip.path) > 1:
            path = [(x, y, 0.005) for x, y in self._trip.path]
            shapes.append(Shape("path", "line_strip", _BLUE, (0.02, 0.0, 0.0), points=path))
        return shapes

    def _captions(self) -> list[Shape]:
        x = float(_OPERATOR_AT[0])
        captions = [
            _text("gesture", self.gesture, _AMBER, (x, 0.0, 2.25), 0.2),
            _text("task", self.task, _WHITE, (x, 0.0, 2.0), 0.14),
        ]
        return [caption for caption in captions if caption.text]


def _text(name: str, text: str, colour: Colour, at: Point, height: float) -> Shape:
    return Shape(name, "text_view_facing", colour, (0.0, 0.0, height), at, text=text)


def _points(rows: Floats) -> list[Point]:
    return [(x, y, z) for x, y, z in rows[np.isfinite(rows).all(axis=1)].tolist()]
