"""Frames become poses: a body's limbs in its own axes and arm lengths, or a phone's acceleration in g."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from gesture_hmm.spotting.frames import Framer
from gesture_hmm.spotting.signals import RunningMean, length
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
_LOW_M: Final = 0.1  # an arm this far below its shoulder may leave the picture without being lost
_LONGEST_FOREARM_M: Final = 0.7
_FASTEST_HAND_M: Final = 0.9  # in one frame
_FASTEST_BODY_M: Final = 0.4  # over the floor in two frames, since a hop is averaged into both


def points_of(sensor: Sensor, track: Track) -> tuple[Flags, Floats]:
    """Which samples show anything that spotting follows, and that of them, as (samples, points, 3)."""
    points = track.values[:, _JOINTS] if sensor == "skeleton" else track.values[:, None, :3]
    seen = (np.abs(points) < _ABSURD).all(axis=2, keepdims=True)
    kept = seen.any(axis=(1, 2)) & np.isfinite(track.t)
    return kept, np.where(seen, points, np.nan)[kept]


class Phone:
    def push(self, frames: Floats) -> tuple[Floats, Flags]:
        return frames / GRAVITY, np.zeros(len(frames), bool)


class Body:
    """Legs that cannot be seen are NaN. A ninth point, the shoulders' middle, tells whether they are seen."""

    def __init__(self) -> None:
        self._last_seen = np.full((len(_JOINTS), 3), np.nan)
        self._unseen_for = np.full(len(_JOINTS), _BRIDGED_FRAMES + 1)
        self._recent: Floats | None = None
        self._build = RunningMean(0.03)

    def push(self, frames: Floats) -> tuple[Floats, Flags]:
        """The poses, and for each whether the tracker broke down on the way to it."""
        if self._unseen_for.any() or np.isnan(frames).any():
            joints, lost = map(np.array, zip(*map(self._mended, frames), strict=True))
        else:
            joints, lost, self._last_seen = frames, np.zeros(len(frames), bool), frames[-1]
        shoulders = (joints[:, 8] + joints[:, 9]) / 2
        headless = np.isnan(shoulders[:, :1])
        centre = np.where(headless, (joints[:, 2] + joints[:, 3]) / 2, shoulders)
        points = np.concatenate([joints[:, LIMBS], shoulders[:, None]], axis=1) - centre[:, None]
        forearms = length(joints[:, HANDS] - joints[:, ELBOWS])
        wild = ~(forearms < _LONGEST_FOREARM_M).all(axis=1)
        jumped = self._jumped(np.concatenate([points[:, HANDS], centre[:, None]], axis=1), headless[:, 0])

        upper_arms = np.where(headless, forearms, length(joints[:, ELBOWS] - joints[:, _SHOULDERS]))
        across = np.where(headless, (1, 0), joints[:, 9, ::2] - joints[:, 8, ::2])
        build = np.concatenate([across, (forearms + upper_arms).sum(axis=1, keepdims=True) / 2], axis=1)
        x, z, arm = self._build.push(np.where(wild[:, None], (0.01, 0, 0.55), build)).T[..., None]
        turned = (points[..., 0] + 1j * points[..., 2]) * np.exp(-1j * np.arctan2(z, x))
        points[..., 0], points[..., 2] = turned.real, turned.imag
        return points / (arm[..., None] + 1e-6), lost | wild | jumped

    def _mended(self, frame: Floats) -> tuple[Floats, bool]:
        """An arm below the picture hangs at rest. One that vanishes or appears while raised was lost."""
        seen, was_gone = ~np.isnan(frame[:, 0]), self._unseen_for > _BRIDGED_FRAMES
        is_first = np.isnan(self._last_seen).all()
        self._unseen_for = np.where(seen, 0, self._unseen_for + 1)
        self._last_seen = np.where(seen[:, None], frame, self._last_seen)
        gone = self._unseen_for > _BRIDGED_FRAMES
        joints = np.where(gone[:, None], np.nan, self._last_seen)
        shoulders = joints[[8, 9, 8, 9]]
        joints[ARMS] = np.where(gone[ARMS, None], shoulders + _HANGING_M, joints[ARMS])
        changed = gone != was_gone
        raised = self._last_seen[ARMS, 1] > shoulders[:, 1] - _LOW_M
        return joints, not is_first and bool((changed[ARMS] & raised).any() or changed[_SHOULDERS].any())

    def _jumped(self, marks: Floats, headless: Flags) -> Flags:
        """`marks` are both hands, from the body's centre, and that centre."""
        marks = np.concatenate([marks[[0, 0]] if self._recent is None else self._recent, marks])
        self._recent = marks[-2:]
        flung = (length(marks[2:, HANDS] - marks[1:-1, HANDS]) > _FASTEST_HAND_M).any(axis=1)
        # Elbows swing, so a centre that is taken from them may move faster.
        return flung | (length(marks[2:, 2, ::2] - marks[:-2, 2, ::2]) > _FASTEST_BODY_M * (1 + headless / 2))


def poser(sensor: Sensor) -> Body | Phone:
    return Body() if sensor == "skeleton" else Phone()


def poses_of(sensor: Sensor, track: Track) -> Floats:
    """A whole recording's poses, without those that lack the arms."""
    kept, points = points_of(sensor, track)
    samples = Track(track.t[kept], points)
    frames = Framer(samples.t[0], samples.values[0]).push(samples) if len(samples) else samples
    poses = poser(sensor).push(frames.values)[0] if len(frames) else frames.values
    return poses[np.isfinite(poses[:, ARMS]).all(axis=(1, 2))]
