"""Saves takes, has the recognizer learn them, and says how the lessons stand."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Final

from gesture_bringup.teaching.checks import check_gesture, check_whole
from gesture_bringup.teaching.names import checked_name
from gesture_bringup.teaching.shelf import Shelf
from gesture_bringup.teaching.sketch import sketch
from gesture_hmm.coaching import Advice, coach
from gesture_hmm.model import Model, load_model
from gesture_hmm.tasks import append_demonstration
from gesture_perception.errors import InputError
from gesture_perception.files.listing import IDLE
from gesture_perception.files.recordings import read_recording
from gesture_perception.recording import Lessons, Recording
from robot_bridge.actions.files import taught_section
from robot_bridge.actions.grammar import action_of
from robot_bridge.actions.taught import write_action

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

    def takes_of(self, gesture: str) -> list[Take]:
        named = (lesson.takes for lesson in self.lessons if lesson.gesture == gesture)
        return self.idle if gesture == IDLE else next(named, [])


class Teacher:
    """Every change is on disk before `reload` is called, and stays there if that fails.

    `model` names the model that the takes refine, or gives "" if that is not known.
    """

    def __init__(self, folder: Path, reload: Callable[[], None], model: Callable[[], str]) -> None:
        self._shelf, self._reload, self._model = Shelf(folder), reload, model
        self._actions = folder / "actions.yaml"

    def name_for(self, typed: object) -> str:
        return checked_name(typed, self._shelf.files().keys() - {IDLE})

    def add(self, gesture: str, take: Recording) -> Path:
        """`gesture` comes from `name_for`, or is `IDLE`."""
        check_whole(take)
        if gesture != IDLE:
            check_gesture(take)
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
        problems: list[str] = []
        found, actions = self._read_takes(problems), self._read_actions(problems)
        idle = [take for _, take in found.pop(IDLE, [])]
        motions = {name: [motion for motion, _ in takes] for name, takes in found.items()}
        try:
            advice = coach(Lessons(motions), _model_named(self._model()) if motions else None)
        except InputError as error:
            problems.append(str(error))
            advice = Advice({name: len(takes) for name, takes in motions.items()}, {}, [], {})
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


@lru_cache(maxsize=1)
def _model_named(model: str) -> Model | None:
    """None if there is no such model here: the recognizer may run on another machine."""
    try:
        return load_model(model) if model else None
    except InputError:
        return None
