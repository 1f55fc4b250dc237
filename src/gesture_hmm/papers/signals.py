"""What each paper makes of a track before any model sees it: (frames, features), evenly spaced."""

from __future__ import annotations

from typing import Final

import numpy as np

from gesture_perception.joints import BOTH_HANDS, JOINT_INDEX, REQUIRED_JOINTS
from gesture_perception.recording import Floats, Track

KINECT_STEP_S: Final = 1 / 30
PHONE_STEP_S: Final = 0.021
LEAST_CHANGE: Final = 0.3  # m/s²
MAX_FRAMES: Final = 1000  # a longer clip is sampled more thinly, which bounds every method's cost
ARM_JOINTS: Final = [JOINT_INDEX[name] for name in REQUIRED_JOINTS]


def distances_and_directions(skeleton: Track) -> Floats:
    """The first paper's eight numbers: each hand's and elbow's distance from its start, then its heading."""
    points = _evenly(skeleton.t, skeleton.values[:, ARM_JOINTS], KINECT_STEP_S)
    distances = np.linalg.norm(points - points[0], axis=2)
    moves = np.diff(points, axis=0, prepend=points[:1])
    moves[0] = moves[min(1, len(moves) - 1)]
    return np.hstack([distances, np.arctan2(moves[..., 1], moves[..., 0])])


def plane_acceleration(phone: Track) -> Floats:
    """The second paper's preparation: threshold filter, 21 ms steps, five-point average, x and y."""
    kept = changed_samples(phone.values[:, :3])
    return five_point_average(_evenly(phone.t[kept], phone.values[kept, :2], PHONE_STEP_S))


def plane_hand_paths(skeleton: Track) -> Floats:
    """That preparation for a skeleton, which the paper lacks: x and y of both hands from their start."""
    points = _evenly(skeleton.t, skeleton.values[:, BOTH_HANDS, :2], KINECT_STEP_S)
    return five_point_average((points - points[0]).reshape(len(points), -1))


def changed_samples(accelerations: Floats) -> list[int]:
    """The samples that differ enough from the last one kept. From the very last, a fast sensor keeps none."""
    kept = []
    last_x = last_y = last_z = np.inf
    for index, (x, y, z) in enumerate(accelerations.tolist()):
        if (
            abs(x - last_x) >= LEAST_CHANGE
            or abs(y - last_y) >= LEAST_CHANGE
            or abs(z - last_z) >= LEAST_CHANGE
        ):
            kept.append(index)
            last_x, last_y, last_z = x, y, z
    return kept or [0]


def five_point_average(frames: Floats) -> Floats:
    padded = np.concatenate([frames[:1], frames[:1], frames, frames[-1:], frames[-1:]])
    return (padded[:-4] + padded[1:-3] + frames + padded[3:-1] + padded[4:]) / 5


def _evenly(t: Floats, values: Floats, step_s: float) -> Floats:
    elapsed = t - t[0]
    step_s = max(step_s, elapsed[-1] / (MAX_FRAMES - 1))
    times = np.arange(int(elapsed[-1] / step_s + 1e-2) + 1) * step_s
    return Track(elapsed, values).at(times)
