"""Gesture folders: a subfolder of takes for each gesture, and `_idle/`."""

from pathlib import Path

from gesture_perception.errors import InputError
from gesture_perception.files.recordings import read_recording
from gesture_perception.recording import Lessons

IDLE = "_idle"


def read_lessons(folder: Path) -> Lessons:
    """The takes of a gesture folder, or of all the people in a folder of such folders."""
    lessons = Lessons(takes := {})
    for path in sorted(folder.rglob("*.csv")):
        group = lessons.idle if path.parent.name == IDLE else takes.setdefault(path.parent.name, [])
        group.append(read_recording(path))
    if not takes:
        raise InputError(f"{folder}: holds no takes. Give each gesture a subfolder of recordings.")
    return lessons


def read_people(folder: Path) -> dict[str, Lessons]:
    """Each person's lessons. A plain gesture folder is one person."""
    people = sorted({path.parent.parent for path in folder.rglob("*.csv")})
    return {person.name: read_lessons(person) for person in people}
