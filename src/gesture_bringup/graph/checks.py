"""Finds bad input before any node starts, so that it gets one message and no robot is touched."""

import shutil
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, Final

import yaml

from gesture_bringup.graph.settings import Settings
from gesture_hmm.live.models import load_models
from gesture_perception.errors import InputError
from gesture_perception.files.feeds import sensors_in
from gesture_perception.files.text import read_text
from robot_bridge.actions.files import load_actions
from robot_bridge.drivers import driver_class
from robot_bridge.ports.names import find_port

_PICTURES: Final = (".png", ".svg", ".pdf", ".jpg")
_MAX_DEPTH: Final = 6


def check_inputs(s: Settings, nodes: Collection[str]) -> None:
    """Only what this host's nodes use: another host's files need not be here."""
    if s["params_file"]:
        _check_parameters(Path(s["params_file"]), s)
    if "bridge" in nodes:
        driver_class(s["robot"])
        if not s["simulated"]:
            find_port(s["robot"], s["port"])
    model = None
    if "recognizer" in nodes and (s["model"] or not s["params_file"]):  # or that file may name the model
        model, _ = load_models(s["model"] or "builtin", s["tasks"] or "builtin", s["takes"])
    if "pilot" in nodes:
        actions, taught = (Path(name) if name else None for name in (s["actions"], s["taught_actions"]))
        load_actions(actions, model.gestures if model else None, taught, robot=s["robot"])
    if "player" in nodes and s["bag"]:
        sensors = sensors_in(Path(s["bag"]))
        if model:
            model.check_knows_any(sensors, s["bag"])
        if ("phone" in sensors and s["phone"]) or ("skeleton" in sensors and s["camera"]):
            raise InputError(f"{s['bag']}: would play on the topic of the live sensor. Use one or the other.")
    if "recorder" in nodes and Path(s["record"]).exists():
        raise InputError(f"{s['record']}: exists already. Record to a new name.")
    if s["picture"] and Path(s["picture"]).suffix.lower() not in _PICTURES:
        raise InputError(f"{s['picture']}: a picture's name ends in one of {', '.join(_PICTURES)}.")
    if s["rviz"] and not shutil.which("rviz2"):
        raise InputError("rviz2 is not installed. It comes with ROS 2, as ros-jazzy-rviz2.")


def _check_parameters(path: Path, s: Settings) -> None:
    """Which robot is driven, and what may arm it, is for the arguments alone to say."""
    try:
        parameters = list(_parameters_in(path, yaml.safe_load(read_text(path))))
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path}: is not YAML: {' '.join(str(error).split())}") from error
    for name, value in parameters:
        if value is None:
            raise InputError(f"{path}: {name} has no value.")
        is_ours = name in ("robot", "armed", "simulated") or (name == "port" and isinstance(value, str))
        if is_ours and value != s[name]:
            raise InputError(f"{path}: sets {name}, which follows from the run's arguments. Take it out.")


def _parameters_in(path: Path, level: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    if not (isinstance(level, dict) and level) or depth > _MAX_DEPTH:
        raise InputError(f"{path}: must give each node's name, then ros__parameters, then the values.")
    for key, below in level.items():
        if key == "ros__parameters" and depth and isinstance(below, dict):
            yield from below.items()
        else:
            yield from _parameters_in(path, below, depth + 1)
