"""The features of each frame: several views of a trace side by side, each blind to other differences.

Every function takes a batch of traces, (takes, FRAMES, vectors, 3).
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

import numpy as np

from gesture_hmm.default.signals import lengths, squares
from gesture_hmm.default.traces import ELBOWS, FRAMES, HANDS, SHOULDERS, VECTORS
from gesture_perception.recording import Floats, Sensor

_MEAN: Final = np.full((1, FRAMES), 1 / FRAMES)  # as matrices, which are quicker than reductions this small
_CENTRE: Final = np.eye(FRAMES) - _MEAN
_SLOPE: Final = np.gradient(np.eye(FRAMES), axis=0)
_NEXT, _PREVIOUS = np.array([1, 2, 0]), np.array([2, 0, 1])
W = dict(
    raw=0.04,
    shape=1,
    dir=1,
    vel=0.5,
    tw=0.7,
    mag=0.4,
    curl=0.7,
    inv=0.6,
    gy=1,
    ang=0.7,
    pose=1,
    sshape=1,
    sdir=1,
    jdir=1,
    elbow=0.7,
    leg=0.9,
    root=2,
    torso=1,
    dk=0.5,
    sdk=1.5,
)


class Layout(NamedTuple):
    """What a sensor may measure: the first so many vectors of a trace."""

    vectors: int
    views: Callable[[Floats], tuple[Floats, Floats]]  # features (takes, FRAMES, n), and each motion's size


def _size(motion: Floats) -> Floats:
    return np.sqrt(_MEAN @ squares(motion))


def _scaled(motion: Floats, noise: float = 1e-6) -> Floats:
    """To unit size, unless it is as small as the noise."""
    return motion / (_size(motion) + noise)


def _softened(motion: Floats, noise: float) -> Floats:
    """To unit size with the peaks flattened, since people differ most in how hard they move."""
    size = lengths(motion)
    size += 0.1 * np.sqrt(_MEAN @ size**2) + noise
    return motion / np.sqrt(size * (_MEAN @ size))


def _direction(motion: Floats, slowness: float) -> Floats:
    """Where the motion is heading, fading out below this share of its mean speed."""
    steps = _SLOPE @ motion
    speed = lengths(steps)
    return _scaled(steps / (speed + (slowness * (_MEAN @ speed) + 1e-6)))


def _cross(a: Floats, b: Floats) -> Floats:
    return a.take(_NEXT, -1) * b.take(_PREVIOUS, -1) - a.take(_PREVIOUS, -1) * b.take(_NEXT, -1)


def _dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("...i,...i->...", a, b)[..., None]


def _phone(traces: Floats) -> tuple[Floats, Floats]:
    raw = traces[:, :, 0]
    strength, motion = lengths(raw), _CENTRE @ raw
    up = _MEAN @ raw
    up /= lengths(up) + 1e-6
    shape, heading = _softened(motion, 0.02), _direction(motion, W["dk"])
    velocity = _softened(_CENTRE @ traces[:, :, 1], 1e-4)
    curl = _cross(shape, heading)
    # These four are the same however the phone is held.
    gripless = [
        _dot(shape, heading),
        _dot(shape, velocity),
        _dot(curl, up),
        _dot(_cross(velocity, shape), up),
    ]
    views = [
        W["raw"] * raw,
        W["shape"] * shape,
        W["dir"] * heading,
        W["vel"] * velocity,
        W["tw"] * _softened(_CENTRE @ (raw / (strength + 2)), 0.002),  # tilt
        W["mag"] * _softened(_CENTRE @ strength, 0.02),
        W["curl"] * curl,
        W["inv"] * np.concatenate(gripless, axis=2),
    ]
    if traces.shape[2] > 2:
        views += [
            W["gy"] * _softened(traces[:, :, 2], 0.02),
            W["ang"] * _softened(_CENTRE @ traces[:, :, 3], 1e-3),
        ]
    return np.concatenate(views, axis=2), _size(motion)[:, 0, 0]


def _arms(traces: Floats) -> tuple[Floats, Floats]:
    return _posture(traces * np.array([0.5, 0.5, 0.5 * W["elbow"], 0.5 * W["elbow"]])[:, None])


def _body(traces: Floats) -> tuple[Floats, Floats]:
    """Joints about the shoulders, in arm lengths, as if the person faced the camera."""
    takes = len(traces)
    across = (_MEAN @ (traces[:, :, 5] - traces[:, :, 4]))[:, 0]
    yaw = np.arctan2(across[:, 2] * np.sign(across[:, 0]), np.abs(across[:, 0]))
    turn = np.zeros((takes, 3, 3))
    turn[:, 0, 0] = turn[:, 2, 2] = np.cos(yaw)
    turn[:, 2, 0] = np.sin(yaw)
    turn[:, 0, 2] = -turn[:, 2, 0]
    turn[:, 1, 1] = 1
    upper_arms = np.sort(lengths(traces[:, :, SHOULDERS] - traces[:, :, ELBOWS]).reshape(takes, -1))
    turn /= 1 + upper_arms[:, FRAMES, None, None]
    joints = (traces.reshape(takes, -1, 3) @ turn).reshape(traces.shape)
    chest = 0.5 * (joints[:, :, 4] + joints[:, :, 5])
    joints -= chest[:, :, None]
    joints[:, :, ELBOWS] *= W["elbow"]
    joints[:, :, 7:] *= W["leg"]
    joints[:, :, 4] *= 1.4 * W["torso"]
    joints[:, :, 5] = W["root"] * (
        _CENTRE @ chest
    )  # one shoulder now mirrors the other, so its place is free
    return _posture(joints)


def _posture(joints: Floats) -> tuple[Floats, Floats]:
    pose = joints.reshape(len(joints), FRAMES, -1)
    motion = _CENTRE @ pose
    steps = (_SLOPE @ motion).reshape(joints.shape)
    speeds = lengths(steps)[..., 0]
    busiest = (_MEAN @ speeds).max(axis=2, keepdims=True)
    each_heading = (steps / (speeds + (W["sdk"] * busiest + 1e-6))[..., None]).reshape(pose.shape)
    views = [
        W["pose"] * pose,
        W["sshape"] * _scaled(motion, 0.005),
        W["sdir"] * _direction(motion, W["sdk"]),
        W["jdir"] * _scaled(each_heading),
    ]
    return np.concatenate(views, axis=2), _size(motion)[:, 0, 0]


LAYOUTS: Final[dict[Sensor, tuple[Layout, ...]]] = {  # the richest first
    "skeleton": (
        Layout(VECTORS["skeleton"], _body),
        Layout(SHOULDERS.stop, _body),
        Layout(ELBOWS.stop, _arms),
    ),
    "phone": (Layout(VECTORS["phone"], _phone), Layout(2, _phone)),
}
