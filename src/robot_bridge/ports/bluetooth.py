"""The Bluetooth devices that this computer knows. Nothing here goes on the air."""

import re
import subprocess
from pathlib import Path
from typing import Final

ADDRESS: Final = re.compile(r"(?:[0-9A-F]{2}:){5}[0-9A-F]{2}", re.IGNORECASE)
LEGO_PREFIX: Final = "00:16:53"
TTYS: Final = Path("/sys/class/tty")


def known_devices() -> dict[str, str]:
    """Their names, by address."""
    try:
        listing = subprocess.run(
            ["bluetoothctl", "devices"], stdin=subprocess.DEVNULL, capture_output=True, timeout=3, check=False
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.TimeoutExpired):  # it waits for ever if the service is not running
        return {}
    return dict(re.findall(rf"^Device ({ADDRESS.pattern}) (.+)$", listing, re.MULTILINE))


def bound_device(address: str) -> str | None:
    """The serial device that `rfcomm bind` has made for this address."""
    for file in TTYS.glob("rfcomm*/address"):
        if file.read_text().strip().upper() == address.upper():
            return f"/dev/{file.parent.name}"
    return None
