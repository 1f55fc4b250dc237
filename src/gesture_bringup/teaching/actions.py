"""The actions that a teacher chooses, kept beside the takes as an ordinary actions file."""

from pathlib import Path
from typing import Any, Final

import yaml

from gesture_perception.files.atomic import atomic_write

CHOICES: Final[dict[str, object]] = {
    "Drive forward": {"drive": 0.5},
    "Back up": {"drive": -0.25},
    "Turn left": {"turn": 90},
    "Turn right": {"turn": -90},
    "Turn around": {"turn": 180},
    "Stop": "stop",
}


class TaughtActions:
    def __init__(self, path: Path) -> None:
        self._path = path

    def by_gesture(self) -> dict[str, object]:
        return {str(gesture): action for gesture, action in self._read()["gestures"].items()}

    def choose(self, gesture: str, action: object) -> None:
        """None takes the choice back. Whatever else the file sets is kept."""
        content = self._read()
        if content["gestures"].get(gesture) == action:
            return
        content["gestures"][gesture] = action
        if action is None:
            del content["gestures"][gesture]
        with atomic_write(self._path) as file:
            yaml.safe_dump(content, file, encoding="utf-8", allow_unicode=True, sort_keys=False)

    def _read(self) -> dict[str, Any]:
        if not self._path.exists():
            return {"gestures": {}}
        return yaml.safe_load(self._path.read_bytes())
