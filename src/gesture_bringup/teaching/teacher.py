"""Saves takes, has the recognizer learn them, and says how the lessons stand."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Final

import numpy as np

from gesture_bringup.teaching.names import checked_name
from gesture_bringup.teaching.shelf import Shelf
from gesture_bringup.teaching.sketch import sketch
from gesture_bringup.teaching.tape import SENSOR_WORDS
from gesture_perception.errors import InputError
from gesture_perception.files.folders import IDLE
from gesture_perception.files.recordings import read_recording
from gesture_perception.recording import Lessons, Recording
from robot_bridge.actions.files import taught_section
from robot_bridge.actions.grammar import action_of
from robot_bridge.actions.taught import write_action

MIN_TAKE_S: Final = 0.2
MAX_TAKE_S: Final = 30.0
MAX_GAP_S: Final = 0.5
MAX_DEMONSTRATION: Final = 200  # gestures


@dataclass(frozen=True)
class Take:
    file: str
    sketch: list[list[float]]
    unlike: bool = False


@dataclass(frozen=True)
class Lesson:
    """How one gesture stands."""

    gesture: str
    takes: list[Take]
    action: str  # in words; empty if none was chosen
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
        self._actions = folder / "actions.yaml"

    def name_for(self, typed: object) -> str:
        return checked_name(typed, self._shelf.files().keys() - {IDLE})

    def add(self, gesture: str, take: Recording) -> Path:
        """`gesture` comes from `name_for`, or is `IDLE`."""
        _check(take)
        return self._shelf.add(gesture, take)

    def remove(self, gesture: object, file: object) -> None:
        self._shelf.remove(gesture, file)
        if gesture not in self._shelf.files() and self._actions.exists():
            write_action(self._actions, str(gesture), None)

    def choose_action(self, gesture: str, action: object) -> None:
        """`action` is a line of YAML, as in an actions file. None takes the choice back."""
        if gesture not in self._shelf.files():
            raise InputError(f"Record a take of {gesture} first.")
        write_action(self._actions, gesture, None if action is None else str(action))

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
        found, actions = self._read_takes(problems), self._read_actions(problems)
        idle = [take for _, take in found.pop(IDLE, [])]
        advice = coach(Lessons({name: [motion for motion, _ in takes] for name, takes in found.items()}))
        lessons = []
        for gesture, takes in found.items():
            unlike = advice.unlike.get(gesture, [])
            judged = [replace(take, unlike=index in unlike) for index, (_, take) in enumerate(takes)]
            action, enough = actions.get(gesture, ""), gesture in advice.enough
            lessons.append(Lesson(gesture, judged, action, enough, advice.in_words(gesture)))
        return Overview(lessons, idle, problems)

    def _read_takes(self, problems: list[str]) -> dict[str, list[tuple[Recording, Take]]]:
        found: dict[str, list[tuple[Recording, Take]]] = {}
        for gesture, paths in self._shelf.files().items():
            for path in paths:
                try:
                    loaded = _load(path, path.stat().st_mtime_ns)
                except InputError as error:
                    problems.append(str(error))
                except OSError as error:
                    problems.append(f"{path}: {error.strerror}")
                else:
                    found.setdefault(gesture, []).append(loaded)
        return found

    def _read_actions(self, problems: list[str]) -> dict[str, str]:
        try:
            section = taught_section(self._actions)
            pairs = section.pairs() if section else []
            return {name.text(): action_of(action, may_self_drive=True).text for name, action in pairs}
        except InputError as error:
            problems.append(str(error))
            return {}


@lru_cache(maxsize=2000)
def _load(path: Path, _modified: int) -> tuple[Recording, Take]:
    motion = read_recording(path)
    return motion, Take(path.name, sketch(motion).round(2).tolist())


def _check(take: Recording) -> None:
    if not take.tracks or any(track.t[-1] - track.t[0] < MIN_TAKE_S for track in take.tracks.values()):
        raise InputError("That take was too short, and was not saved.")
    if take.seconds > MAX_TAKE_S + 1:
        raise InputError(f"A take may last up to {MAX_TAKE_S:.0f} seconds.")
    for sensor, track in take.tracks.items():
        if np.diff(track.t).max() > MAX_GAP_S:
            raise InputError(f"The {SENSOR_WORDS[sensor]} dropped out during that take, so it was not saved.")
