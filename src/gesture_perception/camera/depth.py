"""Read the depth of each landmark, where it may lie on a silhouette's edge, in a hole or behind an arm."""

from itertools import product
from typing import Final

import numpy as np

from gesture_perception.camera import landmarks as at
from gesture_perception.camera.body import SEEN_FROM
from gesture_perception.camera.frames import Depth, Frame
from gesture_perception.camera.landmarks import Pose
from gesture_perception.recording import Floats

_WINDOW_M: Final = 0.05  # how far to each side of a landmark to look
_GRID: Final = np.array(sorted(product(np.linspace(-1, 1, 9), repeat=2), key=np.linalg.norm))  # centre first
_FEWEST_READINGS: Final = 5  # fewer are speckle
_SURFACE_M: Final = 0.12  # readings this close behind the nearest are the same limb
_TRUNK_SLACK_M: Final = 0.22
_LIMB_SLACK_M: Final = 0.15

# Each pair of landmarks, the pair it hangs from, and how far it can reach in front of the trunk.
_LIMBS: Final = (
    (at.EARS, at.SHOULDERS, 0.3),
    (at.ELBOWS, at.SHOULDERS, 0.42),
    (at.WRISTS, at.ELBOWS, 0.8),
    (at.LITTLE_FINGERS, at.WRISTS, 0.9),
    (at.INDEX_FINGERS, at.WRISTS, 0.9),
    (at.KNEES, at.HIPS, 0.6),
    (at.ANKLES, at.KNEES, 1.0),
    (at.HEELS, at.ANKLES, 1.1),
    (at.TOES, at.ANKLES, 1.2),
)


def measured_depths(pose: Pose, frame: Frame, judged: Floats) -> Floats | None:
    """The depths in metres, or None if the trunk has no readings.

    Working outwards from the trunk, a landmark takes the nearest surface that its limb could reach, which
    is never the wall behind it. Where there is none, it keeps the relief of the `judged` depths.
    """
    if frame.depth is None:
        return None
    chest = _readings(frame.depth, frame, at.trunk_pixels(pose))
    chest = chest[np.isfinite(chest)]
    if len(chest) < _FEWEST_READINGS:
        return None
    distance = float(np.sort(chest)[len(chest) * 2 // 3])  # the nearer readings may be crossed arms
    radius = _WINDOW_M / distance * np.array([frame.lens.fx, frame.lens.fy])
    windows = _readings(frame.depth, frame, pose.pixels[:, None] + _GRID * radius)
    windows[pose.visibility < SEEN_FROM] = np.inf

    trunk = [*at.SHOULDERS, *at.HIPS]
    depths = judged - judged[trunk].mean() + distance
    for mark in trunk:
        depths[mark] = _surface(
            windows[mark], distance - _TRUNK_SLACK_M, distance + _TRUNK_SLACK_M, depths[mark]
        )
    for pair, parents, reach in _LIMBS:
        for mark, parent in zip(pair, parents, strict=True):
            expected = depths[parent] + judged[mark] - judged[parent]
            farthest = max(expected, depths[parent]) + _LIMB_SLACK_M
            depths[mark] = _surface(windows[mark], distance - reach, farthest, expected)
    return depths


def _readings(depth: Depth, frame: Frame, pixels: Floats) -> Floats:
    """Metres at the colour image's pixels, and infinity where there is no reading."""
    size = np.array(depth.image.shape[::-1])
    cells = np.floor((pixels + 0.5) * size / frame.colour.shape[1::-1]).astype(int)
    inside = ((cells >= 0) & (cells < size)).all(axis=-1)
    cells[~inside] = 0
    metres = depth.image[cells[..., 1], cells[..., 0]].astype(float) * depth.metres_per_unit
    return np.where(inside & (metres > 0), metres, np.inf)


def _surface(window: Floats, nearest: float, farthest: float, otherwise: float) -> float:
    """Of the nearest thing in the window, the part that is closest to the landmark."""
    readings = window[(window >= nearest) & (window <= farthest)]
    if len(readings) < _FEWEST_READINGS:
        return otherwise
    front = np.sort(readings)[_FEWEST_READINGS - 1]
    central = np.sort(readings[readings <= front + _SURFACE_M][:_FEWEST_READINGS])
    return float(central[_FEWEST_READINGS // 2])
