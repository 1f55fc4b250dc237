"""The apps that can stand in for the page, and how the user names one."""

from typing import Final, NamedTuple
from urllib.parse import urlsplit

from gesture_perception.errors import InputError

DEFAULT_PORT: Final = 8080
SERVING_APPS: Final = ("sensor-server", "phyphox")
PUSHING_APPS: Final = ("sensor-logger", "sensor-logger-ios")


class App(NamedTuple):
    name: str
    url: str = ""  # of the server on the phone

    @property
    def max_silence_s(self) -> float:
        """Sensor Logger sends a batch a second unless told otherwise."""
        return 1.5 if self.name in PUSHING_APPS else 0.5


def parse_app(text: str) -> App:
    name, _, address = text.partition("@")
    if name in PUSHING_APPS and not address:
        return App(name)
    problem = InputError(
        f"the app {text!r} is none of sensor-server@HOST:PORT, phyphox@HOST:PORT, {', '.join(PUSHING_APPS)}"
    )
    try:
        # Both apps show their address as a URL, which users may copy whole.
        parts = urlsplit(address if "://" in address else f"//{address}")
        port = parts.port or (80 if parts.scheme == "http" else DEFAULT_PORT)
    except ValueError as error:
        raise problem from error
    if name not in SERVING_APPS or not parts.hostname:
        raise problem
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    return App(name, f"http://{host}:{port}")
