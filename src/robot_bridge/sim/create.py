"""A Create 1 or Create 2, from the Open Interface specifications."""

import math
import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import Final

from robot_bridge.motion import clamp
from robot_bridge.sim.body import SimulatedRobot

_PERIOD_S: Final = 0.015
_MM_PER_COUNT: Final = 0.44456
_SPEED_STEP: Final = 28.5
_ACCELERATION: Final = 4.0  # m/s each second
_CYCLE_MM_S: Final = (180, 220)
_SLEEP_AFTER_S: Final = 300.0

_DATA_BYTES: Final = {
    **dict.fromkeys((128, 130, 131, 132, 134, 135, 143), 0),
    **dict.fromkeys((129, 138, 141, 142, 150), 1),
    **dict.fromkeys((139, 144), 3),
    **dict.fromkeys((137, 145), 4),
}
_CREATE1_BYTES: Final = {136: 1, 147: 1, 151: 1, 153: 0, 154: 0, 155: 1, 156: 2, 157: 2, 158: 1}
_CREATE2_BYTES: Final = {
    7: 0,
    133: 0,
    136: 0,
    146: 4,
    162: 2,
    163: 4,
    164: 4,
    165: 1,
    167: 15,
    168: 3,
    173: 0,
}
_WIDE: Final = {19, 20, 22, 23, *range(25, 32), 33, *range(39, 45), *range(46, 52), *range(54, 58)}
_GROUPS: Final = {0: (7, 26), 1: (7, 16), 2: (17, 20), 3: (21, 26), 4: (27, 34), 5: (35, 42), 6: (7, 42)}
_CREATE2_GROUPS: Final = {100: (7, 58), 101: (43, 58), 106: (46, 51), 107: (54, 58)}


class Mode(IntEnum):
    OFF = 0
    PASSIVE = 1
    SAFE = 2
    FULL = 3


@dataclass(frozen=True)
class CreateQuirks:
    """Where robots differ, or the specifications do not say."""

    other_checksum: bool = False  # that of the other Create
    mode_one_too_high: bool = False
    stepped_speed: bool = False  # a Create 1's wheels, like a Create 2's, have steps of 28.5 mm/s
    truncates: bool = False  # distance and angle are cut, not rounded
    keeps_remainder: bool = False  # what rounding drops counts towards the next reading
    start_leaves_wheels_turning: bool = False
    deaf_after_mode_change: bool = False  # for 20 ms
    unknown_opcode_eats_a_byte: bool = False
    ignores_speed_out_of_range: bool = False  # instead of clamping it
    sleeps: bool = False  # a Create 1, like a Create 2, after five minutes in Passive


