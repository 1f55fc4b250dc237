"""Where a server listens, and how a phone finds it."""

import errno
import io
import ipaddress
import socket
from collections.abc import Mapping
from typing import Final

from gesture_perception.errors import InputError

LOOPBACK: Final = "127.0.0.1"
EVERYWHERE: Final = "0.0.0.0"
_LIKELY_INTERFACES: Final = ("wl", "en", "eth", "usb")  # Wi-Fi first; container bridges and VPNs last


def open_port(host: str, port: int, *, or_any: bool) -> socket.socket:
    """A listening socket. With `or_any`, a port that is taken gives way to a free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if or_any and error.errno == errno.EADDRINUSE:
            return open_port(host, 0, or_any=False)
        raise InputError(f"cannot listen on {host} port {port}: {error.strerror}") from error


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def public_name(host: str) -> str:
    """What others call a server that listens on `host`. Interfaces are only listed; nothing is sent."""
    if host not in (EVERYWHERE, "::", ""):
        return host
    import psutil

    states = psutil.net_if_stats()
    return likeliest_address(
        {
            interface: address.address
            for interface, addresses in psutil.net_if_addrs().items()
            for address in addresses
            if address.family == socket.AF_INET and interface in states and states[interface].isup
        }
    )


def likeliest_address(addresses: Mapping[str, str]) -> str:
    """Of the addresses by interface, the one that a phone is most likely to reach."""

    def rank(interface: str) -> tuple[bool, ...]:
        address = ipaddress.ip_address(addresses[interface])
        unlike = (not interface.startswith(prefix) for prefix in _LIKELY_INTERFACES)
        return (address.is_loopback, address.is_link_local, *unlike)

    return addresses[min(addresses, key=rank)] if addresses else LOOPBACK


def invitation(url: str, words: str = "Scan this with a phone on the same network, or open") -> str:
    """The address as a QR code and as text, for a terminal."""
    import qrcode

    code = qrcode.QRCode(error_correction=qrcode.ERROR_CORRECT_L, border=2)
    code.add_data(url)
    picture = io.StringIO()
    code.print_ascii(picture, invert=True)
    unreachable = "\nOnly this computer can reach that address. Is it on a network?" * (
        f"//{LOOPBACK}:" in url
    )
    return f"{picture.getvalue()}{words} {url}{unreachable}"
