"""From what a user gives as `--port` to an open link."""

import errno
import os
from contextlib import closing, suppress
from pathlib import Path
from typing import Final

from gesture_perception.errors import InputError
from robot_bridge.ports import bluetooth
from robot_bridge.ports.links import Link, has_bluetooth_sockets, open_bluetooth, open_serial
from robot_bridge.ports.probe import ask_nxt
from robot_bridge.ports.usb import open_usb, usb_bricks

DIALOUT: Final = "Join its group with `sudo usermod -aG dialout $USER`, then log in again."
UDEV: Final = "Add the udev rule in docs/robots.md, then plug the brick in again."


def find_port(robot: str, port: str) -> str:
    """The device, Bluetooth address or USB port that the name stands for. No robot is disturbed."""
    if not port:
        raise InputError(f"The {robot} needs a port. `gesture doctor` lists those that there are.")
    if port == "usb" or port.startswith("usb:"):
        return _usb_port(robot, port)
    if bluetooth.ADDRESS.fullmatch(port):
        return _bluetooth_port(port.upper())
    if "/" in port or Path(port).exists():
        return _device(port if "/" in port else f"./{port}")
    if robot == "nxt" and (brick := _usb_brick_named(port)):
        return brick
    known = bluetooth.known_devices()
    named = [address for address, name in known.items() if name.casefold() == port.casefold()]
    if len(named) > 1:
        raise InputError(f"{port}: several paired devices have this name. Use one of {', '.join(named)}.")
    if not named:
        paired = f" Paired: {', '.join(sorted(known.values()))}." if known else ""
        raise InputError(f"{port}: no such port, and no brick or paired device has this name.{paired}")
    return _bluetooth_port(named[0])


def open_port(port: str, baud: int) -> Link:
    """Open what `find_port` returned."""
    if port == "usb" or port.startswith("usb:"):
        return open_usb(port)
    return open_bluetooth(port) if bluetooth.ADDRESS.fullmatch(port) else open_serial(port, baud)


def why_not(port: str, error: OSError) -> str:
    """What to tell the user when `open_port` fails."""
    if error.errno in (errno.EAGAIN, errno.EBUSY):
        return f"{port}: is in use by another program."
    if error.errno == errno.EACCES:
        return f"{port}: permission denied. {UDEV if port.startswith('usb') else DIALOUT}"
    if error.errno is None and not isinstance(error, TimeoutError):  # pyserial could not configure it
        return f"{port}: is not a serial port."
    cause = os.strerror(error.errno or errno.ETIMEDOUT).lower()
    return f"{port}: cannot be opened: {cause}. Is the robot on, and plugged in or paired?"


def _device(port: str) -> str:
    if not Path(port).exists():
        raise InputError(f"{port}: no such port. Plug the robot in; `gesture doctor` lists the ports.")
    if not Path(port).is_char_device():
        raise InputError(f"{port}: is not a serial port.")
    if not os.access(port, os.R_OK | os.W_OK):
        raise InputError(f"{port}: permission denied. {DIALOUT}")
    return port


def _bluetooth_port(address: str) -> str:
    if device := bluetooth.bound_device(address):
        return _device(device)
    if not has_bluetooth_sockets():
        raise InputError(
            f"{address}: this Python has no Bluetooth. Run `sudo rfcomm bind 0 {address}` first."
        )
    return address


def _usb_brick_named(name: str) -> str | None:
    for port in usb_bricks():
        with suppress(OSError), closing(open_usb(port)) as link:  # another program may be using it
            if (found := ask_nxt(link)) and found.name.casefold() == name.casefold():
                return port
    return None


def _usb_port(robot: str, port: str) -> str:
    if robot != "nxt":
        raise InputError(f"{port}: a {robot}'s USB cable shows up as a serial port, such as /dev/ttyUSB0.")
    bricks = list(usb_bricks())
    if port == "usb" and len(bricks) > 1:
        raise InputError(f"usb: several bricks are plugged in. Use one of {', '.join(bricks)}.")
    if not bricks or port not in ("usb", *bricks):
        raise InputError(f"{port}: no such brick is on USB. Switch it on; USB also needs pyusb and libusb.")
    return port
