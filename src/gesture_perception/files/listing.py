"""Which files of a gesture folder are takes, and whose. Nothing is read, so that a refusal is quick."""

import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Final, NamedTuple

from gesture_perception.camera.extraction import is_video
from gesture_perception.errors import InputError
from gesture_perception.files.bag_storage import storage_files
from gesture_perception.files.bags import is_bag
from gesture_perception.files.exports import is_export_folder
from gesture_perception.files.recordings import SPREADSHEET_SUFFIXES
from gesture_perception.files.tables import key_of
from gesture_perception.files.text import MEGABYTE, check_size, is_plain

IDLE: Final = "_idle"
MAX_GESTURES: Final = 500
MAX_TAKES: Final = 20_000
MAX_ENTRIES: Final = 100_000
MAX_NESTING: Final = 8
MAX_FOLDER_BYTES: Final = 1000 * MEGABYTE  # on disk, and again once read
_TAKE_SUFFIXES: Final = frozenset({".csv", ".tsv", ".zip"})
_MAYBE_NOTES: Final = frozenset({".txt", ".json"})  # spreadsheets save tabs as .txt
_NOTES: Final = ("note", "notes", "readme")
_HIDDEN: Final = (".", "~", "__MACOSX", "$RECYCLE.BIN", "System Volume Information", "lost+found")
_BACKUPS: Final = ("~", ".bak", ".orig")


class Take(NamedTuple):
    person: str  # "" outside a group
    gesture: str
    path: Path

    @property
    def may_be_notes(self) -> bool:
        return self.path.suffix.lower() in _MAYBE_NOTES or self.path.name.lower().startswith(_NOTES)


def list_takes(folder: Path) -> list[Take]:
    """Everything that may be a take."""
    try:
        entries = list(islice(_walk(folder, 0), MAX_ENTRIES + 1))
        if len(entries) > MAX_ENTRIES:
            raise InputError(f"{folder}: holds more than the limit of {MAX_ENTRIES:,} files.")
        # A loose file, such as a task table, belongs to no gesture.
        paths = [path for path, is_take in entries if is_take and (path.parent != folder or path.is_dir())]
        tables = (path for path in paths if path.suffix.lower() in _TAKE_SUFFIXES)
        check_size(str(folder), sum(path.stat().st_size for path in tables), MAX_FOLDER_BYTES)
    except OSError as error:
        raise InputError(f"{error.filename or folder}: {error.strerror}") from error
    takes = _spelt_alike([_take_at(path, folder) for path in sorted(paths)])
    for kind, count, limit in (
        ("takes", len(takes), MAX_TAKES),
        ("gestures", len({take.gesture for take in takes} - {IDLE}), MAX_GESTURES),
    ):
        if count > limit:
            raise InputError(f"{folder}: holds {count:,} {kind}, more than the limit of {limit:,}.")
    return takes


def is_hidden_or_backup(path: Path) -> bool:
    return path.name.startswith(_HIDDEN) or path.name.endswith(_BACKUPS)


def _walk(folder: Path, depth: int) -> Iterator[tuple[Path, bool]]:
    """Each entry below `folder`, and whether it may be a take."""
    if depth > MAX_NESTING:
        raise InputError(f"{folder}: is nested deeper than the limit of {MAX_NESTING} folders.")
    for path in folder.iterdir():
        if is_hidden_or_backup(path):
            yield path, False
        elif path.is_dir():
            yield path, (whole := is_export_folder(path) or _is_one_bag(path, depth))
            if not whole:
                yield from _walk(path, depth + 1)
        else:
            yield path, path.stem.lower() not in _NOTES and not path.is_fifo() and _is_take(path)


def _is_one_bag(folder: Path, depth: int) -> bool:
    """A gesture's folder may hold bag files too, one a take. A bag's first file has the bag's name."""
    if (folder / "metadata.yaml").exists():
        return any(file.suffix == ".zstd" for file in folder.iterdir()) or bool(storage_files(folder))
    return depth > 0 and any(file.stem.removesuffix("_0") == folder.name for file in storage_files(folder))


def _is_take(file: Path) -> bool:
    suffix = file.suffix.lower()
    # Beside a CSV file of their name, these are its source. Alone, a spreadsheet is refused by name.
    if suffix in SPREADSHEET_SUFFIXES or is_video(file):
        return not file.with_suffix(".csv").exists()
    return suffix in _TAKE_SUFFIXES or suffix in _MAYBE_NOTES or is_bag(file)


def _take_at(path: Path, folder: Path) -> Take:
    names = [unicodedata.normalize("NFC", part).strip() for part in path.relative_to(folder).parts]
    *above, gesture = names = names[:-1] or names
    if not all(name and is_plain(name) for name in names):
        raise InputError(
            f"{folder}: the name of the folder {'/'.join(names)!a} is not UTF-8 text. Rename it."
        )
    if IDLE in (lowered := [name.lower() for name in names]):
        above, gesture = above[: lowered.index(IDLE)], IDLE
    return Take("/".join(above), gesture, path)


def _spelt_alike(takes: list[Take]) -> list[Take]:
    """One person's `Wave` is another's `wave`. But if anyone has both `A` and `a`, they are two letters."""
    first: dict[str, str] = {}
    own: dict[tuple[str, str], str] = {}
    distinct = set()
    for person, gesture, _ in takes:
        first.setdefault(key := key_of(gesture), gesture)
        if own.setdefault((person, key), gesture) != gesture:
            distinct.add(key)
    return [
        take if (key := key_of(take.gesture)) in distinct else take._replace(gesture=first[key])
        for take in takes
    ]
