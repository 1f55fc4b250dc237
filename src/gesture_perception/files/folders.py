"""Gesture folders: a subfolder of takes for each gesture, and `_idle/`. A folder of them is a group."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Final, NamedTuple

from gesture_perception.camera.extraction import is_video
from gesture_perception.errors import InputError
from gesture_perception.files.bags import is_bag
from gesture_perception.files.clock import joined
from gesture_perception.files.exports import is_export_folder
from gesture_perception.files.recordings import SPREADSHEET_SUFFIXES, read_stretches
from gesture_perception.files.signals import NotARecordingError
from gesture_perception.files.text import MEGABYTE, check_size
from gesture_perception.files.units import lacks_gravity
from gesture_perception.recording import Lessons, Recording

IDLE: Final = "_idle"
MAX_GESTURES: Final = 500
MAX_TAKES: Final = 20_000
MAX_ENTRIES: Final = 100_000
MAX_NESTING: Final = 8
MAX_FOLDER_BYTES: Final = 1000 * MEGABYTE  # on disk, and again once read
_TAKE_SUFFIXES: Final = frozenset({".csv", ".tsv", ".zip"})
_MAYBE_NOTES: Final = frozenset({".txt", ".json"})  # spreadsheets save tabs as .txt


class _Take(NamedTuple):
    person: str  # "" outside a group
    gesture: str
    path: Path


def read_lessons(folder: Path, allow_empty: bool = False) -> Lessons:
    """The takes of a gesture folder, or of all the people in a folder of such folders."""
    return _lessons(_read(Path(folder), allow_empty))


def read_people(folder: Path) -> dict[str, Lessons]:
    """Each person's lessons. A plain gesture folder is one person."""
    people: dict[str, list[tuple[_Take, list[Recording]]]] = {}
    read = _read(Path(folder), allow_empty=False)
    # Idle motion that lies beside the people's folders goes with the first of them.
    first = (
        min((take.person for take, _ in read if take.gesture != IDLE), default="")
        or Path(folder).resolve().name
    )
    for take, stretches in read:
        people.setdefault(take.person or first, []).append((take, stretches))
    return {person: _lessons(takes) for person, takes in people.items()}


def _lessons(read: Iterable[tuple[_Take, list[Recording]]]) -> Lessons:
    takes: dict[str, list[Recording]] = {}
    idle = []
    for take, stretches in read:
        if take.gesture == IDLE:
            idle += stretches
        else:
            takes.setdefault(take.gesture, []).append(joined(stretches))
    return Lessons(takes, idle)


def _read(folder: Path, allow_empty: bool) -> list[tuple[_Take, list[Recording]]]:
    try:
        takes = _list(folder)
    except OSError as error:
        raise InputError(f"{error.filename or folder}: {error.strerror}") from error
    read, size = [], 0
    for take in takes:
        try:
            stretches = read_stretches(take.path)
        except NotARecordingError:
            if take.path.suffix.lower() in _MAYBE_NOTES or take.path.name.lower().startswith(
                ("note", "readme")
            ):
                continue
            raise
        size += sum(track.values.nbytes for stretch in stretches for track in stretch.tracks.values())
        check_size(str(folder), size, MAX_FOLDER_BYTES)
        read.append((take, stretches))
    taught = [take for take, _ in read if take.gesture != IDLE]
    if not taught and not allow_empty:
        raise InputError(f"{folder}: holds no takes. Give each gesture a subfolder of recordings.")
    _check_depths(folder, [take for take, _ in read])
    _check_gravity([stretch for _, stretches in read for stretch in stretches])
    return read


def _list(folder: Path) -> list[_Take]:
    """Everything that may be a take. Nothing is read yet, so that a refusal is quick."""
    entries = list(islice(_walk(folder, 0), MAX_ENTRIES + 1))
    if len(entries) > MAX_ENTRIES:
        raise InputError(f"{folder}: holds more than the limit of {MAX_ENTRIES:,} files.")
    takes = []
    for path in sorted(path for path, is_take in entries if is_take):
        names = [unicodedata.normalize("NFC", part) for part in path.relative_to(folder).parts]
        *above, gesture = names[:-1] or names
        if IDLE in (lowered := [name.lower() for name in (*above, gesture)]):
            above, gesture = above[: lowered.index(IDLE)], IDLE
        if len(names) > 1 or path.is_dir():  # a loose file, such as a task table, belongs to no gesture
            takes.append(_Take("/".join(above), gesture, path))
    for kind, count, limit in (
        ("takes", len(takes), MAX_TAKES),
        ("gestures", len({take.gesture for take in takes} - {IDLE}), MAX_GESTURES),
    ):
        if count > limit:
            raise InputError(f"{folder}: holds {count:,} {kind}, more than the limit of {limit:,}.")
    tables = (take.path for take in takes if take.path.suffix.lower() in _TAKE_SUFFIXES)
    check_size(str(folder), sum(path.stat().st_size for path in tables), MAX_FOLDER_BYTES)
    return takes


def _walk(folder: Path, depth: int) -> Iterator[tuple[Path, bool]]:
    """Each entry below `folder`, and whether it may be a take."""
    if depth > MAX_NESTING:
        raise InputError(f"{folder}: is nested deeper than the limit of {MAX_NESTING} folders.")
    for path in folder.iterdir():
        suffix = path.suffix.lower()
        if path.name.startswith((".", "~", "__MACOSX")):
            yield path, False
        elif path.is_dir():
            # A gesture's folder may hold bag files, one a take; only a folder below it is a bag.
            whole = is_export_folder(path) or (
                is_bag(path) and (depth > 0 or (path / "metadata.yaml").exists())
            )
            yield path, whole
            if not whole:
                yield from _walk(path, depth + 1)
        elif suffix in SPREADSHEET_SUFFIXES:  # refused by name, unless it was also saved as CSV
            yield path, not path.with_suffix(".csv").exists() and not path.name.lower().startswith("note")
        elif is_video(path):  # a recording of the same name is this video, already extracted
            yield path, not path.with_suffix(".csv").exists()
        else:
            yield path, suffix in _TAKE_SUFFIXES or suffix in _MAYBE_NOTES or is_bag(path)


def _check_depths(folder: Path, takes: list[_Take]) -> None:
    """A subfolder of a gesture's folder must not pass for a gesture."""
    taught = [take for take in takes if take.gesture != IDLE]
    plain = next((take for take in taught if not take.person), None)
    for take in taught:
        if "/" in take.person or (take.person and plain):
            raise InputError(
                f"{take.path}: lies too deep in {folder}. Takes go in GESTURE/, or all in PERSON/GESTURE/."
            )


def _check_gravity(recordings: list[Recording]) -> None:
    kinds = {lacks_gravity(each.tracks["phone"]): each.name for each in recordings if "phone" in each.tracks}
    if len(kinds) > 1:
        raise InputError(
            f"{kinds[True]}: has acceleration without gravity, but {kinds[False]} has it with gravity. "
            "Record all takes the same way, best with gravity."
        )
