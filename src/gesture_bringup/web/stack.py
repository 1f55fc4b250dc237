"""The rest of the stack, as a web server sees it."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from gesture_bringup.web.view import View


class Stack(Protocol):
    view: View
    takes: Path | None  # None switches teaching off
    on_new_model: Callable[[], None]

    def stop(self) -> None: ...

    def ask(self, service: str) -> None:
        """Call a service and wait. Raises InputError with the reason if it refuses or is absent."""

    def model_in_use(self) -> str: ...

    def watch(self, wanted: bool) -> None:
        """Keep the view up to date, or save the effort."""

    def teach(self, teaching: bool) -> None:
        """Keep the robot disarmed, or stop doing so."""
