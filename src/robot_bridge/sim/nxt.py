"""A LEGO NXT on two wheels, from the behaviour of LEGO's firmware."""

import math
import struct
from collections import deque
from dataclasses import dataclass
from typing import Final

from robot_bridge.motion import clamp
from robot_bridge.sim.body import SimulatedRobot

_STEP_S: Final = 0.001
_TOP_DEGREES_S: Final = 850.0
_LAG_S: Final = 0.1
_BRAKE_LAG_S: Final = 0.02
_SLEEP_S: Final = 600
_STALE_INPUT_S: Final = 0.05
_OK, _PENDING, _UNKNOWN, _BAD_PACKET, _OUT_OF_RANGE, _BUS_ERROR = 0x00, 0x20, 0xBE, 0xBF, 0xC0, 0xDD
_TOUCH, _I2C, _COLOR = 0x01, 0x0B, 0x0D
_COLORS: Final = ("black", "blue", "green", "yellow", "red", "white")


@dataclass(frozen=True)
class NxtQuirks:
    """Where bricks and models differ, or the sources do not say."""

    old_firmware: bool = False  # 1.05: no UpdateResetCount, and no colour sensor
    slow_radio: bool = False  # 13 round trips a second
    reset_stalls_motor: bool = False  # it then starts as if from rest
    weak_motors: bool = False  # a fifth slower than regulation aims for
    no_sensors: bool = False


class _Motor:
    def __init__(self) -> None:
        self.settings = (0, 0, 0, 0, 0, 0)  # power, mode, regulation, turn ratio, run state, limit
        self.running = self.unlimited = False
        self.speed = self.count = self.target = self.block_count = self.rotation = 0.0

    @property
    def power(self) -> int:
        return self.settings[0] if self.running and self.settings[1] & 0x01 else 0

    def set(self, settings: tuple[int, int, int, int, int, int]) -> None:
        power, _, _, _, run_state, limit = self.settings = settings
        self.running, self.unlimited = bool(run_state), not limit
        self.target += limit if power > 0 else -limit

    def step(self, strength: float) -> None:
        if self.unlimited:
            self.target = self.count
        elif (self.target - self.count) * self.settings[0] <= 0:
            self.running = False
        braking = self.running and not self.power and self.settings[1] & 0x02
        wanted = clamp(10.0 * self.power, _TOP_DEGREES_S) * strength
        self.speed += (wanted - self.speed) * _STEP_S / (_BRAKE_LAG_S if braking else _LAG_S)
        if not wanted:  # friction
            self.speed -= clamp(self.speed, 1000 * _STEP_S)
        turned = self.speed * _STEP_S
        self.count, self.block_count, self.rotation = (
            total + turned for total in (self.count, self.block_count, self.rotation)
        )


