"""The console node: serves a page that shows the whole stack, and arms, stops and teaches it."""

from __future__ import annotations

import math
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any, Final

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import String

from gesture_bringup.ros.page_node import PageNode
from gesture_bringup.teaching.tape import Tape
from gesture_bringup.web.address import LOOPBACK
from gesture_bringup.web.senses import Senses, plain
from gesture_bringup.web.server import serve
from gesture_perception.feed import Sample
from gesture_perception.ros.node import run_node
from robot_bridge.ros.topics import pose_of

if TYPE_CHECKING:
    from aiohttp import web

PORT: Final = 8720
_FRAME_S: Final = 1 / 20


class ConsoleNode(PageNode):
    def __init__(self) -> None:
        super().__init__("console")
        has_performer = self.setting("performer", False, "Offer the gestures of the demo's performer.")
        self._requests = self.create_publisher(String, "perform", 10) if has_performer else None
        self._tape, self._senses = Tape(), Senses()
        self.listen(DiagnosticArray, "task/belief", partial(self.show_rows, "belief"))
        door = self.open_door(LOOPBACK, PORT, https_on_loopback=False)
        self.web.run(serve(door, lambda: self._site(door.token)))
        self.tell_user("console_url", door.url(), lambda url: f"The console is at {url}")

    def start_watching(self, watching: ExitStack) -> None:
        from nav_msgs.msg import Odometry
        from sensor_msgs.msg import BatteryState

        super().start_watching(watching)
        self.nap_s = _FRAME_S  # its stop button does not wait for this thread
        watching.callback(setattr, self, "nap_s", 0.0)
        self.watch_topic(watching, Odometry, "odom", self._on_odometry, qos_profile_sensor_data)
        self.watch_topic(watching, BatteryState, "battery", self._on_battery, qos_profile_sensor_data)
        for sensor_input in self.hear_samples(self._on_sample):
            watching.callback(sensor_input.close)
        watching.callback(self.destroy_timer, self.every(_FRAME_S, self._show_senses))
        if self._requests:  # tells the performer that somebody is there to give the orders
            watching.callback(self.destroy_timer, self.every(1.0, partial(self._perform, "")))

    def _site(self, token: str) -> web.Application:
        from gesture_bringup.web.console_site import ConsoleSite

        return ConsoleSite(self, self._tape, self._perform if self._requests else None).app(token)

    def _perform(self, gesture: str) -> None:
        if self._requests:
            self._requests.publish(String(data=gesture))

    def _on_sample(self, sample: Sample, arrived_s: float) -> None:
        self._tape.hear(sample, arrived_s)
        self._senses.hear(sample, arrived_s)

    def _show_senses(self) -> None:
        self.show("skeleton", self._senses.skeleton(self.now_s()))
        self.show("trace", self._senses.trace(self.now_s()))

    def _on_odometry(self, odometry: Any) -> None:
        pose = list(pose_of(odometry))
        if all(map(math.isfinite, pose)):
            self.show("pose", plain(pose, 3))

    def _on_battery(self, battery: Any) -> None:
        self.show("battery", {"share": plain(battery.percentage, 2), "volts": plain(battery.voltage, 1)})


def main() -> None:
    run_node(ConsoleNode)


if __name__ == "__main__":
    main()
