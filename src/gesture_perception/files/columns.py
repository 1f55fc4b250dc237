"""What columns are called and what units they come in, in our recordings and in phone apps' exports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import pi
from typing import Final, NamedTuple

from gesture_perception.errors import InputError
from gesture_perception.files.tables import key_of
from gesture_perception.joints import JOINTS
from gesture_perception.recording import GRAVITY

# Units are written here in lower case, with letters and digits alone.
_SECONDS: Final = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "us": 1e-6, "μs": 1e-6, "ns": 1e-9}
_ACCELERATION: Final = {"ms2": 1.0, "mss": 1.0, "ms": 1.0, "g": GRAVITY, "mg": GRAVITY / 1000}
_TURNING: Final = {"rads": 1.0, "radsec": 1.0, "degs": pi / 180, "°s": pi / 180, "dps": pi / 180}
_LENGTH: Final = {"m": 1.0, "cm": 0.01, "mm": 0.001, "px": 1.0}
UNITS: Final = {
    "time": _SECONDS,
    "total": _ACCELERATION,  # with gravity
    "linear": _ACCELERATION,  # without
    "raw": _ACCELERATION,  # with gravity, in a sign and unit that depend on the phone
    "gravity": _ACCELERATION,
    "gyro": _TURNING,
    **dict.fromkeys(JOINTS, _LENGTH),
}

# The name, less its axis: the quantity, and the unit if the name implies one. The first match is used.
NAMES: Final[dict[str, tuple[str, str]]] = {
    "t": ("time", ""),
    "secondselapsed": ("time", "s"),  # Sensor Logger
    "timesincestartin": ("time", ""),  # AndroSensor: "Time since start in ms"
    "time": ("time", ""),  # phyphox, Physics Toolbox
    "timestamp": ("time", ""),
    "gf": ("total", "g"),  # Physics Toolbox
    "a": ("total", ""),
    "acc": ("total", ""),
    "accel": ("total", ""),
    "acceleration": ("total", ""),  # phyphox
    "accelerometer": ("total", ""),  # AndroSensor
    "linearacceleration": ("linear", ""),  # phyphox, AndroSensor
    "gravity": ("gravity", ""),
    "w": ("gyro", "rads"),  # Physics Toolbox
    "g": ("gyro", ""),
    "gyro": ("gyro", ""),
    "gyroscope": ("gyro", ""),
    **{joint.replace("_", ""): (joint, "") for joint in JOINTS},
}
# Columns that only Physics Toolbox writes. Beside them, `ax` has no gravity.
_TOOLBOX: Final = frozenset({"gfx", "at", "atotal"})
_RANK: Final = {name: rank for rank, name in enumerate(NAMES)}
_UNIT: Final = re.compile(r"(.*?)(?:[(\[](.*)[)\]]|[ _](s|ms|us|ns|g|m|cm|mm))?")


class Column(NamedTuple):
    place: int
    scale: float  # to SI units
    stated: bool  # does the header give the unit?


@dataclass(frozen=True)
class Layout:
    """The column of time, and the x, y and z columns of each quantity."""

    time: Column
    vectors: dict[str, list[Column]] = field(default_factory=dict)


def squeezed(name: str) -> str:
    return re.sub(r"[^\w°]|_", "", key_of(name))


@lru_cache(maxsize=1024)
def _parse(cell: str) -> tuple[str, str, str]:
    """A header cell's name, axis and unit."""
    match = _UNIT.fullmatch(key_of(cell[:100]))
    assert match is not None
    name, unit = squeezed(match[1]), squeezed(match[2] or match[3] or "")
    return (name[:-1], name[-1], unit) if name.endswith(("x", "y", "z")) else (name, "", unit)


def is_header(cells: list[str]) -> bool:
    """Do these cells name the time, and at least one axis of something that moves?"""
    named = [(name, axis) for name, axis, _ in map(_parse, cells) if name in NAMES or (axis and not name)]
    return any(axis for _, axis in named) and any(
        not axis and NAMES[name][0] == "time" for name, axis in named
    )


def layout_of(header: Sequence[str], file: str, quantity: str | None = None) -> Layout:
    """For a header that passes `is_header`. `quantity` is what the axes measure, if the file's name says."""
    parsed = [_parse(cell) for cell in header]
    toolbox = any(name + axis in _TOOLBOX for name, axis, _ in parsed)
    found: dict[tuple[str, str], Column] = {}
    seen = set()
    for place, (name, axis, unit) in sorted(
        enumerate(parsed), key=lambda cell: _RANK.get(cell[1][0], len(_RANK))
    ):
        kind, implied = NAMES.get(name) or (_by_unit(unit) if axis and not name else "", "")
        if toolbox and name == "a":
            kind, implied = "linear", "ms2"
        if quantity and axis and name in ("", "acceleration"):  # these say too little
            kind = quantity
        if not kind or (kind == "time") == bool(axis):
            continue
        if (name, axis) in seen:
            raise InputError(f"{file}: has two columns named {header[place]}.")
        seen.add((name, axis))
        if (kind, axis) not in found:
            unit = unit or implied
            if unit and unit not in UNITS[kind]:
                raise InputError(f"{file}: the unit of the column {header[place]} is not known.")
            found[kind, axis] = Column(place, UNITS[kind].get(unit, 1.0), bool(unit))
    layout = Layout(found.pop(("time", "")))
    for (kind, _), column in found.items():
        if absent := [axis for axis in "xyz" if (kind, axis) not in found]:
            raise InputError(f"{file}: has the column {header[column.place]}, but none for {absent[0]}.")
        layout.vectors[kind] = [found[kind, axis] for axis in "xyz"]
    return layout


def _by_unit(unit: str) -> str:
    """What a bare `X (m/s^2)` measures."""
    return "total" if unit in _ACCELERATION else "gyro" if unit in _TURNING else ""
