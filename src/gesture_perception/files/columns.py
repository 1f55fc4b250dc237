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
_SECONDS: Final = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1e-3),
    **dict.fromkeys(("us", "μs", "micros", "microseconds"), 1e-6),
    **dict.fromkeys(("ns", "nanos", "nanoseconds"), 1e-9),
}
_ACCELERATION: Final = {**dict.fromkeys(("ms2", "mss", "ms", "mps2"), 1.0), "g": GRAVITY, "mg": GRAVITY / 1e3}
_TURNING: Final = {
    **dict.fromkeys(("rads", "radsec", "radps"), 1.0),
    **dict.fromkeys(("degs", "degsec", "degreess", "°s", "dps"), pi / 180),
}
_LENGTH: Final = {**dict.fromkeys(("m", "metres", "meters", "px", "pixels"), 1.0), "cm": 0.01, "mm": 0.001}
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
    "timesincestart": ("time", ""),  # AndroSensor: "Time since start in ms"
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
    "g": ("gyro", ""),
    "w": ("gyro", "rads"),  # Physics Toolbox
    "gyro": ("gyro", ""),
    "gyroscope": ("gyro", ""),
    **{joint.replace("_", ""): (joint, "") for joint in JOINTS},
}
# Columns that Physics Toolbox writes. Beside them and its `time`, `ax` has no gravity.
_TOOLBOX: Final = frozenset({"gfx", "at", "atotal"})
_RANK: Final = {name: rank for rank, name in enumerate(NAMES)}
_ANY_UNIT: Final = frozenset().union(*UNITS.values())
_BRACKETED: Final = re.compile(r"(.*?)[(\[](.*)[)\]]")
_BEFORE_A_UNIT: Final = re.compile(r"[ _/]+(?:in[ _])?")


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
    name, unit = map(squeezed, _without_unit(key_of(cell[:100])))
    return (name[:-1], name[-1], unit) if name.endswith(("x", "y", "z")) else (name, "", unit)


def _without_unit(key: str) -> tuple[str, str]:
    """Parts `t (ms)`, `t_ms`, `t / ms` and `t in ms`."""
    if bracketed := _BRACKETED.fullmatch(key):
        return bracketed[1], bracketed[2]
    cuts = ((key[: gap.start()], key[gap.end() :]) for gap in _BEFORE_A_UNIT.finditer(key))
    return next((cut for cut in cuts if squeezed(cut[1]) in _ANY_UNIT), (key, ""))


def is_header(cells: list[str]) -> bool:
    """Do these cells name the time, and at least one axis of something that moves?"""
    named = [(name, axis) for name, axis, _ in map(_parse, cells) if name in NAMES or (axis and not name)]
    return any(axis for _, axis in named) and any(
        not axis and NAMES[name][0] == "time" for name, axis in named
    )


def layout_of(header: Sequence[str], file: str, quantity: str | None = None) -> Layout:
    """For a header that passes `is_header`. `quantity` is what the axes measure, if the file's name says."""
    parsed = [_parse(cell) for cell in header]
    names = {name + axis for name, axis, _ in parsed}
    toolbox = "t" not in names and bool(names & _TOOLBOX)
    # A unit that is written once holds for the other axes too, and for the other joints.
    said = {_kin(name): unit for name, axis, unit in parsed if name and axis and unit}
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
            unit = unit or (axis and said.get(_kin(name))) or implied
            if unit and unit not in UNITS[kind]:
                raise InputError(f"{file}: the unit of the column {header[place]} is not known.")
            found[kind, axis] = Column(place, UNITS[kind].get(unit, 1.0), bool(unit))
    layout = Layout(found.pop(("time", "")))
    for (kind, _), column in found.items():
        if absent := [axis for axis in "xyz" if (kind, axis) not in found]:
            raise InputError(f"{file}: has the column {header[column.place]}, but none for {absent[0]}.")
        layout.vectors[kind] = [found[kind, axis] for axis in "xyz"]
    return layout


def _kin(name: str) -> str:
    return "joint" if name in NAMES and NAMES[name][0] in JOINTS else name


def _by_unit(unit: str) -> str:
    """What a bare `X (m/s^2)` measures."""
    return "total" if unit in _ACCELERATION else "gyro" if unit in _TURNING else ""
