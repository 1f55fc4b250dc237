"""A clip as a fixed number of frames, each holding several views of the motion."""

from __future__ import annotations

import numpy as np

from gesture_perception.joints import JOINT_INDEX, REQUIRED_JOINTS
from gesture_perception.recording import Floats, Sensor, Track

FRAMES = 32
_FINE = 96
_ARMS = [JOINT_INDEX[name] for name in REQUIRED_JOINTS]


def resample(x: Floats, values: Floats, at: Floats) -> Floats:
    return np.column_stack([np.interp(at, x[seen], v[seen]) for v in values.T for seen in [np.isfinite(v)]])


def frames(sensor: Sensor, track: Track) -> Floats | None:
    """None if the track lacks the hands and elbows, or the accelerometer."""
    raw = track.values[:, _ARMS].reshape(len(track), -1) if sensor == "skeleton" else track.values[:, :3]
    if not np.isfinite(raw).any(axis=0).all():
        return None
    fine = resample(track.t, raw, np.linspace(track.t[0], track.t[-1], _FINE))
    fine[1:-1] = (fine[:-2] + fine[1:-1] + fine[2:]) / 3
    if sensor == "skeleton":
        joints = fine.reshape(_FINE, 4, 3)
        forearm = np.median(np.linalg.norm(joints[:, ::2] - joints[:, 1::2], axis=2)) + 1e-9
        fine = (joints - joints[:, 1::2].mean(axis=(0, 1))).reshape(_FINE, -1) / (2 * forearm)
    else:
        fine /= 10
    steps = np.linalg.norm(np.diff(fine, axis=0), axis=1)
    path = np.concatenate([[0], np.cumsum(steps + 0.2 * steps.mean() + 1e-9)])
    pose = resample(path, fine, np.linspace(0, path[-1], FRAMES))
    shape = pose - pose.mean(axis=0)
    shape /= np.sqrt((shape**2).sum(axis=1).mean()) + 0.02
    direction = np.gradient(shape, axis=0)
    direction /= np.linalg.norm(direction, axis=1, keepdims=True) + 0.05
    return np.hstack([0.5 * pose, shape, direction])
