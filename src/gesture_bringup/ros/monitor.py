"""The monitor node: tells the terminal and RViz what the stack does, and draws the path at the end."""

import math
import time
from pathlib import Path
from typing import Final

from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data

from gesture_bringup.cli.output import emit
from gesture_bringup.monitor.scene import Scene
from gesture_bringup.monitor.trip import Trip, in_words
from gesture_bringup.ros.markers import Markers
from gesture_hmm.live.records import parsed_record
from gesture_perception.messages import SOURCES_TOPIC, notices_of, rows_of
from gesture_perception.ros.node import StackNode, run_node
from gesture_perception.ros.sensors import NOTICES
from robot_bridge.ros.topics import pose_of

_CONNECTING_S: Final = 5.0  # for so long, a robot that is not connected is no news
_NEWS: Final = {"ended": "has played to its end", "gone": "is no longer sending"}


class MonitorNode(StackNode):
    def __init__(self) -> None:
        super().__init__("monitor")
        self._json = self.setting("json", False, "Print events and tasks as JSON lines, and nothing else.")
        self._picture = self.setting("picture", "", "A picture file in which the path is saved at the end.")
        self._trip = Trip()
        self._scene = Scene(self._trip)
        self._task: str | None = None
        self._moving, self._reason = False, ""
        self._announced = False
        self._quiet_until = time.monotonic() + _CONNECTING_S
        self._markers = Markers(self, self._scene)
        self.listen(DiagnosticArray, "gesture/events", self._on_events)
        self.listen(DiagnosticArray, "task/belief", self._on_belief)
        self.listen(DiagnosticArray, "pilot/state", self._on_pilot)
        self.listen(Odometry, "odom", self._on_odom, qos_profile_sensor_data)
        self.listen(DiagnosticArray, SOURCES_TOPIC, self._on_notices, NOTICES)

    def close(self) -> None:
        if self._picture:
            from gesture_bringup.monitor.picture import save_picture  # matplotlib is slow to import

            save_picture(Path(self._picture), self._trip)
            self._say(f"The path is drawn in {self._picture}")

    def _on_events(self, message: DiagnosticArray) -> None:
        for gesture, row in rows_of(message):
            event = parsed_record(row)
            shift_s = float(event.pop("shift_s", 0))  # a file's own times, as `gesture spot` prints them
            event |= {key: round(event[key] - shift_s, 4) for key in ("start", "end", "fired")}
            self._trip.mark(gesture)
            self._scene.gesture = gesture
            emit(self._json, event, f"gesture  {gesture} ({event['confidence']:.0%})")

    def _on_belief(self, message: DiagnosticArray) -> None:
        (_, summary), *tasks = rows_of(message)
        shares = {task: float(row["share"]) for task, row in tasks}
        task = summary["task"] or None
        self._scene.task = f"task: {task}" if task else ""
        likeliest = sorted(shares.items(), key=lambda item: -item[1])[:3]
        text = ", ".join(
            f"{name} {share:.0%}" for name, share in [*likeliest, ("none", float(summary["none"]))]
        )
        if task != self._task or not self._json:
            confidence = shares[task] if task else float(summary["none"])
            emit(self._json, {"task": task, "confidence": confidence}, f"  task   {text}")
        self._task = task

    def _on_pilot(self, message: DiagnosticArray) -> None:
        state = dict(rows_of(message))["pilot"]
        armed, moving = state["armed"] == "true", state["moving"] == "true"
        if self._moving and not moving and self._trip.pose:
            self._say(f"  robot  at {in_words(self._trip.pose)}")
        if armed and not self._scene.armed:
            self._say("  robot  armed")
        if state["hearing"] == "true" and not self._announced:
            self._announced = True
            self._say("Listening for gestures.")
        if state["ready"] == "true":
            self._quiet_until = 0.0
        if state["reason"] not in (self._reason, "") and not moving and time.monotonic() > self._quiet_until:
            self._say(f"  robot  {state['reason']}")
            self._reason = state["reason"]
        self._scene.armed, self._moving = armed, moving

    def _on_odom(self, message: Odometry) -> None:
        if math.isfinite(sum(pose := pose_of(message))):
            self._trip.move(pose)

    def _on_notices(self, message: DiagnosticArray) -> None:
        for notice in notices_of(message):
            if notice.state in _NEWS and notice.t:
                self._say(f"{notice.sensor:8} {_NEWS[notice.state]}")

    def _say(self, text: str) -> None:
        if not self._json:
            emit(False, {}, text)


def main() -> None:
    run_node(MonitorNode)


if __name__ == "__main__":
    main()
