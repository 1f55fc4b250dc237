"""Saves takes, has the recognizer learn them, and says how the lessons stand."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Final

import numpy as np

from gesture_bringup.teaching.actions import TaughtActions
from gesture_bringup.teaching.names import checked_name
from gesture_bringup.teaching.shelf import Shelf
from gesture_bringup.teaching.sketch import sketch
from gesture_bringup.teaching.tape import SENSOR_WORDS
from gesture_perception.errors import InputError
from gesture_perception.files.folders import IDLE
from gesture_perception.files.recordings import read_recording
from gesture_perception.recording import Lessons, Recording

MIN_TAKE_S: Final = 0.2
MAX_TAKE_S: Final = 30.0
MAX_GAP_S: Final = 0.5
MAX_DEMONSTRATION: Final = 200  # gestures


@dataclass(frozen=True)
class Take:
    file: str
    sketch: list[list[float]]
    unlike: bool


@dataclass(frozen=True)
class Lesson:
    """How one gesture stands."""

    gesture: str
    takes: list[Take]
    action: object
    enough: bool
    advice: str


@dataclass(frozen=True)
class Overview:
    lessons: list[Lesson]
    idle: list[Take]
    problems: list[str]  # with files in the folder


class Teacher:
    """Every change is on disk before `reload` is called, and stays there if that fails."""

    def __init__(self, folder: Path, reload: Callable[[], None]) -> None:
        self._shelf, self._reload = Shelf(folder), reload
        self._actions = TaughtActions(folder / "actions.yaml")

    def name_for(self, typed: object) -> str:
        return checked_name(typed, self._shelf.files().keys() - {IDLE})

    def add(self, gesture: str, take: Recording) -> Path:
        """`gesture` comes from `name_for`, or is `IDLE`."""
        _check(take)
        return self._shelf.add(gesture, take)

    def remove(self, gesture: object, file: object) -> None:
        self._shelf.remove(gesture, file)
        if gesture not in self._shelf.files():
            self._actions.choose(str(gesture), None)

    def choose_action(self, gesture: str, action: object) -> None:
        if gesture not in self._shelf.files():
            raise InputError(f"Record a take of {gesture} first.")
        self._actions.choose(gesture, action)

    def demonstrate(self, task: object, gestures: object) -> str:
        from gesture_hmm.tasks import append_demonstration

        name = checked_name(task)
        if not isinstance(gestures, list) or not 0 < len(gestures) <= MAX_DEMONSTRATION:
            raise InputError(f"A demonstration needs 1 to {MAX_DEMONSTRATION} gestures.")
        append_demonstration(self._shelf.folder / "tasks.csv", name, [checked_name(one) for one in gestures])
        return name

    def put_to_use(self) -> str:
        """Returns a warning if the recognizer did not take the changes up."""
        try:
            self._reload()
        except InputError as error:
            return f"Saved, but not in use yet: {error}"
        return ""

    def overview(self) -> Overview:
        from gesture_hmm.coaching import coach

        problems: list[str] = []
        found: dict[str, dict[str, tuple[Recording, list[list[float]]]]] = {}
        for gesture, paths in self._shelf.files().items():
            for path in paths:
                try:
                    loaded = _load(path, path.stat().st_mtime_ns)
                except InputError as error:
                    problems.append(str(error))
                except FileNotFoundError:  # another teacher has just deleted it
                    continue
                else:
                    found.setdefault(gesture, {})[path.name] = loaded
        try:
            actions = self._actions.by_gesture()
        except InputError as error:
            actions = {}
            problems.append(str(error))
        idle = [Take(file, drawing, False) for file, (_, drawing) in found.pop(IDLE, {}).items()]
        advice = coach(Lessons({name: [take for take, _ in takes.values()] for name, takes in found.items()}))
        lessons = []
        for gesture, takes in found.items():
            unlike = advice.unlike.get(gesture, [])
            drawn = [Take(file, takes[file][1], index in unlike) for index, file in enumerate(takes)]
            enough = gesture in advice.enough
            lessons.append(Lesson(gesture, drawn, actions.get(gesture), enough, advice.in_words(gesture)))
        return Overview(lessons, idle, problems)


@lru_cache(maxsize=2000)
def _load(path: Path, _modified: int) -> tuple[Recording, list[list[float]]]:
    take = read_recording(path)
    return take, sketch(take).round(2).tolist()


def _check(take: Recording) -> None:
    if not take.tracks or any(track.t[-1] - track.t[0] < MIN_TAKE_S for track in take.tracks.values()):
        raise InputError("That take was too short, and was not saved.")
    if take.seconds > MAX_TAKE_S + 1:
        raise InputError(f"A take may last up to {MAX_TAKE_S:.0f} seconds.")
    for sensor, track in take.tracks.items():
        if np.diff(track.t).max() > MAX_GAP_S:
            raise InputError(f"The {SENSOR_WORDS[sensor]} dropped out during that take, so it was not saved.")