class SimulatedCreate(SimulatedRobot):
    """Set `bumped`, `cliff`, `wheel_dropped` and `on_charger` to play the world."""

    def __init__(self, generation: int, quirks: CreateQuirks | None = None) -> None:
        self._second = generation == 2
        super().__init__(track=0.235 if self._second else 0.258)
        self.quirks = quirks or CreateQuirks()
        self.baud = 115200 if self._second else 57600
        self.mode = Mode.OFF
        self.bumped = self.cliff = self.wheel_dropped = self.on_charger = False
        self.cycle: int | None = None  # the opcode that made it drive by itself
        self.requested = (0, 0)  # mm/s, left and right
        self.tool, self.leds = 0, (0, 0, 0)
        self.played: list[list[int]] = []  # the notes of each song
        self.streaming = False
        self.encoders = [0.0, 0.0]
        self._songs: dict[int, bytes] = {}
        self._streamed = self._pending = self._sent = b""
        self._distance = self._angle = 0.0
        self._frame_at = self._commanded_at = 0.0
        self._deaf_until = self._song_ends_at = -math.inf

    @property
    def driven(self) -> bool:
        return any(self.requested)

    @property
    def next_event_at(self) -> float:
        return self._frame_at

    def receive(self, data: bytes) -> None:
        if self.now < self._deaf_until:
            return
        self._pending += data
        while self._pending and len(self._pending) >= (size := self._command_size()):
            command, self._pending = self._pending[:size], self._pending[size:]
            self._commanded_at = self.now
            self._execute(command[0], command[1:])
            if self.now < self._deaf_until:
                self._pending = b""

    def run_until(self, now: float) -> bytes:
        while self._frame_at <= now:
            self._move(self._frame_at)
            self._protect_itself()
            if self.streaming:
                self._sent += self._frame()
            self._frame_at += _PERIOD_S
        self._move(now)
        sent, self._sent = self._sent, b""
        return sent

    def _command_size(self) -> int:
        opcode, *data = self._pending[:3]
        if self.mode == Mode.OFF:
            return 1
        if opcode == 140:
            return 3 + 2 * data[1] if len(data) > 1 else 3
        if opcode in (148, 149) or (opcode == 152 and not self._second):
            return 2 + data[0] if data else 2
        own = _CREATE2_BYTES if self._second else _CREATE1_BYTES
        return 1 + _DATA_BYTES.get(opcode, own.get(opcode, self.quirks.unknown_opcode_eats_a_byte))

    def _execute(self, opcode: int, data: bytes) -> None:
        if opcode == 128:
            self._change_mode(Mode.PASSIVE, halt=not self.quirks.start_leaves_wheels_turning)
        elif opcode in (7, 173) and self._second:
            self._switch_off()
            self._sent += b"bl-start\r\nSTR730\r\n" if opcode == 7 else b""
        elif self.mode != Mode.OFF:
            self._execute_in_any_mode(opcode, data)
            if self.mode >= Mode.SAFE:
                self._actuate(opcode, data)

    def _execute_in_any_mode(self, opcode: int, data: bytes) -> None:
        if opcode in (130, 131, 132):
            self._change_mode(Mode.FULL if opcode == 132 else Mode.SAFE, halt=self.cycle is not None)
            self.leds = (0, 0, 0)
        elif opcode == 133 and self._second:
            self._change_mode(Mode.PASSIVE, halt=True)
        elif opcode in (134, 135, 136, 143):
            ends = (self._second and self.cycle is not None) or data == b"\xff"
            self._change_mode(Mode.PASSIVE, halt=True)
            if not ends:
                self.cycle, self.requested = opcode, _CYCLE_MM_S
        elif opcode == 140:
            self._songs[data[0]] = data[2:]
        elif opcode in (142, 149):
            self._sent += b"".join(map(self._packet, data if opcode == 142 else data[1:]))
        elif opcode == 148:
            self._streamed, self.streaming = data[1:], len(data) > 1
        elif opcode == 150:
            self.streaming = bool(data[0] and self._streamed)

    def _actuate(self, opcode: int, data: bytes) -> None:
        if opcode == 145:
            right, left = struct.unpack(">hh", data)
            self._request(left, right)
        elif opcode == 137:
            speed, radius = struct.unpack(">hh", data)
            if radius in (1, -1):
                self._request(-speed * radius, speed * radius)
            else:
                spread = 0.0 if radius in (0, 32767, -32768) else 500 * self.track / radius
                self._request(round(speed * (1 - spread)), round(speed * (1 + spread)))
        elif opcode == 138:
            self.tool = data[0]
        elif opcode == 139:
            self.leds = (data[0], data[1], data[2])
        elif opcode == 141 and data[0] in self._songs and (self._second or self.now >= self._song_ends_at):
            self.played.append(list(self._songs[data[0]][::2]))
            self._song_ends_at = self.now + sum(self._songs[data[0]][1::2]) / 64

    def _request(self, left: int, right: int) -> None:
        if max(abs(left), abs(right)) <= 500 or not self.quirks.ignores_speed_out_of_range:
            self.requested = (round(clamp(left, 500)), round(clamp(right, 500)))

    def _change_mode(self, mode: Mode, *, halt: bool) -> None:
        if self.quirks.deaf_after_mode_change and mode != self.mode:
            self._deaf_until = self.now + 0.02
        self.mode = mode
        if halt:
            self.cycle, self.requested, self.tool = None, (0, 0), 0

    def _switch_off(self) -> None:
        self._change_mode(Mode.OFF, halt=True)
        self.streaming = False

    def _protect_itself(self) -> None:
        over_an_edge = self.cliff and sum(self.requested) > 0
        in_danger = self.wheel_dropped or self.on_charger or over_an_edge
        if in_danger and (self.mode == Mode.SAFE or self.cycle is not None):
            self._change_mode(Mode.PASSIVE, halt=True)
        idle = (
            self.mode == Mode.PASSIVE
            and self.cycle is None
            and self.now - self._commanded_at > _SLEEP_AFTER_S
        )
        if idle and (self._second or self.quirks.sleeps):
            self._switch_off()

    def _move(self, now: float) -> None:
        seconds, self.now = now - self.now, now
        left, right = (
            speed + clamp(self._wheel_speed(wanted) - speed, _ACCELERATION * seconds)
            for speed, wanted in zip(self.wheels, self.requested, strict=True)
        )
        self.wheels = (left, right)
        self.roll(seconds)
        self._distance += 500 * (left + right) * seconds
        self._angle += math.degrees((right - left) / self.track * seconds)
        for side, speed in enumerate(self.wheels):
            counts = abs(speed) * seconds * 1000 / _MM_PER_COUNT
            self.encoders[side] += -counts if self.requested[side] < 0 else counts

    def _wheel_speed(self, mm_s: int) -> float:
        stepped = self._second or self.quirks.stepped_speed
        return 0.0 if self.blocked else (round(mm_s / _SPEED_STEP) * _SPEED_STEP if stepped else mm_s) / 1000

    def _frame(self) -> bytes:
        body = b"".join(bytes([packet]) + self._packet(packet) for packet in self._streamed)
        frame = bytes([19, len(body) % 256]) + body
        counted = frame if self._second != self.quirks.other_checksum else frame[1:]
        return (frame + bytes([-sum(counted) % 256]))[: 172 if self._second else 86]

    def _packet(self, packet: int) -> bytes:
        if group := _GROUPS.get(packet) or (self._second and _CREATE2_GROUPS.get(packet)):
            return b"".join(map(self._packet, range(group[0], group[1] + 1)))
        if not 7 <= packet <= (58 if self._second else 42):
            return b""
        size = 2 if packet in _WIDE else 1
        return (self._reading(packet) % 256**size).to_bytes(size, "big")

    def _reading(self, packet: int) -> int:
        if packet == 19:
            whole, self._distance = self._whole(self._distance)
            return whole
        if packet == 20:
            whole, self._angle = self._whole(self._angle)
            return whole
        match packet:
            case 7:
                return 0b11 * self.bumped | 0b1100 * self.wheel_dropped
            case 10 | 11:
                return self.cliff
            case 17:
                return 0 if self._second else 255
            case 21 | 34:
                return 2 * self.on_charger
            case 23:
                return 1200 if self.on_charger else -600 if self.driven else -150
            case 35:
                return self.mode + self.quirks.mode_one_too_high
            case 37:
                return self.now < self._song_ends_at
            case 41 | 42:
                return self.requested[42 - packet]
            case 43 | 44:
                return math.floor(self.encoders[packet - 43])
        return {22: 15200, 24: 24, 25: 2200, 26: 2700, 38: len(self._streamed)}.get(packet, 0)

    def _whole(self, amount: float) -> tuple[int, float]:
        whole = round(clamp(math.trunc(amount) if self.quirks.truncates else amount, 32767))
        return whole, amount - whole if self.quirks.keeps_remainder else 0.0
