"""Frames become poses: a body's limbs in its own axes and arm lengths, or a phone's acceleration in g."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from gesture_hmm.default.signals import lengths
from gesture_hmm.spotting.frames import Framer, batches_of
from gesture_hmm.spotting.signals import RunningMean
from gesture_perception.joints import JOINT_INDEX
from gesture_perception.recording import GRAVITY, Floats, Sensor, Track

Flags = NDArray[np.bool_]

_PAIRS: Final = ("hand", "elbow", "knee", "ankle", "shoulder")
_JOINTS: Final = np.array([JOINT_INDEX[f"{joint}_{side}"] for joint in _PAIRS for side in ("left", "right")])
HANDS, ELBOWS, ARMS, LIMBS, _SHOULDERS = slice(0, 2), slice(2, 4), slice(0, 4), slice(0, 8), slice(8, 10)

_ABSURD: Final = 1e4  # no joint is this many metres away, and no phone this violently shaken
_BRIDGED_FRAMES: Final = 3  # a joint that blinks out for no longer keeps its place
_HANGING_M: Final = np.array(
    [[0, -0.55, 0]] * 2 + [[0, -0.27, 0]] * 2
)  # hands and elbows, from the shoulders
_ABOVE: Final = np.array([8, 9, 8, 9])  # the shoulder of each hand and elbow
_PARENTS: Final = np.array([2, 3, 8, 9])  # and the joint that it hangs from
_LOW_M: Final = 0.2  # below the shoulder
_SINKING_M: Final = 0.04  # in two frames
_BUILD_RATE: Final = 0.07  # arm length and heading are means over about a second
_LONGEST_FOREARM_M: Final = 0.7
# How far each hand can get in one frame, and the body in two, since a hop is averaged into both.
_FARTHEST_M: Final = np.array([0.9, 0.9, 0.4])
_USUAL_BUILD: Final = (0.01, 0, 0.55)  # stands in for wild joints: hardly a heading, and an arm in metres


def points_of(sensor: Sensor, track: Track) -> tuple[Flags, Floats]:
    """Which samples show anything that spotting follows, and that of them, as (samples, points, 3)."""
    points = track.values[:, _JOINTS] if sensor == "skeleton" else track.values[:, None, :3]
    seen = (np.abs(points) < _ABSURD).all(axis=2, keepdims=True)
    kept = np.any(seen, axis=(1, 2)) & np.isfinite(track.t)
    return kept, np.where(seen, points, np.nan)[kept]


def _heights(joints: Floats) -> Floats:
    return joints[..., ARMS, 1] - joints[..., _ABOVE, 1]


class Phone:
    def push(self, frames: Floats) -> tuple[Floats, Flags]:
        return frames / GRAVITY, np.zeros(len(frames), bool)


class _Mender:
    """Fills in joints that are not seen.

    A camera that shows only the upper body loses each hand as it sinks, and then it is taken to hang.
    A hand that vanishes anywhere else was lost by the tracker, and so were shoulders that vanish.
    """

    def __init__(self) -> None:
        self._joints = np.full((len(_JOINTS), 3), np.nan)
        self._unseen_for = np.full(len(_JOINTS), _BRIDGED_FRAMES + 1)
        self._heights = np.full((3, ARMS.stop), -np.inf)  # of each, the last times that it was seen

    def push(self, frames: Floats) -> tuple[Floats, Flags]:
        """The joints, and for each frame whether something was lost or found in it."""
        if self._unseen_for.any() or np.isnan(frames).any():
            joints, lost = zip(*map(self._mended, frames), strict=True)
            return np.array(joints), np.array(lost)
        self._joints = frames[-1]
        self._heights = np.concatenate([self._heights, _heights(frames)])[-3:]
        return frames, np.zeros(len(frames), bool)

    def _mended(self, frame: Floats) -> tuple[Floats, bool]:
        seen, was_gone = ~np.isnan(frame[:, 0]), self._unseen_for > _BRIDGED_FRAMES
        self._unseen_for = np.where(seen, 0, self._unseen_for + 1)
        gone = self._unseen_for > _BRIDGED_FRAMES
        changed = (gone != was_gone) & ~np.isnan(self._joints).all()
        earlier, last = self._heights[0], self._heights[-1]
        sunk = (last < -_LOW_M) | ((last < _SINKING_M) & (last < earlier - _SINKING_M))
        lost = (changed[HANDS] & ~sunk[HANDS]).any() or changed[_SHOULDERS].any()

        joints = np.where((seen | gone)[:, None], frame, self._joints)
        hanging = joints[_ABOVE] + _HANGING_M
        sinking = np.where(gone[ARMS, None], hanging, (joints[ARMS] + hanging) / 2)
        hangs = ~seen[ARMS] & (sunk | gone[ARMS]) & ~np.isnan(hanging[:, 0])
        joints[ARMS] = np.where(hangs[:, None], sinking, joints[ARMS])
        self._joints = joints
        self._heights = np.where(seen[ARMS], [*self._heights[1:], _heights(joints)], self._heights)
        return joints, bool(lost)


class Body:
    """Legs that cannot be seen are NaN. A ninth point, the shoulders' middle, tells whether they are seen."""

    def __init__(self) -> None:
        self._mender = _Mender()
        self._recent: Floats | None = None
        self._build = RunningMean(_BUILD_RATE)

    def push(self, frames: Floats) -> tuple[Floats, Flags]:
        """The poses, and for each whether the tracker broke down on the way to it."""
        joints, lost = self._mender.push(frames)
        shoulders = (joints[:, 8:9] + joints[:, 9:]) / 2
        bones = lengths(joints[:, ARMS] - joints.take(_PARENTS, axis=1))[..., 0]
        centre, across = shoulders, joints[:, 9, ::2] - joints[:, 8, ::2]
        if (shoulderless := np.isnan(across[:, :1])).any():
            centre = np.where(shoulderless[..., None], (joints[:, 2:3] + joints[:, 3:4]) / 2, shoulders)
            across = np.where(shoulderless, (1, 0), across)
            bones = np.where(shoulderless, bones[:, [0, 1, 0, 1]], bones)
        points = np.concatenate([joints[:, LIMBS], shoulders], axis=1) - centre
        wild = ~(bones[:, HANDS] < _LONGEST_FOREARM_M).all(axis=1)
        broken = lost | wild | self._jumped(np.concatenate([points[:, HANDS], centre * (1, 0, 1)], axis=1))

        build = np.concatenate([across, bones.sum(axis=1, keepdims=True) / 2], axis=1)
        build[wild] = _USUAL_BUILD
        x, z, arm = self._build.push(build).T[..., None]
        turned = (points[..., 0] + 1j * points[..., 2]) * np.exp(-1j * np.arctan2(z, x))
        points[..., 0], points[..., 2] = turned.real, turned.imag
        return points / (arm[..., None] + 1e-6), broken

    def _jumped(self, marks: Floats) -> Flags:
        """`marks` are both hands, from the body's centre, and that centre's place on the floor."""
        marks = np.concatenate([marks[[0, 0]] if self._recent is None else self._recent, marks])
        self._recent = marks[-2:]
        moves = marks[2:] - marks[1:-1]
        moves[:, 2] = marks[2:, 2] - marks[:-2, 2]
        return (lengths(moves)[..., 0] - _FARTHEST_M).max(axis=1) > 0


def poser(sensor: Sensor) -> Body | Phone:
    return Body() if sensor == "skeleton" else Phone()


def poses_of(sensor: Sensor, track: Track) -> Floats:
    """A whole recording's poses, without those that lack the arms."""
    kept, points = points_of(sensor, track)
    t, firsts = np.unique(track.t[kept], return_index=True)
    samples = Track(t, points[firsts])
    if not len(samples):
        return points
    framer = Framer(t[0], samples.values[0])
    frames = np.concatenate([framer.push(batch).values for batch in batches_of(samples)])
    poses = poser(sensor).push(frames)[0] if len(frames) else frames
    return poses[np.isfinite(poses[:, ARMS]).all(axis=(1, 2))]
