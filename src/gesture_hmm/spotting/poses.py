"""Frames become poses: a body's limbs in its own axes and arm lengths, or a phone's acceleration in g.

A body is worked out in plain numbers: for the ten joints of one frame, NumPy takes four times as long.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import NDArray

from gesture_hmm.spotting.frames import Framer, batches_of
from gesture_perception.joints import JOINT_INDEX
from gesture_perception.recording import GRAVITY, Floats, Sensor, Track

Point = Sequence[float]  # x, y and z, all NaN if unseen

_PAIRS: Final = ("hand", "elbow", "knee", "ankle", "shoulder")
_JOINTS: Final = np.array([JOINT_INDEX[f"{joint}_{side}"] for joint in _PAIRS for side in ("left", "right")])
HANDS, ARMS, LIMBS, _SHOULDERS = slice(0, 2), slice(0, 4), slice(0, 8), slice(8, 10)
_ABOVE: Final = (8, 9, 8, 9)  # the shoulder of each hand and elbow
_PARENTS: Final = (2, 3, 8, 9)  # and the joint that it hangs from
_HANGING_M: Final = (0.55, 0.55, 0.27, 0.27)  # and how far below the shoulder it hangs

_ABSURD: Final = 1e4  # no joint is this many metres away, and no phone this violently shaken
_BRIDGED_FRAMES: Final = 3  # a joint that blinks out for no longer keeps its place
_LONGEST_BRIDGE_S: Final = 5.0  # a longer gap in a take is shortened, or its frames could fill the memory
_LOW_M: Final = 0.2  # below the shoulder
_SINKING_M: Final = 0.04
_SINKING_FRAMES: Final = 5  # a tracked hand stalls at the picture's edge for the last two or three
_BUILD_RATE: Final = 0.07  # arm length and heading are means over about a second
_LONGEST_FOREARM_M: Final = 0.7
# How far a hand can get in one frame, and the body in two, since a hop is averaged into both.
_HAND_JUMP_M, _BODY_JUMP_M = 0.9, 0.4
_USUAL_HEADING, _USUAL_ARM_M = 0.01, 0.55  # these stand in for wild joints, and hardly turn the body


def points_of(sensor: Sensor, track: Track) -> tuple[NDArray[np.bool_] | slice, Floats]:
    """Which samples show anything that spotting follows, and that of them, as (samples, points, 3)."""
    points = track.values.take(_JOINTS, axis=1) if sensor == "skeleton" else track.values[:, None, :3]
    seen, timed = np.abs(points) < _ABSURD, np.isfinite(track.t)
    if np.count_nonzero(seen) + np.count_nonzero(timed) == seen.size + timed.size:
        return slice(None), points
    whole = seen.all(axis=2, keepdims=True)
    kept = np.any(whole, axis=(1, 2)) & timed
    return kept, np.where(whole, points, np.nan)[kept]


def _middle(a: Point, b: Point) -> Point:
    return (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2


class Phone:
    def push(self, frames: Floats) -> tuple[Floats, Sequence[bool]]:
        return frames / GRAVITY, [False] * len(frames)


class _Mender:
    """Fills in joints that are not seen.

    A camera that shows only the upper body loses each hand as it sinks, and then it is taken to hang.
    A hand that vanishes anywhere else was lost by the tracker, and so were shoulders that vanish.
    """

    def __init__(self) -> None:
        self._joints: list[Point] = []
        self._unseen_for = [_BRIDGED_FRAMES + 1] * len(_JOINTS)
        # Of each hand and elbow above its shoulder, the last times that it was seen.
        self._heights = [deque([-math.inf] * _SINKING_FRAMES, _SINKING_FRAMES) for _ in _ABOVE]

    def mended(self, frame: list[Point]) -> tuple[list[Point], bool]:
        """The joints, and whether something was lost or found."""
        joints, lost = list(frame), False
        for index, point in enumerate(frame):
            before = self._unseen_for[index]
            unseen_for = self._unseen_for[index] = before + 1 if math.isnan(point[0]) else 0
            if 0 < unseen_for <= _BRIDGED_FRAMES:
                joints[index] = self._joints[index]
            if (unseen_for > _BRIDGED_FRAMES) != (before > _BRIDGED_FRAMES):
                lost |= index >= _SHOULDERS.start or (index < HANDS.stop and not self._has_sunk(index))
        for index, above in enumerate(_ABOVE):
            x, y, z = joints[above]
            hanging = (x, y - _HANGING_M[index], z)
            if not self._unseen_for[index]:
                self._heights[index].append(joints[index][1] - y)
            elif self._unseen_for[index] > _BRIDGED_FRAMES:
                joints[index] = hanging
            elif self._has_sunk(index) and not math.isnan(x):
                joints[index] = _middle(joints[index], hanging)
        lost = lost and not all(math.isnan(point[0]) for point in self._joints)
        self._joints = joints
        return joints, lost

    def _has_sunk(self, index: int) -> bool:
        earlier, *_, last = self._heights[index]
        return last < -_LOW_M or (last < _SINKING_M and last < earlier - _SINKING_M)


class Body:
    """Legs that cannot be seen are NaN. A ninth point, the shoulders' middle, tells whether they are seen."""

    def __init__(self) -> None:
        self._mender = _Mender()
        self._hands: list[Point] = []  # from the body's centre
        self._places: deque[Point] = deque(maxlen=2)  # of that centre on the floor
        self._heading, self._arms_m, self._weight = 0j, 0.0, 0.0  # fading sums

    def push(self, frames: Floats) -> tuple[Floats, Sequence[bool]]:
        """The poses, and for each whether the tracker broke down on the way to it."""
        poses, broken = zip(*map(self._pose, frames.tolist()), strict=True)
        return np.array(poses).reshape(len(frames), -1, 3), broken

    def _pose(self, frame: list[Point]) -> tuple[list[float], bool]:
        joints, lost = self._mender.mended(frame)
        left, right = joints[_SHOULDERS]
        centre = shoulders = _middle(left, right)
        heading = complex(right[0] - left[0], right[2] - left[2])
        bones = [math.dist(joints[index], joints[parent]) for index, parent in enumerate(_PARENTS)]
        if math.isnan(shoulders[0]):
            centre, heading, bones = _middle(joints[2], joints[3]), 1, 2 * bones[HANDS]
        wild = not (bones[0] < _LONGEST_FOREARM_M and bones[1] < _LONGEST_FOREARM_M)
        cos, sin, arm_m = self._build(
            *((_USUAL_HEADING, _USUAL_ARM_M) if wild else (heading, sum(bones) / 2))
        )

        x0, y0, z0 = centre
        points: list[Point] = [(x - x0, y - y0, z - z0) for x, y, z in (*joints[LIMBS], shoulders)]
        pose = [value / arm_m for x, y, z in points for value in (x * cos + z * sin, y, z * cos - x * sin)]
        return pose, self._jumped(points[HANDS], (x0, z0)) or lost or wild

    def _build(self, heading: complex, arm_m: float) -> tuple[float, float, float]:
        """The cosine and sine of the mean heading, and the mean length of an arm."""
        keep = 1 - _BUILD_RATE
        self._heading = keep * self._heading + heading
        self._arms_m = keep * self._arms_m + arm_m
        self._weight = keep * self._weight + 1
        angle = math.atan2(self._heading.imag, self._heading.real)
        return math.cos(angle), math.sin(angle), self._arms_m / self._weight + 1e-6

    def _jumped(self, hands: list[Point], place: Point) -> bool:
        hop = math.dist(place, self._places[0] if self._places else place)
        moves = list(map(math.dist, hands, self._hands or hands))
        self._hands = hands
        self._places.append(place)
        return not math.isnan(hop + sum(moves)) and (hop > _BODY_JUMP_M or max(moves) > _HAND_JUMP_M)


def poser(sensor: Sensor) -> Body | Phone:
    return Body() if sensor == "skeleton" else Phone()


def poses_of(sensor: Sensor, track: Track) -> Floats:
    """A whole recording's poses, without those that lack the arms."""
    kept, points = points_of(sensor, track)
    t, firsts = np.unique(track.t[kept], return_index=True)
    if (steps := np.diff(t)).max(initial=0) > _LONGEST_BRIDGE_S:
        t = np.cumsum([0, *np.minimum(steps, _LONGEST_BRIDGE_S)])
    samples = Track(t, points[firsts])
    if not len(samples):
        return points
    framer = Framer(t[0], samples.values[0])
    frames = np.concatenate([framer.push(batch).values for batch in batches_of(samples)])
    poses = poser(sensor).push(frames)[0] if len(frames) else frames
    return poses[np.isfinite(poses[:, ARMS]).all(axis=(1, 2))]
