"""From a table to the quantities that it measures, and from those to each sensor's samples."""

from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

from gesture_perception.errors import InputError
from gesture_perception.files.clock import in_order
from gesture_perception.files.columns import layout_of
from gesture_perception.files.numeric import read_numbers
from gesture_perception.files.tables import Table
from gesture_perception.files.text import MEGABYTE
from gesture_perception.files.units import (
    LinearTrack,
    check_acceleration,
    check_sizes,
    check_turning,
    to_metres,
)
from gesture_perception.joints import JOINT_INDEX, JOINTS, REQUIRED_JOINTS
from gesture_perception.recording import Floats, Sensor, Track

MAX_RECORDING_BYTES: Final = 256 * MEGABYTE
MAX_LINES: Final[dict[Sensor, int]] = {"phone": 5_000_000, "skeleton": 1_000_000}


class NotARecordingError(InputError):
    """The file is text of some other kind, such as notes."""


@dataclass(frozen=True)
class Signals:
    """Vectors in SI units, by the names of `columns.UNITS`: (rows, 3), NaN where there is no value."""

    t: Floats
    vectors: dict[str, Floats]

    @property
    def without_gravity(self) -> bool:
        return "linear" in self.vectors and not {"total", "gravity"} & self.vectors.keys()


def read_signals(table: Table, quantity: str | None = None) -> Signals:
    layout = layout_of(table.header, table.name, quantity)
    columns = [layout.time, *(column for axes in layout.vectors.values() for column in axes)]
    limit = MAX_LINES["skeleton" if layout.vectors.keys() & JOINT_INDEX.keys() else "phone"]
    if len(table.text) > limit and table.text.count("\n") > limit:
        raise InputError(f"{table.name}: has more than the limit of {limit:,} lines.")
    numbers = read_numbers(table, [column.place for column in columns])
    numbers = _rows(numbers, ~np.isnan(numbers[:, 0]))
    motion = numbers[:, 1:]
    check_sizes(table.name, numbers[:, 0], 1e20)
    check_sizes(table.name, motion)
    if any(column.scale != 1 for column in columns):
        numbers *= [column.scale for column in columns]
    vectors = {kind: motion[:, 3 * i : 3 * i + 3] for i, kind in enumerate(layout.vectors)}
    vectors = {
        kind: values for kind, values in vectors.items() if kind in JOINT_INDEX or measured(values).any()
    }
    unstated = {kind for kind in vectors if not layout.vectors[kind][0].stated}
    accel = whole(vectors.get("total", vectors.get("linear", np.empty((0, 3)))))
    if "total" in unstated:
        check_acceleration(table.name, accel)
    if "gyro" in unstated:
        check_turning(table.name, whole(vectors["gyro"]), accel)
    return Signals(numbers[:, 0].copy(), vectors)


def tracks_of(signals: Signals, name: str) -> dict[Sensor, Track]:
    """Each sensor's samples, still in the order of the file."""
    tracks: dict[Sensor, Track | None] = {"skeleton": _skeleton(signals, name), "phone": _phone(signals)}
    return {sensor: track for sensor, track in tracks.items() if track}


def measured(vectors: Floats) -> NDArray[np.bool_]:
    """Which of these vectors have all three values."""
    return ~np.isnan(vectors[..., 0] + vectors[..., 1] + vectors[..., 2])


def _phone(signals: Signals) -> Track | None:
    vectors = signals.vectors
    if "total" in vectors:
        accel = vectors["total"]
    elif "linear" in vectors:
        accel = vectors["linear"] + vectors.get("gravity", 0)
    else:
        return None
    values = np.full((len(accel), 6), np.nan)
    values[:, :3] = accel
    if "gyro" in vectors:
        values[:, 3:] = vectors["gyro"]
    has_accel, has_gyro = measured(accel), measured(values[:, 3:])
    values[~has_accel, :3] = values[~has_gyro, 3:] = np.nan
    kind = LinearTrack if signals.without_gravity else Track
    track = kind(_rows(signals.t, has_accel | has_gyro), _rows(values, has_accel | has_gyro))
    # All of one instrument's rows and then all of the other's are not a clock that restarts.
    in_turn = not (has_accel & has_gyro).any() and np.diff(has_gyro[has_accel | has_gyro]).sum() == 1
    return in_order(track) if in_turn else track


def _skeleton(signals: Signals, name: str) -> Track | None:
    present = {joint: values for joint, values in signals.vectors.items() if joint in JOINT_INDEX}
    if not present:
        return None
    if absent := [joint for joint in REQUIRED_JOINTS if joint not in present]:
        raise InputError(f"{name}: has no column {absent[0]}_x. Both hands and both elbows are needed.")
    joints = np.full((len(signals.t), len(JOINTS), 3), np.nan)
    for joint, values in present.items():
        joints[:, JOINT_INDEX[joint]] = values
    # Trackers write zeros for what they do not see. But one joint that is always there is the origin.
    zero = (joints[..., 0] == 0) & (joints[..., 1] == 0) & (joints[..., 2] == 0)
    lost = zero | ~measured(joints)
    seen = ~lost.all(axis=1)
    if zero.any() and (origin := zero.any(axis=0) & lost.all(axis=0)).sum() == 1:
        lost[:, origin] = ~zero[:, origin]
    joints[lost] = np.nan
    joints = _rows(joints, seen)
    joints *= to_metres(joints)
    return Track(_rows(signals.t, seen), joints)


def whole(vectors: Floats) -> Floats:
    """Those that are `measured`."""
    return _rows(vectors, measured(vectors))


def _rows(values: Floats, keep: NDArray[np.bool_]) -> Floats:
    return values if keep.all() else values[keep]
