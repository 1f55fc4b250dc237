"""The phone node: serves the phone page, or hears an app, and publishes the motion."""

from __future__ import annotations

import asyncio
import time
from typing import TYPE_CHECKING, Final

from sensor_msgs.msg import Joy

from gesture_bringup.ros.page_node import PageNode
from gesture_bringup.web.address import EVERYWHERE, invitation, open_port
from gesture_bringup.web.server import Door, serve
from gesture_perception.feed import Cut, SourceState
from gesture_perception.messages import BUTTONS_TOPIC, MAX_SILENCE_S
from gesture_perception.phone.apps import App, parse_app
from gesture_perception.phone.remote import Remote
from gesture_perception.recording import Floats
from gesture_perception.ros.node import Health, run_node
from gesture_perception.ros.sensors import Source, buttons_message

if TYPE_CHECKING:
    from aiohttp import web

PORT: Final = 8743
PUSH_PORT: Final = 8744
PAGE_SILENCE_S: Final = 0.5  # Wi-Fi stalls for a few tenths of a second now and then
_TICK_S: Final = 0.1
_RECOGNIZER_START_S: Final = 30.0
_CLOCK_STEP_S: Final = 0.05


class PhoneNode(PageNode):
    """Also the `Outlet` of its remote, which lives on the web thread."""

    def __init__(self) -> None:
        super().__init__("phone")
        about = "An app in place of the page: sensor-server@HOST, phyphox@HOST or sensor-logger[-ios]."
        app = parse_app(named) if (named := self.setting("app", "", about)) else None
        about = "How long the phone may be silent before the robot halts."
        usual_s = app.max_silence_s if app else PAGE_SILENCE_S
        max_silence_s = self.setting("max_silence_s", usual_s, about, within=(0.05, MAX_SILENCE_S))
        door = self.open_door(EVERYWHERE, PORT, https_on_loopback=True)

        self._source = Source(self, "phone", live=True, max_silence_s=max_silence_s)
        self._source.announce("gone")
        self._buttons = self.create_publisher(Joy, BUTTONS_TOPIC, 50)
        self._remote = Remote(self, max_silence_s)
        self._skew_s = 0.0
        self._app_name, self._app_problem = app.name if app else "", ""

        self.web.run(serve(door, lambda: self._site(door.token)))
        self.web.run(self._tick())
        about = "Nodes of this run. With the recognizer among them, the address is shown once it listens."
        awaits_recognizer = "recognizer" in self.setting("wait_for", "", about).split()
        self._invite_by = time.monotonic() + _RECOGNIZER_START_S * awaits_recognizer
        self._inviting = self.every(_TICK_S, lambda: self._invite(door))
        if app:
            self._link(app, door)

    def announce(self, state: SourceState, cut: Cut, operator: int) -> None:
        self._source.announce(state, cut=cut, operator=operator)
        self.web.call(self._show_driver)

    def sample(self, t: float, values: Floats) -> None:
        self._source.publish(self._ros_time(t), values)

    def buttons(self, t: float, *, hold: bool, stop: bool) -> None:
        self._buttons.publish(buttons_message(self._ros_time(t), hold=hold, stop=stop))

    def stop(self) -> None:
        super().stop()
        self._remote.stop(time.monotonic())

    def health(self) -> Health:
        absent = "No phone is sending motion." if self._remote.driver is None else ""
        late = "The phone's data arrives too late to use." if self._remote.lagging else ""
        return Health(self._app_problem or late or absent, {"source": self._app_name or "page"})

    def close(self) -> None:
        super().close()
        if self._remote.driver is not None:
            self._source.announce("gone")

    def _invite(self, door: Door) -> None:
        """The recognizer first learns the user's takes, and a gesture made before that would be lost."""
        listeners = self.get_subscriptions_info_by_topic(self.resolve_topic_name(BUTTONS_TOPIC))
        if time.monotonic() > self._invite_by or any(info.node_name == "recognizer" for info in listeners):
            self._inviting.cancel()
            self.tell_user("phone_url", door.url(), invitation)

    def _site(self, token: str) -> web.Application:
        from gesture_bringup.web.phone_site import PhoneSite

        return PhoneSite(self, None if self._app_name else self._remote).app(token)

    def _link(self, app: App, door: Door) -> None:
        from gesture_bringup.web.app_links import PUSH_PATH, AppLink

        link = AppLink(app, self._remote, self._note_app_problem)
        if app.url:
            self.web.run(link.follow())
            return
        # The app accepts no self-signed certificate. So it has a token of its own, which opens nothing else.
        push = Door(open_port(door.listener.getsockname()[0], PUSH_PORT, or_any=True), door.name)
        self.web.run(serve(push, lambda: link.receiver(push.token)))
        words = "Scan this, and paste it into Sensor Logger as the push URL:"
        self.tell_user("push_url", push.url(PUSH_PATH), lambda url: invitation(url, words))

    def _note_app_problem(self, problem: str) -> None:
        if problem and problem != self._app_problem:
            self.get_logger().warning(problem)
        self._app_problem = problem

    async def _tick(self) -> None:
        while True:
            self._remote.tick(time.monotonic())
            self._show_driver()
            await asyncio.sleep(_TICK_S)

    def _show_driver(self) -> None:
        state = {"driver": self._remote.driver, "lagging": self._remote.lagging}
        self.view.show("phone", {**state, "app": self._app_name, "problem": self._app_problem})

    def _ros_time(self, steady_t: float) -> float:
        """The skew changes only when the ROS clock is set, so reading two clocks adds no jitter to stamps."""
        before, ros_now, after = time.monotonic(), self.now_s(), time.monotonic()
        if not ros_now - after - _CLOCK_STEP_S < self._skew_s < ros_now - before + _CLOCK_STEP_S:
            self._skew_s = ros_now - after
        return max(steady_t + self._skew_s, 0.0)


def main() -> None:
    run_node(PhoneNode)


if __name__ == "__main__":
    main()
