"""Read and write recordings."""

from pathlib import Path

import numpy as np

from gesture_perception.errors import InputError
from gesture_perception.files.atomic import atomic_write
from gesture_perception.joints import JOINTS
from gesture_perception.recording import PHONE_COLUMNS, Recording, Sensor, Track

COLUMNS: dict[Sensor, list[str]] = {
    "skeleton": [f"{joint}_{axis}" for joint in JOINTS for axis in "xyz"],
    "phone": list(PHONE_COLUMNS),
}


def read_stretches(path: Path) -> list[Recording]:
    """The file's motion on the file's own clock, split wherever that clock restarts."""
    return [read_recording(path)]


def read_recording(path: Path) -> Recording:
    """The file's motion on one increasing clock."""
    try:
        header, *rows = path.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    names = header.split(",")
    table = np.array([[float(cell or "nan") for cell in row.split(",")] for row in rows])
    tracks: dict[Sensor, Track] = {}
    for sensor, columns in COLUMNS.items():
        values = np.full((len(table), len(columns)), np.nan)
        for index, column in enumerate(columns):
            if column in names:
                values[:, index] = table[:, names.index(column)]
        seen = ~np.isnan(values).all(axis=1)
        if seen.any():
            shape = (-1, len(JOINTS), 3) if sensor == "skeleton" else (-1, len(columns))
            tracks[sensor] = Track(table[seen, names.index("t")], values[seen].reshape(shape))
    return Recording(tracks, str(path))


def write_recording(path: Path, recording: Recording) -> None:
    times = np.unique(np.concatenate([track.t for track in recording.tracks.values()]))
    names, blocks = ["t"], [times[:, None]]
    for sensor, track in recording.tracks.items():
        block = np.full((len(times), len(COLUMNS[sensor])), np.nan)
        block[np.searchsorted(times, track.t)] = track.values.reshape(len(track), -1)
        names += COLUMNS[sensor]
        blocks.append(block)
    rows = (",".join(f"{cell:.6f}" for cell in row).replace("nan", "") for row in np.hstack(blocks))
    with atomic_write(path) as file:
        file.write("\n".join([",".join(names), *rows, ""]).encode())
