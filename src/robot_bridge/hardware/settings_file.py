"""Each robot's own settings, as `gesture calibrate` saves them: by kind of robot, then by port."""

from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import yaml

from gesture_perception.errors import InputError
from gesture_perception.files.atomic import atomic_write
from gesture_perception.files.home import user_folder
from robot_bridge.document import Entry, folded, read_fields
from robot_bridge.drivers import ROBOTS, driver_class
from robot_bridge.hardware.settings import Settings


def settings_path() -> Path:
    return user_folder("config") / "robots.yaml"


def saved_settings(robot: str, port: str) -> Settings:
    saved = {folded(name): values for name, values in _read().get(robot, {}).items()}
    try:
        return replace(driver_class(robot).defaults, **saved.get(folded(port), {}))
    except InputError as error:
        raise InputError(f"{settings_path()}: {error}") from error


def save_settings(robot: str, port: str, settings: Settings) -> None:
    usual, everything = asdict(driver_class(robot).defaults), _read()
    others = {
        name: values for name, values in everything.get(robot, {}).items() if folded(name) != folded(port)
    }
    everything[robot] = {**others, port: {k: v for k, v in asdict(settings).items() if v != usual[k]}}
    with atomic_write(settings_path()) as file:
        yaml.safe_dump(everything, file, encoding="utf-8", allow_unicode=True)


def _read() -> dict[str, dict[str, dict[str, Any]]]:
    robots = read_fields(settings_path(), ROBOTS, "a kind of robot")
    return {
        robot: {port.text(): _values(body) for port, body in ports.pairs()} for robot, ports in robots.items()
    }


def _values(entry: Entry) -> dict[str, Any]:
    known = {field.name: field for field in fields(Settings)}
    values: dict[str, Any] = {}
    for name, value in entry.fields(known, "a robot's setting").items():
        field = known[name]
        if field.type is bool:
            values[name] = value.switch()
        elif field.type is str:
            values[name] = value.word([folded(each) for each in field.metadata["choices"]], "a motor").upper()
        else:
            low, high = field.metadata["within"]
            number = value.number(low, high, name)
            values[name] = round(number) if field.type is int else number
    return values