class SimulatedNxt(SimulatedRobot):
    """Set `bumped`, `floor_color` and `echo_cm` to play the world.

    `wheel_motors` are the ports of the left and the right wheel, each with 1 or -1 for its direction.
    """

    def __init__(
        self,
        quirks: NxtQuirks | None = None,
        *,
        name: str = "NXT",
        wheel_diameter: float = 0.0432,
        track: float = 0.112,
        wheel_motors: tuple[tuple[int, int], tuple[int, int]] = ((1, 1), (2, 1)),
    ) -> None:
        super().__init__(track)
        self.quirks, self.name = quirks or NxtQuirks(), name
        self.latency_s = 0.038 if self.quirks.slow_radio else 0.03
        self.bumped, self.floor_color, self.echo_cm = False, "white", 255
        self.motors = [_Motor() for _ in range(3)]
        self.sensors = [(0, 0, 0.0)] * 4  # type, mode, and when readings become valid
        self.played: list[int] = []  # the pitch of each tone
        self.sleeps_at: float = _SLEEP_S
        self._wheel_motors, self._metres_per_degree = wheel_motors, math.pi * wheel_diameter / 360
        self._telegrams: deque[bytes] = deque()
        self._pending, self._received_at = b"", 0.0
        self._i2c_ready_at = math.inf
        self._driven = False

    @property
    def driven(self) -> bool:
        return self._driven

    @property
    def next_event_at(self) -> float:
        return self.now + (_STEP_S if self._telegrams else 0.01 if self._is_busy() else 0.1)

    def receive(self, data: bytes) -> None:
        self._pending = (self._pending if self.now - self._received_at < _STALE_INPUT_S else b"") + data
        self._received_at = self.now
        while len(self._pending) >= 2:
            size = int.from_bytes(self._pending[:2], "little")
            if not 2 <= size <= 64:
                self._pending = b""
            elif len(self._pending) < 2 + size:
                break
            else:
                self._telegrams.append(self._pending[2 : 2 + size])
                self._pending = self._pending[2 + size :]

    def run_until(self, now: float) -> bytes:
        sent = b""
        while self.now + _STEP_S <= now and self._is_busy():
            self.now += _STEP_S
            if self._telegrams:
                sent += self._answer(self._telegrams.popleft())
            self._turn_wheels()
            # A reset idles a motor only until the next telegram.
            self._driven = any(motor.power for motor in self.motors) or (
                self._driven and bool(self._telegrams)
            )
        if not self._is_busy():
            self.now = now
        return sent

    def _is_busy(self) -> bool:
        return bool(self._telegrams) or any(motor.power or motor.speed for motor in self.motors)

    def _turn_wheels(self) -> None:
        for motor in self.motors:
            motor.running &= self.now < self.sleeps_at
            motor.step(0.0 if self.blocked else 0.8 if self.quirks.weak_motors else 1.0)
        left, right = (
            self.motors[port].speed * sign * self._metres_per_degree for port, sign in self._wheel_motors
        )
        self.wheels = (left, right)
        self.roll(_STEP_S)

    def _answer(self, telegram: bytes) -> bytes:
        kind, opcode = telegram[:2]
        if kind & 0x7F > 1 or self.now >= self.sleeps_at:
            return b""
        try:
            status, data = self._system(opcode) if kind & 0x01 else self._direct(opcode, telegram[2:])
        except (struct.error, IndexError):
            status, data = _BAD_PACKET, b""
        return b"" if kind & 0x80 else struct.pack("<HBBB", 3 + len(data), 0x02, opcode, status) + data

    def _system(self, opcode: int) -> tuple[int, bytes]:
        if opcode == 0x88:
            return _OK, bytes([124, 1, 5 if self.quirks.old_firmware else 29, 1])
        if opcode == 0x9B:
            return _OK, struct.pack("<15s7s4xI", self.name.encode(), bytes.fromhex("001653010203"), 60000)
        return _UNKNOWN, b""

    def _direct(self, opcode: int, arguments: bytes) -> tuple[int, bytes]:
        if opcode == 0x03:
            self.played.append(max(220, min(14080, struct.unpack("<HH", arguments)[0])))
            return _OK, b""
        if opcode == 0x0B:
            return _OK, struct.pack("<H", 8000)
        if opcode == 0x0D:
            self.sleeps_at = self.now + _SLEEP_S
            return _OK, struct.pack("<I", 1000 * _SLEEP_S)
        if opcode in (0x04, 0x06, 0x0A) or (opcode == 0x21 and not self.quirks.old_firmware):
            return self._motor_command(opcode, arguments[0], arguments[1:])
        if opcode in (0x05, 0x07):
            return self._sensor_command(opcode, arguments[0], arguments[1:])
        if opcode in (0x0E, 0x0F, 0x10):
            return self._i2c_command(opcode, arguments[0], arguments[1:])
        return _UNKNOWN, b""

    def _motor_command(self, opcode: int, port: int, arguments: bytes) -> tuple[int, bytes]:
        if opcode == 0x04 and port in (0, 1, 2, 0xFF):
            for motor in self.motors if port == 0xFF else [self.motors[port]]:
                motor.set(struct.unpack("<bBBbBI", arguments))
            return _OK, b""
        if port > 2:
            return _OUT_OF_RANGE, bytes(22 if opcode == 0x06 else 0)
        motor = self.motors[port]
        if opcode == 0x06:
            *settings, run_state, limit = motor.settings
            counts = map(round, (motor.count, motor.block_count, motor.rotation))
            return _OK, struct.pack("<BbBBbBIiii", port, *settings, run_state * motor.running, limit, *counts)
        if opcode == 0x21:
            motor.count = motor.target = 0.0
            motor.speed *= not self.quirks.reset_stalls_motor
        elif arguments[0]:
            motor.block_count = 0.0
        else:
            motor.rotation = 0.0
        return _OK, b""

    def _sensor_command(self, opcode: int, port: int, arguments: bytes) -> tuple[int, bytes]:
        if port > 3:
            return _OUT_OF_RANGE, bytes(13 if opcode == 0x07 else 0)
        if opcode == 0x05:
            kind, mode = struct.unpack("BB", arguments)
            if kind != self.sensors[port][0]:
                self.sensors[port] = (kind, mode, self.now + (0.4 if kind >= _COLOR else 0.02))
            return _OK, b""
        kind, mode, valid_at = self.sensors[port]
        attached = not self.quirks.no_sensors
        value = int(attached and self.bumped and (port, kind) == (0, _TOUCH))
        sees_color = attached and port == 2 and not self.quirks.old_firmware
        if kind == _COLOR and sees_color:
            value = _COLORS.index(self.floor_color) + 1
        valid = self.now >= valid_at and (kind < _COLOR or sees_color)
        raw = 180 if value else 1023
        return _OK, struct.pack("<B??BBHHhh", port, valid, False, kind, mode, raw, raw, value, raw)

    def _i2c_command(self, opcode: int, port: int, arguments: bytes) -> tuple[int, bytes]:
        is_sonar = port == 3 and self.sensors[port][0] == _I2C and not self.quirks.no_sensors
        if opcode == 0x0F:
            asks_distance = is_sonar and arguments == bytes([2, 1, 0x02, 0x42])
            self._i2c_ready_at = self.now + 0.02 if asks_distance else math.inf
            return _OK, b""
        ready = self.now >= self._i2c_ready_at
        status = _OK if ready else _BUS_ERROR if self._i2c_ready_at == math.inf else _PENDING
        if opcode == 0x0E:
            return status, bytes([ready])
        if ready:
            self._i2c_ready_at = math.inf
        return status, struct.pack("<B16s", ready, bytes([self.echo_cm] * ready))
