"""What the phone and console nodes share: a web server, and the topics that its pages show."""

import json
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, Final

from diagnostic_msgs.msg import DiagnosticArray
from std_msgs.msg import Empty

from gesture_bringup.ros.teaching import TeachingNode
from gesture_bringup.web.address import is_loopback, open_port, public_name
from gesture_bringup.web.certificate import tls_context
from gesture_bringup.web.server import Door, WebThread
from gesture_bringup.web.view import View
from gesture_perception.messages import rows_of
from gesture_perception.ros.node import LATCHED

RECENT_EVENTS: Final = 8
PILOT_SILENT_S: Final = 1.0


class PageNode(TeachingNode):
    """The `Stack` of a site. The view belongs to the web thread; subscriptions to the one that spins."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        about = "The gesture folder that teaching fills. Empty means no teaching."
        self.takes = Path(takes).expanduser() if (takes := self.setting("takes", "", about)) else None
        self._as_json = self.setting("json", False, "Print the address as JSON.")
        self.web, self.view = WebThread(partial(setattr, self, "failure")), View()
        self.on_new_model: Callable[[], None] = lambda: None
        self._stop = self.create_publisher(Empty, "stop", 10)
        self._events: list[dict[str, Any]] = []
        self._pilot_heard_at = 0.0
        self._wanted = False
        self._watching: ExitStack | None = None
        self.listen(DiagnosticArray, "gesture/events", self._on_events)
        self.listen(DiagnosticArray, "gesture/vocabulary", self._on_vocabulary, LATCHED)

    def open_door(self, host: str, port: int, *, https_on_loopback: bool) -> Door:
        """Declare the server's parameters, with these defaults, and listen."""
        host = self.setting("host", host, "The address to listen on.")
        about = "The port. If the default is taken, or with 0, any free one."
        chosen = self.setting("port", port, about, within=(0, 65535))
        certificate = self.setting("certificate", "", "A PEM certificate. Empty makes a self-signed one.")
        key = self.setting("key", "", "The certificate's PEM key, if that is a file of its own.")
        listener, name = open_port(host, chosen, or_any=chosen == port), public_name(host)
        is_plain = is_loopback(listener) and not (https_on_loopback or certificate)
        return Door(listener, name, None if is_plain else tls_context(name, certificate, key))

    def tell_user(self, key: str, url: str, in_words: Callable[[str], str]) -> None:
        """Printed, never logged: the address holds the token."""
        print(json.dumps({key: url}) if self._as_json else in_words(url), flush=True)

    def show(self, section: str, content: object) -> None:
        self.web.call(self.view.show, section, content)

    def stop(self) -> None:
        self._stop.publish(Empty())

    def watch(self, wanted: bool) -> None:
        if wanted != self._wanted:
            self._wanted = wanted
            self.soon(self._follow_wish)

    def start_watching(self, watching: ExitStack) -> None:
        """Subscribe to the busy topics, which cost CPU and so are heard only while a page is open."""
        self.watch_topic(watching, DiagnosticArray, "pilot/state", self._on_pilot)
        self.watch_topic(watching, DiagnosticArray, "gesture/progress", partial(self.show_rows, "progress"))
        watching.callback(self.destroy_timer, self.every(PILOT_SILENT_S / 2, self._check_pilot))
        for section in ("pilot", "progress"):
            watching.callback(self.show, section, None)

    def watch_topic(
        self, watching: ExitStack, kind: type, topic: str, callback: Callable[[Any], None], qos: Any = 1
    ) -> None:
        watching.callback(self.stop_listening, self.listen(kind, topic, callback, qos))

    def show_rows(self, section: str, message: DiagnosticArray) -> None:
        self.show(section, rows_of(message))

    def close(self) -> None:
        self.finished = True
        self.web.close()

    def _follow_wish(self) -> None:
        if self._wanted and self._watching is None:
            self._watching = ExitStack()
            self.start_watching(self._watching)
        elif not self._wanted and self._watching is not None:
            self._watching.close()
            self._watching = None

    def _on_events(self, message: DiagnosticArray) -> None:
        for gesture, values in rows_of(message):
            number = self._events[-1]["number"] + 1 if self._events else 1
            event = {**values, "gesture": gesture, "number": number, "at": time.time()}
            self._events = [*self._events, event][-RECENT_EVENTS:]
        self.show("events", self._events)

    def _on_vocabulary(self, message: DiagnosticArray) -> None:
        self.show_rows("vocabulary", message)
        self.web.call(lambda: self.on_new_model())

    def _on_pilot(self, message: DiagnosticArray) -> None:
        self._pilot_heard_at = time.monotonic()
        self.show("pilot", dict(rows_of(message)).get("pilot"))

    def _check_pilot(self) -> None:
        if time.monotonic() - self._pilot_heard_at > PILOT_SILENT_S:
            self.show("pilot", None)
