"""An open port. Reading and writing never wait, and every failure is an `OSError`."""

import contextlib
import errno
import os
import socket
import termios
from collections.abc import Callable
from typing import Final

import serial

CONNECT_S: Final = 8.0
_RFCOMM_CHANNEL: Final = 1


class Link:
    def __init__(self, descriptor: int, close: Callable[[], None]) -> None:
        os.set_blocking(descriptor, False)
        self._descriptor, self.close = descriptor, close

    def fileno(self) -> int:
        return self._descriptor

    def read(self) -> bytes:
        """Call when `select` has found it readable."""
        try:
            data = os.read(self._descriptor, 65536)
        except BlockingIOError:
            return b""
        if not data:
            raise OSError(errno.ENODEV, "the device is gone")
        return data

    def write(self, data: bytes) -> None:
        """A full buffer is a dead link: whatever waited in it would arrive too late."""
        if data and os.write(self._descriptor, data) < len(data):
            raise OSError(errno.ENOBUFS, "the device takes no more data")


def open_serial(device: str, baud: int) -> Link:
    try:
        port = serial.Serial(device, baud, timeout=0, exclusive=True)
    except termios.error as error:  # unplugged while it was being set up
        raise OSError(*error.args) from error

    def close() -> None:
        with contextlib.suppress(OSError, termios.error):
            if port.out_waiting > 64:  # closing waits for it, for half a minute if the link is stuck
                port.reset_output_buffer()
        port.close()

    return Link(port.fileno(), close)


def has_bluetooth_sockets() -> bool:
    return hasattr(socket, "AF_BLUETOOTH")


def open_bluetooth(address: str) -> Link:
    radio = socket.socket(socket.AF_BLUETOOTH, socket.SOCK_STREAM, socket.BTPROTO_RFCOMM)
    try:
        radio.settimeout(CONNECT_S)
        radio.connect((address, _RFCOMM_CHANNEL))
    except OSError:
        radio.close()
        raise
    return Link(radio.fileno(), radio.close)
