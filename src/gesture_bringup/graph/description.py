"""`config/graph.yaml`, and the arguments that it declares."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Final

import yaml

from gesture_perception.errors import InputError
from robot_bridge.drivers import ROBOTS

PACKAGE: Final = "gesture_bringup"
CONFIG: Final = Path(__file__).parent.parent / "config"
GRAPH: Final = yaml.safe_load((CONFIG / "graph.yaml").read_text(encoding="utf-8"))

Value = str | bool | float


@dataclass(frozen=True)
class Argument:
    name: str
    about: str
    default: Value = ""
    metavar: str = "TEXT"
    choices: tuple[str, ...] = ()
    within: tuple[float, ...] = ()

    @property
    def default_text(self) -> str:
        return str(self.default).lower() if isinstance(self.default, bool) else str(self.default)

    def parse(self, given: Value) -> Value:
        text = str(given)
        if isinstance(self.default, bool):
            if text.lower() in ("true", "false"):
                return text.lower() == "true"
            raise self._wrong(text, "true or false")
        if self.within:
            low, high = self.within
            try:
                if low <= float(text) <= high:
                    return float(text)
            except ValueError:
                pass
            raise self._wrong(text, f"a number from {low} to {high}")
        if self.choices and text not in self.choices:
            raise self._wrong(text, f"one of {', '.join(self.choices)}")
        return text

    def _wrong(self, text: str, wanted: str) -> InputError:
        return InputError(f"{self.name} is {text!r}, but must be {wanted}.")


ARGUMENTS: Final = {name: Argument(name, **facts) for name, facts in GRAPH["arguments"].items()}
ARGUMENTS["robot"] = replace(ARGUMENTS["robot"], choices=(*ROBOTS, "none"))  # each driver file is a robot


def parse_arguments(given: Mapping[str, Value]) -> dict[str, Any]:
    return {name: argument.parse(given.get(name, argument.default)) for name, argument in ARGUMENTS.items()}
