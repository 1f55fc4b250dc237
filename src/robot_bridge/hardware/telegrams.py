"""NXT telegrams without I/O. nxt-python's `Brick` writes and reads them over a transport that never waits."""

import contextlib
import struct
from collections.abc import Callable
from typing import Final, Generic, TypeVar

from gesture_perception.errors import InputError
from robot_bridge.hardware.scanner import Scanner

try:
    from nxt import motor, sensor
    from nxt.brick import Brick
    from nxt.error import I2CPendingError, ProtocolError
except ModuleNotFoundError as error:
    raise InputError("An NXT needs nxt-python. Install it with: pip install nxt-python") from error

__all__ = ["Brick", "I2CPendingError", "motor", "sensor"]

Answer = TypeVar("Answer")

REFUSALS: Final = (ProtocolError, ValueError, struct.error)  # a status, or a reply that makes no sense
ALL_MOTORS: Final = 0xFF
_UPDATE_RESET_COUNT: Final = 0x21
_REPLY: Final = 0x02
_STATUS_ONLY: Final = 3
_REPLY_BYTES: Final = {0x06: 25, 0x07: 16, 0x0B: 5, 0x0D: 7, 0x0E: 4, 0x10: 20, 0x88: 7, 0x9B: 33}


class _NoReplyYet(Exception):
    pass


class _Transport:
    def __init__(self, reply: bytes | None = None) -> None:
        self.sent, self._reply = b"", reply

    def send(self, telegram: bytes) -> None:
        self.sent += framed(telegram)

    def recv(self) -> bytes:
        if self._reply is None:
            raise _NoReplyYet
        return self._reply

    def close(self) -> None:
        pass


def framed(telegram: bytes) -> bytes:
    return len(telegram).to_bytes(2, "little") + telegram


def written(call: Callable[[Brick], object]) -> bytes:
    """The bytes that a call on the brick sends."""
    transport = _Transport()
    with contextlib.suppress(_NoReplyYet):
        call(Brick(transport))
    return transport.sent


def run_motor(port: int, power: int, limit_degrees: int) -> bytes:
    """Regulated and braked. Power 0 without a limit holds the motor still."""
    return _output_state(port, power, mode=0x07, regulation=0x01, run_state=0x20, limit=limit_degrees)


def coast(port: int) -> bytes:
    return _output_state(port, 0, mode=0, regulation=0, run_state=0, limit=0)


def reset_count(port: int, *, reply: bool = False) -> bytes:
    return framed(bytes([0x00 if reply else 0x80, _UPDATE_RESET_COUNT, port]))


def _output_state(port: int, power: int, *, mode: int, regulation: int, run_state: int, limit: int) -> bytes:
    # `Brick` has no name for the port that means all motors.
    return framed(struct.pack("<BBBbBBbBI", 0x80, 0x04, port, power, mode, regulation, 0, run_state, limit))


class Replies:
    """Finds the reply to one request. The link has no sync byte, so its length and opcode stand in."""

    def __init__(self, request: bytes) -> None:
        self.request, opcode = request, request[3]
        sizes = {_STATUS_ONLY, _REPLY_BYTES.get(opcode, _STATUS_ONLY)}
        self._scanner = Scanner(*([size, 0, _REPLY, opcode, *[None] * (size - 2)] for size in sizes))

    def feed(self, data: bytes) -> list[bytes]:
        return [reply[2:] for reply in self._scanner.feed(data)]


class Query(Generic[Answer]):
    """A call on the brick, made twice: once for its request, and again when the reply is there."""

    def __init__(self, call: Callable[[Brick], Answer]) -> None:
        self._call = call
        self.request = written(call)

    def answer(self, reply: bytes) -> Answer:
        """Raises one of `REFUSALS`."""
        return self._call(Brick(_Transport(reply)))
