"""The features of each frame: several views of a trace side by side, each blind to other differences.

Every function takes a batch of traces, (takes, FRAMES, vectors, 3).
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final, NamedTuple

import numpy as np

from gesture_hmm.default.signals import dot, lengths, squares
from gesture_hmm.default.traces import ELBOWS, FRAMES, SHOULDERS, VECTORS
from gesture_perception.recording import Floats, Sensor

MEAN: Final = np.full((1, FRAMES), 1 / FRAMES)  # as matrices, which are quicker than reductions this small
_CENTRE: Final = np.eye(FRAMES) - MEAN
_SLOPE: Final = np.gradient(np.eye(FRAMES), axis=0)
_NEXT, _PREVIOUS = np.array([1, 2, 0]), np.array([2, 0, 1])
_ENDS: Final = np.isin(np.arange(FRAMES), (0, 1, FRAMES - 2, FRAMES - 1))[None] / 4
# Of acceleration, velocity, tilt, force, angle and turn rate.
_PHONE_NOISES: Final = np.array([0.02, 1e-4, 0.002, 0.02, 1e-3, 0.02])[:, None, None, None]
_LEVELLING: Final = 0.75
_ALONG_X: Final = np.array([1.0, 0.0, 0.0])
# Hands, elbows, the line of the shoulders, the chest's travel, the head, and the legs.
_JOINT_WEIGHTS: Final = np.repeat([1, 1, 0.7, 0.7, 1.4, 2, 1, 0.6, 0.6, 0.6, 0.6], 3)
_JOINT_WEIGHTS[17] = 0.8  # the depth of the chest, which drifts before a webcam

Views = tuple[Floats, Floats]  # the features, (takes, FRAMES, n), and the size of each motion


class Layout(NamedTuple):
    """What a sensor may measure: the first so many vectors of a trace."""

    vectors: int
    views: Callable[[Floats, Floats], Views]  # of traces, given the usual grip


def _size(motion: Floats) -> Floats:
    return np.sqrt(MEAN @ squares(motion))


def _scaled(motion: Floats, noise: float = 1e-6) -> Floats:
    """To unit size, unless it is as small as the noise."""
    return motion / (_size(motion) + noise)


def _softened(motion: Floats, noise: Floats) -> tuple[Floats, Floats]:
    """To unit size with the peaks flattened, since people differ most in how hard they move. And its size."""
    square = squares(motion)
    size = np.sqrt(MEAN @ square)
    length = np.sqrt(square) + (0.1 * size + noise)
    return motion / np.sqrt(length * (MEAN @ length)), size


def _direction(motion: Floats, slowness: float) -> Floats:
    """Where the motion is heading, fading out below this share of its mean speed."""
    steps = _SLOPE @ motion
    speed = lengths(steps)
    return _scaled(steps / (speed + (slowness * (MEAN @ speed) + 1e-6)))


def _cross(a: Floats, b: Floats) -> Floats:
    return a.take(_NEXT, -1) * b.take(_PREVIOUS, -1) - a.take(_PREVIOUS, -1) * b.take(_NEXT, -1)


def _grips(traces: Floats) -> list[list[float]]:
    """Which way is up on the phone before and after each gesture."""
    return [
        [value / (math.hypot(*up) + 1e-6) for value in up] for (up,) in (_ENDS @ traces[:, :, 0]).tolist()
    ]


def usual_grip(traces: Floats) -> Floats:
    """The takes' mean grip. It is short if they disagree, and then clips are hardly turned."""
    return np.mean(_grips(traces), axis=0)


def _levelled(traces: Floats, grip: Floats) -> Floats:
    """Turned most of the way to the usual grip. The rest stays, since a grip may be part of a gesture."""
    turns = np.array([_turn(own, grip.tolist()) for own in _grips(traces)])
    return (traces.reshape(len(traces), -1, 3) @ turns).reshape(traces.shape)


def _turn(own: list[float], usual: list[float]) -> list[list[float]]:
    """Cayley's formula for the rotation of row vectors, in plain numbers because it is so small."""
    x, y, z = (
        0.5 * _LEVELLING * (own[i] * usual[j] - own[j] * usual[i]) for i, j in ((1, 2), (2, 0), (0, 1))
    )
    k = 2 / (1 + x * x + y * y + z * z)
    return [
        [1 - k * (y * y + z * z), k * (x * y + z), k * (x * z - y)],
        [k * (x * y - z), 1 - k * (x * x + z * z), k * (y * z + x)],
        [k * (x * z + y), k * (y * z - x), 1 - k * (x * x + y * y)],
    ]


