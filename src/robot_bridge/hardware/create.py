"""What the drivers of both Creates share: modes, the sensor stream, and the actuators."""

import math
from abc import abstractmethod
from collections import deque
from collections.abc import Generator, Iterator
from typing import ClassVar, Final

from robot_bridge.hardware import open_interface as oi
from robot_bridge.hardware.driver import Battery, Driver
from robot_bridge.hardware.open_interface import Frame, Packet
from robot_bridge.hardware.settings import Settings
from robot_bridge.hazards import Hazard
from robot_bridge.motion import clamp
from robot_bridge.orders import Tune

SHARED_PACKETS: Final = tuple(map(Packet, (7, 9, 10, 11, 12, 21, 22, 23, 24, 25, 26, 34, 35, 41, 42)))

_GREETING: Final = (Packet.MODE,)
_CLIFFS: Final = (Packet.CLIFF_LEFT, Packet.CLIFF_FRONT_LEFT, Packet.CLIFF_FRONT_RIGHT, Packet.CLIFF_RIGHT)
_BUMPERS: Final = 0b00011
_MAX_MM_S: Final = 500
_MODE_CHANGE_S: Final = 0.025
_HAIL_S: Final = 0.1
_ROUND_TRIP_S: Final = 0.5  # at worst, over Bluetooth
_ECHO_SLACK_MM_S: Final = 30
_HALT: Final = oi.drive_direct(0, 0)
_HALTS: Final = 20 * _HALT  # as long as a script, the longest command that garbling may leave unfinished


