"""A track reduced to a *trace*: a fixed number of frames along its motion, free of stillness and of gaps.

A trace is (FRAMES, vectors, 3), with NaN for a vector that was never measured. A skeleton's vectors are
TRACED_JOINTS; a phone's are acceleration, its integral and its shaking, then the same of the turn rate.
It is all that is kept of a take.
"""

from __future__ import annotations

from typing import Final

import numpy as np

from gesture_hmm.default.signals import Indices, Signal, blur, interpolate, lengths, median, ramp, squares
from gesture_perception.joints import JOINT_INDEX
from gesture_perception.recording import Floats, Sensor, Track

FRAMES: Final = 32
TRACED_JOINTS: Final = (
    *(f"{joint}_{side}" for joint in ("hand", "elbow", "shoulder") for side in ("left", "right")),
    "head",
    *(f"{joint}_{side}" for joint in ("knee", "ankle") for side in ("left", "right")),
)
HANDS, ELBOWS, SHOULDERS = slice(0, 2), slice(2, 4), slice(4, 6)
VECTORS: Final[dict[Sensor, int]] = {"skeleton": len(TRACED_JOINTS), "phone": 6}

_JOINTS: Final = np.array([JOINT_INDEX[name] for name in TRACED_JOINTS])
_BY_INSTRUMENT: Final = np.arange(18).reshape(3, 2, 3).transpose(1, 0, 2).ravel()
_NEEDED: Final[dict[Sensor, int]] = {"skeleton": 3 * ELBOWS.stop, "phone": 3}  # channels
_BINS: Final = 80
_ELAPSED: Final = np.arange(1, _BINS + 1)[:, None] / _BINS
_TREMOR_S: Final = 0.04  # the deviation of the smoothing
_GLANCE_S: Final = 0.1  # the step at which the ends are searched for stillness
# Of the extent of the motion. A phone needs less, as one jolt may dwarf the rest of a gesture.
_STILL_SHARE: Final[dict[Sensor, float]] = {"skeleton": 0.2, "phone": 0.08}
_MARGIN: Final = 0.1  # of the motion's duration, kept at each end
_OUT_OF_SIGHT_S: Final = 0.25  # this far from any sighting, a hand or elbow is taken to hang
_HANGING: Final = np.array([0.0, -0.8, 0.0])  # an upper arm or forearm, in shoulder widths


def trace_of(sensor: Sensor, track: Track) -> Floats | None:
    """None if the track lacks an arm, or acceleration."""
    t, values = track.t - track.t[0], track.values
    vectors = values.take(_JOINTS, axis=1) if sensor == "skeleton" else values.reshape(len(t), 2, 3)
    if t[-1] <= 0:
        t, vectors = ramp(2), vectors[[0, 0]]
    needed = _NEEDED[sensor]
    paced: Indices | slice = slice(None if sensor == "skeleton" else needed)  # the channels that show motion
    if not np.isfinite(vectors).all():
        vectors = _bridged(t, _with_hanging_arms(t, vectors) if sensor == "skeleton" else vectors)
        measured = np.isfinite(vectors[0]).ravel()
        if not measured[:needed].all():
            return None
        paced = np.flatnonzero(measured[paced])

    signal = Signal(t, vectors.reshape(len(t), -1))
    start, end = _moving_span(signal, float(t[-1]), paced, _STILL_SHARE[sensor])
    width = min(max(_TREMOR_S * _BINS / (end - start), 1.0), 5.0)
    rough = signal.means(start, end, _BINS)
    even = blur(_BINS, round(4 * width) / 4) @ rough

    # The root sets frames between even steps of time, which waste them on pauses, and even steps of
    # the path, which lose the slow parts.
    steps = squares((even[1:] - even[:-1])[:, paced])[:, 0] ** 0.25 + 1e-9
    path = np.concatenate([[0], steps.cumsum()])
    even = _phone_vectors(rough, even) if sensor == "phone" else even
    trace = interpolate(path, even, path[-1] * ramp(FRAMES)).reshape(FRAMES, -1, 3)
    return _in_forearms(trace) if sensor == "skeleton" else trace


def _with_hanging_arms(t: Floats, joints: Floats) -> Floats:
    """A camera that sees only the upper body loses a hand whenever it hangs."""
    shoulders = _bridged(t, joints[:, SHOULDERS])
    limb = _HANGING * median(lengths(shoulders[:, 0] - shoulders[:, 1]))
    joints, above = joints.copy(), shoulders
    for pair in (joints[:, ELBOWS], joints[:, HANDS]):
        seen = np.isfinite(pair.sum(axis=2))
        last = np.maximum.accumulate(np.where(seen, t[:, None], -np.inf))
        following = np.minimum.accumulate(np.where(seen, t[:, None], np.inf)[::-1])[::-1]
        hanging = np.minimum(t[:, None] - last, following - t[:, None]) > _OUT_OF_SIGHT_S
        pair[hanging] = above[hanging] + limb
        above = _bridged(t, pair)
    return joints


def _bridged(t: Floats, vectors: Floats) -> Floats:
    """Gaps filled by straight lines. A vector that was never measured stays NaN."""
    seen = np.isfinite(vectors.sum(axis=2))
    counts = seen.sum(axis=0)
    bridged = np.where(seen[..., None], vectors, np.nan)
    for index in np.flatnonzero((counts > 0) & (counts < len(t))):
        known = seen[:, index]
        for axis in range(3):
            bridged[:, index, axis] = np.interp(t, t[known], vectors[known, index, axis])
    return bridged


def _moving_span(
    signal: Signal, seconds: float, channels: Indices | slice, share: float
) -> tuple[float, float]:
    """From leaving the first posture until reaching the last."""
    count = min(max(round(seconds / _GLANCE_S), 16), 600)
    glances = signal.means(0, seconds, count)[:, channels]
    away = squares(glances - glances[:: count - 1, None])[..., 0]
    moved = away > share**2 * away.max()
    first, last = int(moved[0].argmax()) - 1, count + 1 - int(moved[1, ::-1].argmax())
    if last <= first:
        return 0.0, seconds
    margin = _MARGIN * (last - first)
    return max(first - margin, 0) * seconds / count, min(last + margin, count) * seconds / count


def _phone_vectors(rough: Floats, even: Floats) -> Floats:
    integral = even.cumsum(axis=0) / _BINS
    integral[:, :3] -= _ELAPSED * integral[-1, :3]  # from rest to rest, the mean acceleration is gravity
    shaking = np.sqrt(blur(_BINS, 1.75) @ (rough - even) ** 2)  # smoothing takes out claps and knocks
    return np.concatenate([even, integral, shaking], axis=1).take(_BY_INSTRUMENT, axis=1)


def _in_forearms(joints: Floats) -> Floats:
    """About the elbows' mean place, and in a unit that every tracker has."""
    forearms = np.sort(lengths(joints[:, HANDS] - joints[:, ELBOWS]), axis=None)
    return (joints - joints[:, ELBOWS].sum(axis=(0, 1)) / (2 * FRAMES)) / (forearms[FRAMES] or 1.0)