def _shaking(amplitude: Floats, size: Floats) -> Floats:
    """When, and along which axis, the phone shakes. It fades out if there is little."""
    root = np.sqrt(amplitude)
    return root / (_size(root) / 1.7 + np.sqrt(0.1 * size + 1e-4))


def _phone(traces: Floats, grip: Floats) -> Views:
    """Like operations are stacked into one call: at this size, NumPy's time goes by the call."""
    level = _levelled(traces, grip).transpose(2, 0, 1, 3)
    acceleration, has_gyroscope = level[0], len(level) > 3
    strength, up = lengths(acceleration), MEAN @ acceleration
    up /= lengths(up) + 1e-6
    tilt, force = acceleration / (strength + 2), strength * _ALONG_X
    curves = np.array([acceleration, level[1], tilt, force, *((level[4], level[3]) if has_gyroscope else ())])
    curves[:5] -= MEAN @ curves[:5]  # all but the turn rate
    (shape, velocity, tilt, force, *gyroscope), sizes = _softened(curves, _PHONE_NOISES[: len(curves)])
    heading = _direction(curves[0], 0.5)
    pairs = np.array([shape, velocity]), np.array([heading, shape])
    curls = _cross(*pairs)
    gripless = 0.6 * np.concatenate([dot(*pairs), curls @ up.transpose(0, 2, 1)])  # the same in any grip
    shaking = _shaking(traces.transpose(2, 0, 1, 3)[2::3], sizes[::5])
    views = [0.02 * traces[:, :, 0], shape, heading, 0.5 * velocity, 0.7 * tilt, 0.4 * force[..., :1]]
    views += [0.8 * curls[0], *gripless, *shaking]
    if has_gyroscope:
        angle, turning = gyroscope
        views += [turning, 0.7 * angle]
    return np.concatenate(views, axis=2), sizes[0, :, 0, 0]


def _arms(traces: Floats, _grip: Floats) -> Views:
    return _posture(0.5 * traces)


def _body(traces: Floats, _grip: Floats) -> Views:
    """In arm lengths, as if the person faced the camera."""
    takes = len(traces)
    across = (MEAN @ (traces[:, :, 5] - traces[:, :, 4]))[:, 0]
    yaw = np.arctan2(across[:, 2] * np.sign(across[:, 0]), np.abs(across[:, 0]))
    turn = np.zeros((takes, 3, 3))
    turn[:, 0, 0] = turn[:, 2, 2] = np.cos(yaw)
    turn[:, 2, 0] = np.sin(yaw)
    turn[:, 0, 2] = -turn[:, 2, 0]
    turn[:, 1, 1] = 1
    upper_arms = np.sort(lengths(traces[:, :, SHOULDERS] - traces[:, :, ELBOWS]).reshape(takes, -1))
    turn /= 1 + upper_arms[:, FRAMES, None, None]
    joints = (traces.reshape(takes, -1, 3) @ turn).reshape(traces.shape)
    return _posture(joints)


def _posture(joints: Floats) -> Views:
    takes, _, count, _ = joints.shape
    flat = (takes, FRAMES, -1)
    upper = min(count, SHOULDERS.stop)
    bones = joints[:, :, : upper - 2] - joints[:, :, 2:upper]
    placed = _about_chest(joints) if count > ELBOWS.stop else joints
    pose = placed.reshape(flat) * _JOINT_WEIGHTS[: 3 * count]
    motion = _CENTRE @ pose
    steps = (_SLOPE @ motion).reshape(joints.shape)
    speeds = lengths(steps)[..., 0]
    busiest = (MEAN @ speeds).max(axis=2, keepdims=True)
    each_heading = steps / (speeds + (1.5 * busiest + 1e-6))[..., None]
    views = [
        pose,
        _scaled(motion, 0.005),
        _direction(motion, 1.5),
        _scaled(each_heading.reshape(flat)),
        0.4 * (bones / (lengths(bones) + 1e-6)).reshape(flat),
        0.4 * np.log(lengths(joints[:, :, 0] - joints[:, :, 1]) + 0.25),  # whether the hands meet
    ]
    return np.concatenate(views, axis=2), _size(motion)[:, 0, 0]


def _about_chest(joints: Floats) -> Floats:
    chest = 0.5 * (joints[:, :, 4] + joints[:, :, 5])
    about = joints - chest[:, :, None]
    about[:, :, 5] = _CENTRE @ chest  # one shoulder now mirrors the other, so its place is free
    return about


LAYOUTS: Final[dict[Sensor, tuple[Layout, ...]]] = {  # the richest first
    "skeleton": (
        Layout(VECTORS["skeleton"], _body),
        Layout(SHOULDERS.stop, _body),
        Layout(ELBOWS.stop, _arms),
    ),
    "phone": (Layout(VECTORS["phone"], _phone), Layout(3, _phone)),
}
