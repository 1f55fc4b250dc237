"""Looks for robots on this computer's ports, and says how to fix what stands in the way."""

from collections.abc import Iterator
from contextlib import closing
from importlib.util import find_spec
from shlex import quote
from shutil import which
from typing import Final, NamedTuple

from serial.tools.list_ports import comports

from gesture_perception.errors import InputError
from robot_bridge.drivers import driver_class
from robot_bridge.hardware.settings_file import settings_path
from robot_bridge.ports import bluetooth
from robot_bridge.ports.names import find_port, open_port, why_not
from robot_bridge.ports.probe import CREATE_BAUDS, Found, ask_create, ask_nxt
from robot_bridge.ports.usb import usb_bricks

_ROBOT_CABLES: Final = ("ttyUSB", "rfcomm", "usbserial")
_LOW_VOLTS: Final = {"nxt": 6.8, "create1": 13.0, "create2": 13.0}
_COLOR_FIRMWARE: Final = (1, 28)
_PAIRING: Final = "To pair, run `bluetoothctl`, then `scan on` and `pair ADDRESS`. An NXT's PIN is 1234."


class Finding(NamedTuple):
    subject: str
    ok: bool
    what: str
    advice: str = ""


def search_for_robots() -> Iterator[Finding]:
    """Other serial devices are only listed: opening an Arduino's port restarts it."""
    devices = sorted(port.device for port in comports() if port.hwid != "n/a" or "rfcomm" in port.device)
    cables = [device for device in devices if any(kind in device for kind in _ROBOT_CABLES)]
    known = bluetooth.known_devices()
    bricks = [
        a for a in known if a.startswith(bluetooth.LEGO_PREFIX) and bluetooth.bound_device(a) not in cables
    ]
    ports = [*cables, *usb_bricks(), *bricks]
    for port in ports:
        try:
            yield from examine(port)
        except InputError as error:
            yield Finding("port", False, str(error))
    for other in [*(d for d in devices if d not in cables), *(known[a] for a in known if a not in bricks)]:
        yield Finding(
            "port", True, f"{other} was not asked.", f"To ask: gesture doctor --port {quote(other)}"
        )
    if not ports:
        yield Finding(
            "robot", False, "No robot's cable or paired brick was found.", "Plug one in, or pair it."
        )
    if not which("bluetoothctl"):
        yield Finding("bluetooth", False, "BlueZ is not installed.", "For Bluetooth: sudo apt install bluez")
    elif not known:
        yield Finding("bluetooth", False, "No device is paired, or Bluetooth is off.", _PAIRING)
    if not find_spec("nxt"):
        yield Finding("nxt", False, "nxt-python is not installed.", "For an NXT: pip install nxt-python")


def examine(name: str) -> Iterator[Finding]:
    """Raises `InputError` for a port that cannot be opened."""
    port = find_port("nxt", name)
    try:
        found, baud = _identify(port)
    except OSError as error:
        raise InputError(why_not(port, error)) from error
    if found is None:
        tried = ", ".join(map(str, CREATE_BAUDS))
        advice = "Switch the robot on; a Create 2 sleeps after five minutes. Check the cable, or the pairing."
        yield Finding("robot", False, f"{name}: nothing answers, at {tried} baud.", advice)
        return
    title = f"NXT '{found.name}'" if found.robot == "nxt" else driver_class(found.robot).title
    command = f"gesture run --phone --robot {found.robot} --port {quote(name)}"
    yield Finding("robot", True, f"{name}: {title}, battery {found.volts:.1f} V.", f"To drive it: {command}")
    if found.volts < _LOW_VOLTS[found.robot]:
        yield Finding("battery", False, f"{name}: the battery is low.", "Charge or replace it.")
    if found.firmware and found.firmware < _COLOR_FIRMWARE:
        what = f"{name}: firmware {found.firmware[0]}.{found.firmware[1]:02} may lack the colour sensor."
        yield Finding("firmware", False, what, "It drives as it is. For colour, update it to 1.29.")
    if baud and baud != (usual := driver_class(found.robot).defaults.baud):
        advice = (
            f"Restart the robot, or write `{found.robot}: {{{name}: {{baud: {baud}}}}}` in {settings_path()}."
        )
        yield Finding("baud", False, f"{name}: talks at {baud} baud, not its usual {usual}.", advice)


def _identify(port: str) -> tuple[Found | None, int]:
    """The baud rate is 0 where it means nothing."""
    is_cable = "/" in port and "rfcomm" not in port
    with closing(open_port(port, CREATE_BAUDS[0])) as link:
        if found := ask_nxt(link):
            return found, 0
        if not is_cable:
            return None if port.startswith("usb") else ask_create(link), 0
    for baud in CREATE_BAUDS:
        with closing(open_port(port, baud)) as link:
            if found := ask_create(link):
                return found, baud
    return None, 0
