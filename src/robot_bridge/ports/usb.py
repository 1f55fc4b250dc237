"""An NXT on USB, made to look like one on Bluetooth: a socket on which each telegram follows its length."""

import contextlib
import errno
import socket
import threading
from typing import Any, Final

from robot_bridge.ports.links import Link

_LEGO: Final = 0x0694
_NXT: Final = 0x0002
_OUT: Final = 0x01
_IN: Final = 0x82
_NO_REPLY: Final = 0x80
_TIMEOUT_MS: Final = 200
_LEFTOVER_MS: Final = 5


def usb_bricks() -> dict[str, Any]:
    """By port name."""
    try:
        import usb.core

        found = usb.core.find(find_all=True, idVendor=_LEGO, idProduct=_NXT)
        return {f"usb:{device.bus}.{device.address}": device for device in found}
    except (ImportError, ValueError):  # the second is pyusb's word for a missing libusb
        return {}


def open_usb(port: str) -> Link:
    """`usb` is the only brick there is."""
    bricks = usb_bricks()
    device = next(iter(bricks.values())) if port == "usb" and len(bricks) == 1 else bricks.get(port)
    if device is None:
        raise OSError(errno.ENODEV, "no such brick is on USB")
    import usb.util

    device.set_configuration()
    with contextlib.suppress(OSError):  # a reply that nobody collected would put all others out of step
        device.read(_IN, 64, _LEFTOVER_MS)
    ours, theirs = socket.socketpair()
    relay = threading.Thread(target=_relay, args=(theirs, device), daemon=True)
    relay.start()

    def close() -> None:
        ours.close()
        relay.join(1.0)
        usb.util.dispose_resources(device)

    return Link(ours.fileno(), close)


def _relay(host: socket.socket, device: Any) -> None:
    """A brick on USB answers within milliseconds, so a motor command hardly waits behind a query."""
    with host, host.makefile("rb") as requests, contextlib.suppress(OSError):
        while telegram := requests.read(int.from_bytes(requests.read(2), "little")):
            device.write(_OUT, telegram, _TIMEOUT_MS)
            if not telegram[0] & _NO_REPLY:
                reply = bytes(device.read(_IN, 64, _TIMEOUT_MS))
                with contextlib.suppress(ConnectionError):  # a halt may still follow from a closed link
                    host.sendall(len(reply).to_bytes(2, "little") + reply)
