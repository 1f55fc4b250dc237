"""What the keeper needs of a robot. A driver is told the time and never touches a port."""
# ruff: noqa: B027 (the empty methods are optional for a driver)

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterator
from typing import ClassVar, NamedTuple

from robot_bridge.hardware.odometer import WheelOdometer
from robot_bridge.hardware.settings import Settings
from robot_bridge.hazards import Hazard
from robot_bridge.orders import Tune


class Battery(NamedTuple):
    volts: float = math.nan
    amps: float = math.nan
    celsius: float = math.nan
    charge_ah: float = math.nan
    capacity_ah: float = math.nan
    charging: bool = False


class Driver(ABC):
    title: ClassVar[str]
    defaults: ClassVar[Settings] = Settings()
    advice: ClassVar[str] = "Check that it is switched on."  # for when it does not answer
    self_driving: ClassVar[bool] = False
    sees_floor: ClassVar[bool] = False

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.now = self.heard_at = -math.inf
        self.connected = False
        self.identity = ""
        self.hazards: set[Hazard] = set()
        self.left, self.right = WheelOdometer(), WheelOdometer()
        self.battery = Battery()
        self.floor_color = ""
        self.watches_floor = False
        self.range = math.nan
        self._script: Iterator[float] = iter(())
        self._resume_at = math.inf
        self._outbox: deque[tuple[bytes, float]] = deque()
        self._quiet_until = -math.inf

    @property
    @abstractmethod
    def top_speed(self) -> float:
        """Of a wheel, in m/s."""

    @abstractmethod
    def converse(self) -> Iterator[float]:
        """Greet the robot, set `connected`, and keep its readings coming. If this ends, it starts again.

        Each `yield` gives the seconds for which it has nothing to do. It may be resumed sooner.
        """

    @abstractmethod
    def receive(self, data: bytes) -> None:
        """Take in bytes. Set `heard_at` whenever they prove that the link works."""

    @abstractmethod
    def drive(self, left: float, right: float) -> None:
        """Turn the wheels at these m/s, and set the `speed` of both odometers. Called 20 times a second."""

    @abstractmethod
    def halt(self) -> None:
        """Stop the wheels by the shortest way."""

    def halt_blindly(self) -> None:
        """Stop the wheels of a robot whose state is unknown."""
        self.halt()

    def take_leave(self) -> None:
        """Leave a halted robot as it should be left."""

    def start_cycle(self, name: str) -> None:
        """Let the robot drive by itself until the next `drive` or `halt`."""

    def set_tool(self, on: bool) -> None:
        """Switch the vacuum, or whatever else the robot works with."""

    def set_lamp(self, color: str) -> None:
        """Show one of `LAMPS`, or the nearest that the robot has."""

    def play(self, tune: Tune) -> None:
        """Start a tune, without waiting for its end."""

    def send(self, data: bytes, then_wait_s: float = 0.0) -> None:
        self._outbox.append((data, then_wait_s))

    def wait(self, seconds: float, until: Callable[[], object] = bool) -> Generator[float, None, bool]:
        """For `yield from`. Returns whether the condition came true in time."""
        deadline = self.now + seconds
        while not until() and self.now < deadline:
            yield deadline - self.now
        return bool(until())

    def restart(self) -> None:
        self.connected = False
        self._script, self._resume_at = self.converse(), self.now

    def advance(self, now: float) -> None:
        if self.now > -math.inf:
            self.left.advance(now - self.now)
            self.right.advance(now - self.now)
        self.now = now

    def think(self) -> None:
        while (idle_s := next(self._script, None)) is None:
            self.restart()
        self._resume_at = self.now + idle_s

    def take_output(self) -> bytes:
        """The whole commands that are due, for one write."""
        due = b""
        while self._outbox and self.now >= self._quiet_until:
            data, wait_s = self._outbox.popleft()
            due += data
            self._quiet_until = self.now + wait_s
        return due

    def discard_output(self) -> None:
        self._outbox.clear()

    @property
    def output_due_at(self) -> float:
        return self._quiet_until if self._outbox else math.inf

    @property
    def wake_at(self) -> float:
        return min(self._resume_at, self.output_due_at)
