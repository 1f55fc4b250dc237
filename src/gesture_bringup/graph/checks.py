"""Finds bad input before any node starts, so that it gets one message and no robot is touched."""

import shutil
from collections.abc import Collection, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, Final

import yaml

from gesture_bringup.graph.settings import Settings
from gesture_hmm.live.models import read_inputs
from gesture_perception.errors import InputError
from gesture_perception.files.feeds import sensors_in
from gesture_perception.files.text import read_text
from gesture_perception.phone.apps import parse_app
from gesture_perception.recording import Lessons
from robot_bridge.actions.files import load_actions
from robot_bridge.document import MAX_BYTES, check_bounds
from robot_bridge.drivers import driver_class
from robot_bridge.ports.names import find_port

_PICTURES: Final = (".png", ".svg", ".pdf", ".jpg")
_TRACKERS: Final = ("azure", "tf")  # which find the skeleton themselves


def check_inputs(s: Settings, nodes: Collection[str]) -> None:
    """Only what this host's nodes use: another host's files need not be here."""
    if s["params_file"]:
        _check_parameters(Path(s["params_file"]), s)
    if "bridge" in nodes:
        driver_class(s["robot"])
        if not s["simulated"]:
            find_port(s["robot"], s["port"])
    if "phone" in nodes and s["app"]:
        parse_app(s["app"])
    if "skeleton" in nodes and s["camera"] not in _TRACKERS:
        _check_pose_model(s["camera"])
    model, lessons = None, Lessons({})
    if "recognizer" in nodes and (s["model"] or not s["params_file"]):  # or that file may name the model
        model, _, lessons = read_inputs(s["model"] or "builtin", s["tasks"] or "builtin", s["takes"])
    if "pilot" in nodes:
        actions, taught = (Path(name) if name else None for name in (s["actions"], s["taught_actions"]))
        gestures = [*model.gestures, *lessons.takes] if model else None
        load_actions(actions, gestures, taught, robot=s["robot"])
    if "player" in nodes and s["bag"]:
        sensors = sensors_in(Path(s["bag"]))
        if model and not lessons.takes:  # which may bring another sensor
            model.check_knows_any(sensors, s["bag"])
        if ("phone" in sensors and s["phone"]) or ("skeleton" in sensors and s["camera"]):
            raise InputError(f"{s['bag']}: would play on the topic of the live sensor. Use one or the other.")
    if "recorder" in nodes and Path(s["record"]).exists():
        raise InputError(f"{s['record']}: exists already. Record to a new name.")
    if s["picture"] and Path(s["picture"]).suffix.lower() not in _PICTURES:
        raise InputError(f"{s['picture']}: a picture's name ends in one of {', '.join(_PICTURES)}.")
    if s["rviz"] and not shutil.which("rviz2"):
        raise InputError("rviz2 is not installed. It comes with ROS 2, as ros-jazzy-rviz2.")


def _check_pose_model(camera: str) -> None:
    from gesture_perception.camera.extraction import camera_extra
    from gesture_perception.camera.weights import check_weights

    with camera_extra(f"camera {camera}"):
        import_module("gesture_perception.camera.tracker")
    check_weights()


def _check_parameters(path: Path, s: Settings) -> None:
    """Which robot is driven, and what may arm it, is for the arguments alone to say."""
    try:
        check_bounds(text := read_text(path, MAX_BYTES), str(path))
        parameters = list(_parameters_in(path, yaml.safe_load(text)))
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError) as error:
        raise InputError(f"{path}: is not YAML: {' '.join(str(error).split())}") from error
    for name, value in parameters:
        if value is None:
            raise InputError(f"{path}: {name} has no value.")
        is_ours = name in ("robot", "armed", "simulated") or (name == "port" and isinstance(value, str))
        if is_ours and value != s[name]:
            raise InputError(f"{path}: sets {name}, which follows from the run's arguments. Take it out.")


def _parameters_in(path: Path, level: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    if not (isinstance(level, dict) and level):
        raise InputError(f"{path}: must give each node's name, then ros__parameters, then the values.")
    for key, below in level.items():
        if key == "ros__parameters" and depth and isinstance(below, dict):
            yield from below.items()
        else:
            yield from _parameters_in(path, below, depth + 1)
