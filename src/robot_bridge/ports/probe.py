"""Asks what is behind a port, in bytes that move neither kind of robot, even at the wrong baud rate."""

import select
import time
from typing import Final, NamedTuple

from robot_bridge.hardware.scanner import Scanner
from robot_bridge.ports.links import Link

CREATE_BAUDS: Final = (115200, 57600, 19200)

_REPLY_S: Final = 0.4
_BYTE_GAP_S: Final = 0.003
_NXT_BATTERY: Final = bytes.fromhex("0200 000b")
_NXT_DEVICE_INFO: Final = bytes.fromhex("0200 019b")
_NXT_VERSION: Final = bytes.fromhex("0200 0188")
_CREATE_START_AND_PAUSE: Final = bytes([128, 150, 0])
_CREATE_VOLTAGE_AND_INFRARED: Final = bytes([142, 22, 142, 17])
_CREATE_ENCODER: Final = bytes([142, 43])
_CREATE_VOLTS: Final = (8.0, 22.0)


class Found(NamedTuple):
    robot: str
    volts: float
    name: str = ""
    firmware: tuple[int, int] | None = None


def ask_nxt(link: Link) -> Found | None:
    """The battery comes first, because the other requests mean something to a Create."""
    battery = _nxt_reply(link, _NXT_BATTERY, 2)
    if battery is None:
        return None
    info, version = _nxt_reply(link, _NXT_DEVICE_INFO, 30), _nxt_reply(link, _NXT_VERSION, 4)
    name = (info or b"")[:15].partition(b"\0")[0].decode("ascii", "replace")
    volts = int.from_bytes(battery, "little") / 1000
    return Found("nxt", volts, name, (version[3], version[2]) if version else None)


def ask_create(link: Link) -> Found | None:
    """Leaves the robot in Passive mode."""
    _write_slowly(link, _CREATE_START_AND_PAUSE)
    _read(link, None, _REPLY_S / 2)  # a stream that was running, or a greeting
    _write_slowly(link, _CREATE_VOLTAGE_AND_INFRARED)
    reply = _read(link, 3, _REPLY_S)
    volts = int.from_bytes(reply[:2], "big") / 1000
    if len(reply) != 3 or not _CREATE_VOLTS[0] < volts < _CREATE_VOLTS[1]:
        return None
    if reply[2] in (0, 255):  # how each says that it sees no infrared
        return Found("create1" if reply[2] else "create2", volts)
    _write_slowly(link, _CREATE_ENCODER)  # beside a dock, only the encoders tell the two apart
    return Found("create2" if _read(link, 2, _REPLY_S) else "create1", volts)


def _nxt_reply(link: Link, request: bytes, size: int) -> bytes | None:
    scanner = Scanner([size + 3, 0, 0x02, request[3], 0, *[None] * size])
    link.write(request)
    deadline = time.monotonic() + _REPLY_S
    while (remaining_s := deadline - time.monotonic()) > 0:
        if replies := scanner.feed(_read(link, 1, remaining_s)):
            return replies[0][5:]
    return None


def _write_slowly(link: Link, data: bytes) -> None:
    """At the wrong baud rate, bytes that run together could be read as any command. Single ones cannot."""
    for byte in data:
        link.write(bytes([byte]))
        time.sleep(0.025 if byte == 128 else _BYTE_GAP_S)


def _read(link: Link, size: int | None, seconds: float) -> bytes:
    data, deadline = b"", time.monotonic() + seconds
    while (size is None or len(data) < size) and (remaining_s := deadline - time.monotonic()) > 0:
        if select.select([link], [], [], remaining_s)[0]:
            data += link.read()
    return data
