"""Read a recording from whatever holds one, and write it as CSV."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Final

import numpy as np

from gesture_perception.camera.extraction import is_video, read_video
from gesture_perception.errors import InputError
from gesture_perception.files import exports
from gesture_perception.files.atomic import atomic_write
from gesture_perception.files.bags import is_bag, read_bag_tracks
from gesture_perception.files.clock import joined, resampled, stretches_of
from gesture_perception.files.columns import is_header
from gesture_perception.files.signals import (
    MAX_RECORDING_BYTES,
    NotARecordingError,
    Signals,
    measured,
    read_signals,
    tracks_of,
    whole,
)
from gesture_perception.files.tables import find_table
from gesture_perception.files.text import read_text
from gesture_perception.files.units import (
    check_acceleration,
    check_rate,
    check_sizes,
    check_turning,
    lacks_gravity,
)
from gesture_perception.joints import JOINTS
from gesture_perception.recording import PHONE_COLUMNS, Recording, Sensor, Track

COLUMNS: Final[dict[Sensor, list[str]]] = {
    "skeleton": [f"{joint}_{axis}" for joint in JOINTS for axis in "xyz"],
    "phone": list(PHONE_COLUMNS),
}
SPREADSHEET_SUFFIXES: Final = frozenset({".xls", ".xlsx", ".ods"})
_ROWS_A_WRITE: Final = 5000


def read_recording(path: Path) -> Recording:
    """The motion in a CSV file, a phone app's export, a bag or a video, on one increasing clock."""
    return joined(read_stretches(path))


def read_stretches(path: Path) -> list[Recording]:
    """As `read_recording`, but on the file's own clock, and split wherever that clock restarts."""
    name = str(path)
    try:
        tracks = _read_tracks(Path(path))
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from error
    stretches = [_with_whole_phone_samples(stretch) for stretch in stretches_of(tracks, name)]
    stretches = [stretch for stretch in stretches if stretch.tracks]
    if not stretches:
        raise InputError(f"{name}: has no row with a time and either acceleration or the hands and elbows.")
    for stretch in stretches:
        for track in stretch.tracks.values():
            check_rate(name, track.t)
    return stretches


def write_recording(path: Path, recording: Recording) -> None:
    times = np.unique(np.concatenate([track.t for track in recording.tracks.values()]))
    names = ["t"]
    for sensor, track in recording.tracks.items():
        names += _phone_header(track) if sensor == "phone" else COLUMNS[sensor]
    row_format = ",".join(["%.6f"] + ["%.5f"] * (len(names) - 1)) + "\n"
    with atomic_write(Path(path)) as file:
        file.write((",".join(names) + "\n").encode())
        for first in range(0, len(times), _ROWS_A_WRITE):
            t = times[first : first + _ROWS_A_WRITE]
            blocks = [t[:, None]]
            for sensor, track in recording.tracks.items():
                part = track.between(t[0], t[-1])
                blocks.append(block := np.full((len(t), len(COLUMNS[sensor])), np.nan))
                block[np.searchsorted(t, part.t)] = part.values.reshape(len(part), block.shape[1])
            text = (row_format * len(t)) % tuple(np.hstack(blocks).ravel().tolist())
            file.write(text.replace("nan", "").encode())


def _phone_header(track: Track) -> list[str]:
    """The usual one, unless the reader would then doubt the units."""
    if lacks_gravity(track):
        accel = "linear acceleration "
    else:
        accel = "a"
        with suppress(InputError):
            check_acceleration("", forces := whole(track.values[:, :3]))
            check_turning("", whole(track.values[:, 3:]), forces)
            return COLUMNS["phone"]
    return [*(f"{accel}{axis} (m/s2)" for axis in "xyz"), *(f"g{axis} (rad/s)" for axis in "xyz")]


def _read_tracks(path: Path) -> dict[Sensor, Track]:
    if is_bag(path):
        return _measured_rows(read_bag_tracks(path), str(path))
    if is_video(path):
        return dict(read_video(path).tracks)
    return tracks_of(_read_signals(path), str(path))


def _read_signals(path: Path) -> Signals:
    suffix = path.suffix.lower()
    if path.is_dir():
        return exports.read_folder(path, str(path))
    if suffix == ".zip":
        return exports.read_zip(path)
    if suffix == ".json":
        return exports.read_json(path)
    if suffix in SPREADSHEET_SUFFIXES and path.exists():
        raise InputError(f"{path}: is a spreadsheet. Save or export it as CSV.")
    # Only numbers are read, so a note in another encoding does no harm.
    text = read_text(path, MAX_RECORDING_BYTES, errors="replace")
    if "\0" in text[:10] or (table := find_table(text, str(path), is_header)) is None:
        raise _without_header(path, text[:10_000])
    return exports.read_logger_table(path, table) if exports.is_logger_table(table) else read_signals(table)


def _without_header(path: Path, start: str) -> InputError:
    if not start.strip():
        cause = "is empty"
    elif "\0" in start:
        cause = "is not UTF-8 text. A recording is a CSV file; save it as UTF-8"
    else:
        cause = "has no header row with t, and ax, ay, az or joints such as hand_right_x"
    # Rows of numbers are somebody's take, and must not be passed over as notes.
    numeric = start.count("\n") > 10 and sum(map(str.isdigit, start)) > 3 * sum(map(str.isalpha, start))
    return (InputError if numeric else NotARecordingError)(f"{path}: {cause}.")


def _measured_rows(tracks: dict[Sensor, Track], name: str) -> dict[Sensor, Track]:
    kept = {}
    for sensor, track in tracks.items():
        values = np.where(np.isfinite(track.values), track.values, np.nan)
        check_sizes(name, values)
        if (seen := ~np.isnan(values).reshape(len(track), -1).all(axis=1)).any():
            kept[sensor] = Track(track.t[seen], values[seen])
    return kept


def _with_whole_phone_samples(stretch: Recording) -> Recording:
    """Where the gyroscope has rows of its own, it is read at the accelerometer's times."""
    phone = stretch.tracks.get("phone")
    if phone is None or (has_accel := measured(phone.values[:, :3])).all():
        return stretch
    t, values = phone.t[has_accel], phone.values[has_accel]
    if (has_gyro := measured(phone.values[:, 3:])).any():
        values[:, 3:] = resampled(Track(phone.t[has_gyro], phone.values[has_gyro, 3:]), t)
    tracks: dict[Sensor, Track] = {**stretch.tracks, "phone": replace(phone, t=t, values=values)}
    return Recording({sensor: track for sensor, track in tracks.items() if len(track)}, stretch.name)
