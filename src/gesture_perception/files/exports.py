"""Exports that hold several tables: the folders, zips and JSON files of phyphox and Sensor Logger."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import Final, TypeVar

import numpy as np

from gesture_perception.errors import InputError
from gesture_perception.files.archives import ZIP_DAMAGE, open_zip, read_member
from gesture_perception.files.clock import in_order, resampled
from gesture_perception.files.columns import is_header, squeezed
from gesture_perception.files.signals import (
    MAX_RECORDING_BYTES,
    NotARecordingError,
    Signals,
    measured,
    read_signals,
)
from gesture_perception.files.tables import Table, find_table, key_of
from gesture_perception.files.text import MEGABYTE, check_size, decode, read_text
from gesture_perception.recording import GRAVITY, Track

MAX_JSON_BYTES: Final = 64 * MEGABYTE
MAX_SHEETS: Final = 200

# Sensor Logger names each table after its sensor, and calls the axes just x, y and z.
LOGGER_SENSORS: Final = {
    "totalacceleration": "total",
    "accelerometer": "linear",
    "gravity": "gravity",
    "gyroscope": "gyro",
    "accelerometeruncalibrated": "raw",
}
# phyphox does too, and not all of its headers repeat that name.
PHYPHOX_SENSORS: Final = {
    "accelerometer": "total",
    "linearacceleration": "linear",
    "linearaccelerometer": "linear",
    "gravity": "gravity",
    "gyroscope": "gyro",
}
_METADATA: Final = "metadata"

_File = TypeVar("_File", bound=PurePath)
Sheets = Mapping[str, Callable[[], str]]  # the text of each table, by its squeezed name


def is_export_folder(folder: Path) -> bool:
    """Is this one recording, unpacked, and not a folder of takes?"""
    names = {squeezed(file.stem) for file in _tables_in(folder)}
    sensors = names & {*LOGGER_SENSORS, *PHYPHOX_SENSORS}
    if _METADATA in names or (folder / "meta").is_dir():
        return bool(sensors) or "rawdata" in names
    return bool(sensors) and names <= {*sensors, "magnetometer", "location", "orientation", "annotation"}


def is_logger_table(table: Table) -> bool:
    return {"seconds_elapsed", "x"} <= set(map(key_of, table.header))


def read_logger_table(path: Path, table: Table) -> Signals:
    """One of Sensor Logger's files. Its sign and its gravity are in the files beside it."""
    if squeezed(path.stem) in LOGGER_SENSORS and is_export_folder(path.parent):
        return read_folder(path.parent, str(path))
    signals = read_signals(table, "raw")
    sizes = np.linalg.norm(accel := signals.vectors.get("raw", np.empty((0, 3))), axis=1)
    # Only the whole acceleration is near 9.8 without being just that, and it has Android's sign.
    if len(sizes) and 0.7 < np.nanmedian(sizes) / GRAVITY < 2 and np.nanstd(sizes) > 1e-3:
        return Signals(signals.t, {"total": accel})
    raise InputError(
        f"{path}: is one file of a Sensor Logger export, which does not say its sensor, sign or gravity. "
        "Give the export's whole zip or folder."
    )


def read_folder(folder: Path, name: str) -> Signals:
    files = _tables_in(folder)
    if not files:
        raise InputError(f"{name}: is a folder, but no app's export or bag. Name the recordings in it.")
    check_size(name, sum(file.stat().st_size for file in files), MAX_RECORDING_BYTES)
    text_of = partial(read_text, max_bytes=MAX_RECORDING_BYTES, errors="replace")
    return _read_sheets(_sheets(name, files, text_of), name)


def read_zip(path: Path) -> Signals:
    def text_of(member: PurePosixPath) -> str:
        return decode(read_member(archive, members[member]), str(path), "replace")

    try:
        with open_zip(path, MAX_RECORDING_BYTES) as archive:
            members = {PurePosixPath(name): name for name in archive.namelist()}
            tables = [member for member in members if _is_table(member) and member.parent.name != "meta"]
            return _read_sheets(_sheets(str(path), tables, text_of), str(path))
    except ZIP_DAMAGE as error:
        raise InputError(f"{path}: is not a plain zip file, or is damaged or locked.") from error


