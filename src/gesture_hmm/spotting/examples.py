"""The takes that become chains: trimmed of stillness, and no more of them than a gesture needs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from gesture_hmm.default.signals import covering, lengths
from gesture_hmm.spotting.features import Features, View, liveliness, views_of
from gesture_hmm.spotting.poses import ARMS, poses_of
from gesture_hmm.spotting.signals import rows_at
from gesture_perception.recording import Floats, Sensor, Track

FEWEST_FRAMES: Final = 4
MOST_FRAMES: Final = 150
_LEAD_IN: Final = 8  # frames kept before the motion, on which its features depend
_TREMOR: Final = 0.15  # of a take's brisk speed; slower motion counts as stillness
# The part of a take's path that is kept. An arm's gesture is known before the arm is down again,
# but only coming to rest tells a phone's gesture from the start of another.
_KEPT: Final = {"skeleton": (0.03, 0.95), "phone": (0.02, 0.98)}


class Example(NamedTuple):
    gesture: str
    poses: Floats
    first: int  # the pose at which the motion starts

    @property
    def view(self) -> View:
        return views_of(self.poses.sum(axis=0, keepdims=True, dtype=float))[0]

    def features(self, sensor: Sensor, view: View, tempo: float = 1.0) -> Floats:
        """At another tempo a phone's acceleration changes too, by the square."""
        poses = self.poses.astype(np.float64)
        if tempo != 1:
            gravity = poses.mean(axis=0)
            poses = gravity + tempo**2 * (rows_at(poses, np.arange(0, len(poses) - 1, tempo)) - gravity)
        return Features(sensor, view).push(poses)[int(self.first / tempo) :]

    def backwards(self) -> Example:
        return Example(self.gesture, self.poses[::-1], 0)


def steady_poses(sensor: Sensor, track: Track) -> Floats:
    """Poses in which each point is either always there or never."""
    poses = poses_of(sensor, track)
    for point in np.flatnonzero(np.isnan(poses[..., 0]).any(axis=0)):
        seen = np.flatnonzero(~np.isnan(poses[:, point, 0]))
        if 2 * len(seen) > len(poses):
            places = np.interp(np.arange(len(poses)), seen, np.arange(len(seen)))
            poses[:, point] = rows_at(poses[seen, point, None], places)[:, 0]
    return poses


def example_of(gesture: str, sensor: Sensor, track: Track) -> Example | None:
    """None if too little of the take can be seen."""
    whole = Example(gesture, steady_poses(sensor, track), 0)
    if len(whole.poses) < FEWEST_FRAMES:
        return None
    if sensor == "skeleton":
        speeds = liveliness(whole.features(sensor, whole.view))
    else:
        speeds = lengths(np.diff(whole.poses, axis=0, prepend=whole.poses[:1])).ravel()
    path = np.cumsum(np.maximum(speeds - _TREMOR * np.sort(speeds)[int(0.9 * len(speeds))], 0) + 1e-9)
    first, last = path.searchsorted(path[-1] * np.array(_KEPT[sensor])).tolist()
    stop = min(max(last + 1, FEWEST_FRAMES), first + MOST_FRAMES)
    first = min(first, stop - FEWEST_FRAMES)
    lead_in = min(first, _LEAD_IN)
    return Example(gesture, whole.poses[first - lead_in : stop].astype(np.float16), lead_in)


def most_typical(examples: Sequence[Example], count: int) -> list[Example]:
    """So many takes, chosen so that each of the others is near to one of them."""
    if len(examples) <= count:
        return list(examples)
    outlines = [rows_at(e.poses[:, ARMS], np.linspace(e.first, len(e.poses) - 1, 16)) for e in examples]
    return [examples[index] for index in covering(outlines, count)]
