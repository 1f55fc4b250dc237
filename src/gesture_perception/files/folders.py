"""Gesture folders: a subfolder of takes for each gesture, and `_idle/`. A folder of them is a group."""

from collections.abc import Iterable
from pathlib import Path

from gesture_perception.errors import InputError
from gesture_perception.files.clock import joined
from gesture_perception.files.listing import IDLE, MAX_FOLDER_BYTES, Take, list_takes
from gesture_perception.files.recordings import read_stretches
from gesture_perception.files.signals import NotARecordingError
from gesture_perception.files.text import check_size
from gesture_perception.files.units import lacks_gravity
from gesture_perception.recording import Lessons, Recording


def read_lessons(folder: Path, allow_empty: bool = False) -> Lessons:
    """The takes of a gesture folder, or of all the people in a folder of such folders."""
    return _lessons(_read(Path(folder), allow_empty))


def read_people(folder: Path) -> dict[str, Lessons]:
    """Each person's lessons. A plain gesture folder is one person."""
    people: dict[str, list[tuple[Take, list[Recording]]]] = {}
    read = _read(Path(folder), allow_empty=False)
    # Idle motion that lies beside the people's folders goes with the first of them.
    first = (
        min((take.person for take, _ in read if take.gesture != IDLE), default="")
        or Path(folder).resolve().name
    )
    for take, stretches in read:
        people.setdefault(take.person or first, []).append((take, stretches))
    return {person: _lessons(takes) for person, takes in people.items()}


def _lessons(read: Iterable[tuple[Take, list[Recording]]]) -> Lessons:
    takes: dict[str, list[Recording]] = {}
    idle = []
    for take, stretches in read:
        if take.gesture == IDLE:
            idle += stretches
        else:
            takes.setdefault(take.gesture, []).append(joined(stretches))
    return Lessons(takes, idle)


def _read(folder: Path, allow_empty: bool) -> list[tuple[Take, list[Recording]]]:
    read, size = [], 0
    for take in list_takes(folder):
        try:
            stretches = read_stretches(take.path)
        except NotARecordingError:
            if take.may_be_notes:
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


def _check_depths(folder: Path, takes: list[Take]) -> None:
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
            "Record all takes the same way, best with gravity. If it is in g, name the columns 'ax (g)'."
        )
