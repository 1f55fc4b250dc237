"""The bytes of iRobot's Open Interface, as both Creates speak it."""

import math
import struct
from collections.abc import Sequence
from enum import IntEnum
from typing import Final

from robot_bridge.hardware.scanner import Scanner
from robot_bridge.orders import Tune

FRAME_S: Final = 0.015
START: Final = bytes([128])
SAFE: Final = bytes([131])
PAUSE_STREAM: Final = bytes([150, 0])
CYCLES: Final = {"spot": bytes([134]), "clean": bytes([135]), "dock": bytes([143])}

_HEADER: Final = 19
_FRAMES_TO_SETTLE_RULE: Final = 3
# A Create's lamp only runs from green to red.
_LAMPS: Final = {"off": (0, 0), "green": (0, 255), "blue": (0, 255), "amber": (128, 255), "red": (255, 255)}


class Packet(IntEnum):
    BUMPS_AND_DROPS = 7
    CLIFF_LEFT = 9
    CLIFF_FRONT_LEFT = 10
    CLIFF_FRONT_RIGHT = 11
    CLIFF_RIGHT = 12
    DISTANCE = 19
    ANGLE = 20
    CHARGING_STATE = 21
    MILLIVOLTS = 22
    MILLIAMPS = 23
    CELSIUS = 24
    CHARGE = 25
    CAPACITY = 26
    CHARGERS = 34
    MODE = 35
    REQUESTED_RIGHT = 41
    REQUESTED_LEFT = 42
    LEFT_ENCODER = 43
    RIGHT_ENCODER = 44


Frame = dict[Packet, int]
_FORMATS: Final = {
    **dict.fromkeys(Packet, "B"),
    **dict.fromkeys(map(Packet, (19, 20, 23, 41, 42, 43, 44)), "h"),
    **dict.fromkeys(map(Packet, (22, 25, 26)), "H"),
    Packet.CELSIUS: "b",
}


def drive_direct(left_mm_s: int, right_mm_s: int) -> bytes:
    return struct.pack(">Bhh", 145, right_mm_s, left_mm_s)


def stream(packets: Sequence[Packet]) -> bytes:
    return bytes([148, len(packets), *packets])


def motors(on: bool) -> bytes:
    """Create 2: side brush, vacuum and main brush. Create 1: the three low side drivers."""
    return bytes([138, 0b111 if on else 0])


def lamp(color: str) -> bytes:
    return bytes([139, 0, *_LAMPS[color]])


def song(tune: Tune) -> bytes:
    """Store the tune in the first slot, and play it."""
    length = max(1, min(255, round(tune.seconds * 64)))
    notes = [max(31, min(127, round(69 + 12 * math.log2(pitch / 440)))) for pitch in tune.pitches[:16]]
    return bytes([140, 0, len(notes), *(byte for note in notes for byte in (note, length)), 141, 0])


class StreamDecoder:
    """A frame must have the header, the length, every id and the checksum right.

    The specifications disagree on whether the checksum covers the header. Either rule is accepted
    until a few frames in a row have followed the same one.
    """

    def __init__(self, *lists: Sequence[Packet]) -> None:
        formats = [struct.Struct(">xx" + "".join(f"x{_FORMATS[p]}" for p in ids) + "x") for ids in lists]
        self._layouts = {form.size: (ids, form) for ids, form in zip(lists, formats, strict=True)}
        self._scanner = Scanner(*map(_shape, lists))
        self._total = self._run = self._bad_sums = 0

    @property
    def losses(self) -> int:
        """Grows whenever a frame is damaged."""
        return self._bad_sums + self._scanner.gaps

    def feed(self, data: bytes) -> list[Frame]:
        frames = []
        for frame in self._scanner.feed(data):
            if self._adds_up(sum(frame) % 256):
                packets, form = self._layouts[len(frame)]
                frames.append(dict(zip(packets, form.unpack(frame), strict=True)))
            else:
                self._bad_sums += 1
        return frames

    def _adds_up(self, total: int) -> bool:
        if total == self._total:
            self._run += 1
        elif total in (0, _HEADER) and self._run < _FRAMES_TO_SETTLE_RULE:
            self._total, self._run = total, 1
        return total == self._total


def _shape(packets: Sequence[Packet]) -> list[int | None]:
    body = [byte for packet in packets for byte in (packet, *[None] * struct.calcsize(_FORMATS[packet]))]
    return [_HEADER, len(body), *body, None]