def read_json(path: Path) -> Signals:
    """Sensor Logger's other format: one list of all its tables' rows, each with the name of its sensor."""
    text = read_text(path, MAX_JSON_BYTES, "replace")
    if "seconds_elapsed" not in text:
        raise NotARecordingError(f"{path}: is not a JSON export of Sensor Logger.")
    lines: dict[str, list[str]] = {}
    try:
        for row in json.loads(text):
            sensor = squeezed(row["sensor"])
            if sensor in (*LOGGER_SENSORS, _METADATA):
                keys = ("platform", "standardisation") if sensor == _METADATA else ("seconds_elapsed", *"xyz")
                line = ",".join(str(row.get(key, "")) for key in keys)
                lines.setdefault(sensor, [",".join(keys)]).append(line)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise InputError(f"{path}: is not a JSON export of Sensor Logger, or is cut short.") from error
    sheets = {sensor: partial("\n".join, [*rows, ""]) for sensor, rows in lines.items()}
    return _read_sheets(sheets, str(path))


def _is_table(file: PurePath) -> bool:
    return file.suffix.lower() == ".csv" and not file.name.startswith((".", "~"))


def _tables_in(folder: Path) -> list[Path]:
    return sorted(filter(_is_table, folder.iterdir()))


def _sheets(name: str, files: list[_File], text_of: Callable[[_File], str]) -> Sheets:
    sheets = {squeezed(file.stem): partial(text_of, file) for file in files}
    if len(sheets) < len(files) or len(files) > MAX_SHEETS:
        raise _several(name)
    return sheets


def _several(name: str) -> InputError:
    return InputError(f"{name}: holds several recordings, where one is needed. Give them one by one.")


def _read_sheets(sheets: Sheets, name: str) -> Signals:
    parts, from_logger = [], False
    for sheet, text in sheets.items():
        table = find_table(text(), f"{name} ({sheet})", is_header)
        if table is None:
            continue
        if is_logger_table(table):
            from_logger = True
            if sheet in LOGGER_SENSORS:
                parts.append(read_signals(table, LOGGER_SENSORS[sheet]))
        else:
            parts.append(read_signals(table, PHYPHOX_SENSORS.get(sheet)))
    parts = [part for part in parts if part.vectors]
    if len(parts) == 1 and not from_logger:
        return parts[0]
    tracks = _by_quantity(parts, name)
    if from_logger:
        tracks = _in_android_terms(tracks, sheets, name)
    accel = tracks.get("total") or tracks.get("linear")
    if accel is None:
        kind = InputError if parts or from_logger else NotARecordingError
        raise kind(f"{name}: holds no recording of acceleration.")
    return Signals(accel.t, {kind: resampled(track, accel.t) for kind, track in tracks.items()})


def _by_quantity(parts: Iterable[Signals], name: str) -> dict[str, Track]:
    tracks = {}
    for part in parts:
        for kind, values in part.vectors.items():
            if kind in tracks:
                raise _several(name)
            if (seen := measured(values)).any():
                tracks[kind] = in_order(Track(part.t[seen], values[seen]))
    return tracks


def _in_android_terms(tracks: dict[str, Track], sheets: Sheets, name: str) -> dict[str, Track]:
    """On iOS, unless told to standardise, Sensor Logger negates acceleration and gives the raw kind in g."""
    raw = tracks.pop("raw", None)
    if "total" in tracks:  # only Android has it
        return tracks
    table = find_table(sheets.get(_METADATA, str)(), name, lambda cells: "platform" in map(key_of, cells))
    rows = [cells for _, cells in table.records("platform", "standardisation")] if table else []
    platform, standardised = map(key_of, rows[0] if rows else ("", ""))
    if platform not in ("ios", "android") or standardised not in ("true", "false", ""):
        raise InputError(
            f"{name}: lacks Sensor Logger's Metadata.csv as the app wrote it, with the platform and "
            "standardisation that say what sign acceleration has."
        )
    apple = platform == "ios" and standardised != "true"
    if raw and not {"linear", "gravity"} <= tracks.keys():
        tracks["total"] = Track(raw.t, raw.values * (GRAVITY if apple else 1))
    return {
        kind: Track(track.t, -track.values) if apple and kind != "gyro" else track
        for kind, track in tracks.items()
    }