class Create(Driver):
    advice = "Press its power button, and check the cable and the baud rate."
    self_driving = True
    drop_bits: ClassVar[int] = 0b01100
    streams: ClassVar[tuple[tuple[Packet, ...], ...]]  # every list that is asked for, the usual one first

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.metres_per_mm = 0.001 * settings.wheel_diameter / self.defaults.wheel_diameter
        self.in_cycle = False
        self.decoder = oi.StreamDecoder(*self.streams)
        self._greeting = oi.StreamDecoder(_GREETING)
        self._mode, self._framed_at = 0, -math.inf
        self._passive: int | None = None  # some robots report every mode one too high
        self._safe_due_at = -math.inf
        self._has_met = self._echoes = False
        self._wheels = (0, 0)
        self._replaced: deque[tuple[float, tuple[int, int]]] = deque(maxlen=64)
        self._lamp, self._tool = "off", False

    @property
    def top_speed(self) -> float:
        return _MAX_MM_S * self.metres_per_mm

    @abstractmethod
    def measure(self, frame: Frame) -> None:
        """Give the odometers what this frame says of the wheels."""

    def converse(self) -> Iterator[float]:
        yield from self._greet()
        yield from self._hail()
        while True:
            give_up_at = self.now + 2 * _ROUND_TRIP_S
            while not self._is_settled():
                if self.now > give_up_at:
                    self._passive = None
                    return
                self._flush_commands()
                self._enter_safe_mode()
                yield from self.wait(_HAIL_S, self._is_settled)
            self.connected, self._has_met, self.identity = True, True, self.title
            yield 1.0

    def receive(self, data: bytes) -> None:
        if self._passive is None:
            modes = [frame[Packet.MODE] for frame in self._greeting.feed(data)]
            self._passive = next((mode for mode in modes if mode in (1, 2)), None)
            return
        for frame in self.decoder.feed(data):
            self._mode, self._framed_at = frame[Packet.MODE], self.now
            if self._has_our_speeds(frame):
                self.heard_at = self.now
            self.measure(frame)
            self._read_hazards(frame)
            self.battery = Battery(
                frame[Packet.MILLIVOLTS] / 1000,
                frame[Packet.MILLIAMPS] / 1000,
                frame[Packet.CELSIUS],
                frame[Packet.CHARGE] / 1000,
                frame[Packet.CAPACITY] / 1000,
                charging=frame[Packet.CHARGING_STATE] in (1, 2, 3),
            )

    def drive(self, left: float, right: float) -> None:
        self.in_cycle &= Hazard.CHARGER not in self.hazards  # it has docked, and is left to charge
        if self.in_cycle:  # only Safe mode takes the wheels back
            self._enter_safe_mode()
        self._set_wheels(*(round(clamp(speed / self.metres_per_mm, _MAX_MM_S)) for speed in (left, right)))

    def halt(self) -> None:
        # Twice, since a command that was cut short swallows the start of the next.
        self.drive(0.0, 0.0)
        self.send(_HALT)

    def halt_blindly(self) -> None:
        self._set_wheels(0, 0)
        self.send(_HALTS)
        if Hazard.CHARGER not in self.hazards:
            self._enter_safe_mode()

    def take_leave(self) -> None:
        self.send(oi.motors(on=False) + oi.PAUSE_STREAM + oi.START)

    def start_cycle(self, name: str) -> None:
        self._set_wheels(0, 0)
        self.send(oi.CYCLES[name], _MODE_CHANGE_S)
        self.in_cycle = True

    def set_tool(self, on: bool) -> None:
        self._tool = on
        self.send(oi.motors(on))

    def set_lamp(self, color: str) -> None:
        self._lamp = color
        self.send(oi.lamp(color))

    def play(self, tune: Tune) -> None:
        self.send(oi.song(tune))

    def _greet(self) -> Generator[float, None, None]:
        """Learn what this robot calls Passive. At the wrong baud rate, a longer list reads as Spot."""
        self._greeting = oi.StreamDecoder(_GREETING)
        while self._passive is None:
            self._flush_commands()
            self.send(oi.START, _MODE_CHANGE_S)
            self.send(oi.stream(_GREETING))
            yield from self.wait(_HAIL_S, lambda: self._passive)

    def _hail(self) -> Generator[float, None, None]:
        self.decoder = oi.StreamDecoder(*self.streams)
        began_at = self.now
        while self._framed_at <= began_at:
            # Start alone may leave the wheels turning, and a link may come back at any byte.
            self._flush_commands()
            self.send(oi.START, _MODE_CHANGE_S)
            if self._has_met:
                self._enter_safe_mode()
            self.send(oi.stream(self.streams[0]))
            yield from self.wait(_HAIL_S, lambda: self._framed_at > began_at)

    def _flush_commands(self) -> None:
        if self._has_met:  # to a robot met for the first time, Start comes first
            self.send(_HALTS)

    def _enter_safe_mode(self) -> None:
        self.send(oi.SAFE, _MODE_CHANGE_S)
        self._set_wheels(0, 0)
        if self._lamp != "off":  # Safe mode switches it off
            self.send(oi.lamp(self._lamp))
        if self.in_cycle:
            self.send(oi.motors(self._tool))
            self.in_cycle, self._safe_due_at = False, self.now + _ROUND_TRIP_S

    def _set_wheels(self, left: int, right: int) -> None:
        self.send(oi.drive_direct(left, right))
        if (left, right) != self._wheels:
            self._replaced.append((self.now, self._wheels))
            self._wheels = (left, right)
        self.left.speed, self.right.speed = left * self.metres_per_mm, right * self.metres_per_mm

    def _is_safe(self) -> bool:
        return self._passive is not None and self._mode == self._passive + 1

    def _is_settled(self) -> bool:
        """Safe mode would not last on a charger or with a wheel down, and would stop the charging."""
        return self.in_cycle or self._is_safe() or bool(self.hazards & {Hazard.CHARGER, Hazard.WHEEL_DROP})

    def _has_our_speeds(self, frame: Frame) -> bool:
        """Commands have no checksum, but the stream repeats the speeds that arrived.

        No robot has confirmed this, so the echo counts only once it has matched, and its order never.
        """
        echo = sorted((frame[Packet.REQUESTED_LEFT], frame[Packet.REQUESTED_RIGHT]))
        replaced = (wheels for t, wheels in self._replaced if self.now - t < _ROUND_TRIP_S)
        recent = [sorted(wheels) for wheels in (self._wheels, *replaced)]
        self._echoes |= any(echo) and echo in recent
        if not (self._echoes and self._is_safe()):
            return True
        return any(math.dist(echo, wheels) <= _ECHO_SLACK_MM_S for wheels in recent)

    def _read_hazards(self, frame: Frame) -> None:
        if self._is_safe():
            self._safe_due_at = -math.inf
        seen = {
            Hazard.BUMP: frame[Packet.BUMPS_AND_DROPS] & _BUMPERS,
            Hazard.WHEEL_DROP: frame[Packet.BUMPS_AND_DROPS] & self.drop_bits,
            Hazard.CLIFF: any(frame[packet] for packet in _CLIFFS),
            Hazard.CHARGER: frame[Packet.CHARGERS] & 0b11,
            Hazard.SAFE_TRIP: not (self._is_safe() or self.in_cycle or self.now < self._safe_due_at),
        }
        self.hazards = {hazard for hazard, active in seen.items() if active}
