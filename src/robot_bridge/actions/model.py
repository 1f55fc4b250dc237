"""Actions as checked values."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from robot_bridge.motion import STILL, Speed
from robot_bridge.orders import Cycle, Tune


class Move(NamedTuple):
    """A bounded drive, turn or arc."""

    distance: float = 0.0
    angle: float = 0.0  # radians


class Cruise(NamedTuple):
    """Drive until stopped. Each part of the direction is -1, 0 or 1."""

    direction: Speed


class Wait(NamedTuple):
    seconds: float


class Tool(NamedTuple):
    state: str  # on, off or toggle


class Lamp(NamedTuple):
    color: str


Step = Move | Cruise | Cycle | Wait | Tool | Lamp | Tune
Control = Literal["stop", "arm", "disarm", "faster", "slower", "nothing"]


class Action(NamedTuple):
    text: str  # as the operator is shown it
    steps: tuple[Step, ...] = ()
    control: Control | None = None

    @property
    def takes_time(self) -> bool:
        return any(isinstance(step, Move | Cruise | Cycle | Wait) for step in self.steps)


class Limits(NamedTuple):
    speed: float = 0.2
    max_speed: float = 0.4
    turn_speed: float = math.radians(70)
    max_turn_speed: float = math.radians(120)
    acceleration: float = 0.6
    turn_acceleration: float = math.radians(240)

    def cruising(self, pace: float) -> Speed:
        return Speed(min(self.speed * pace, self.max_speed), min(self.turn_speed * pace, self.max_turn_speed))

    def towards(self, wish: Speed, current: Speed, seconds: float) -> Speed:
        """As near to the wish as is allowed after so long. A halt does not wait for a ramp."""
        if wish == STILL:
            return STILL
        wish, seconds = wish.within(self.max_speed, self.max_turn_speed), max(seconds, 1e-3)
        change = Speed(wish.forward - current.forward, wish.turn - current.turn)
        change = change.within(self.acceleration * seconds, self.turn_acceleration * seconds)
        return Speed(current.forward + change.forward, current.turn + change.turn)


class Profile(NamedTuple):
    """What changes while a task is recognised."""

    limits: Limits
    tool: bool = False
    lamp: str = ""


class Fence(NamedTuple):
    """Metres from where the robot started, and a colour on the floor."""

    ahead: float = math.inf
    behind: float = math.inf
    left: float = math.inf
    right: float = math.inf
    color: str = ""


@dataclass(frozen=True)
class Actions:
    gestures: Mapping[str, Action] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
    profiles: Mapping[str, Profile] = field(default_factory=dict)  # by folded name
    fence: Fence = field(default_factory=Fence)
    acknowledge: str = "sound"
    self_driving_seconds: float = 0.0
