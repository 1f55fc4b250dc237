"""What the pilot asks of a robot, and what it hears back."""

from typing import Final, NamedTuple

from robot_bridge.hazards import Hazard
from robot_bridge.motion import Speed

LAMPS: Final = ("off", "red", "green", "blue", "amber")
FLOOR_COLORS: Final = ("black", "blue", "green", "yellow", "red", "white")  # in the NXT's order
CYCLES: Final = ("dock", "clean", "spot")


class Cycle(NamedTuple):
    """Let a Create drive by itself. Like a speed, this lapses unless it is repeated."""

    name: str


class Outputs(NamedTuple):
    tool: bool = False
    lamp: str = "off"
    fence_color: str = ""


class Tune(NamedTuple):
    pitches: tuple[float, ...]  # Hz
    seconds: float = 0.2  # of each note


Order = Speed | Cycle | Outputs | Tune


class Condition(NamedTuple):
    hazards: frozenset[Hazard] = frozenset({Hazard.NO_ROBOT})
    refusal: Hazard | None = None  # why the keeper halted; it then obeys no motion until told to halt
    # The newest hazard that disarms, and when it began: a pilot that missed it still sees the change.
    trip: Hazard = Hazard.NO_ROBOT
    tripped_at: float = 0.0
