"""The nodes that a player plays to: are they listening, keeping up, and done?"""

from collections.abc import Collection
from typing import Any, Final

from diagnostic_msgs.msg import DiagnosticArray

from gesture_perception.messages import SOURCES_TOPIC, rows_of
from gesture_perception.recording import Sensor
from gesture_perception.ros.node import StackNode

ALONE_WAIT_S: Final = 3.0  # for a listener that may not exist
MATCHING_S: Final = 0.3  # the two ends of a topic do not find each other at the same moment


class Listeners:
    """The nodes that a publisher reaches by now, which its node tells the `Audience`."""

    def __init__(self, node: StackNode, publisher: Any) -> None:
        self._node, self._publisher = node, publisher
        self._names: list[str] = []

    def names(self) -> str:
        if len(self._names) != self._publisher.get_subscription_count():
            found = self._node.get_subscriptions_info_by_topic(self._publisher.topic_name)
            self._names = [info.node_name for info in found if "UNKNOWN" not in info.node_name]
        return " ".join(self._names)


class Audience:
    def __init__(self, node: StackNode, names: list[str], sensors: Collection[Sensor]) -> None:
        self._node, self._names, self._sensors = node, names, set(sensors)
        self._pilot: dict[str, str] = {}
        self._sensing: dict[str, dict[str, str]] = {}
        self._still_reports = 0  # since the recognizer saw the end
        node.listen(DiagnosticArray, "pilot/state", self._on_pilot)
        node.listen(DiagnosticArray, "gesture/sensing", self._on_sensing)

    def awaited(self) -> str:
        """What a playback must still wait for; empty once it can begin."""
        topic = self._node.resolve_topic_name(SOURCES_TOPIC)
        present = {info.node_name for info in self._node.get_subscriptions_info_by_topic(topic)}
        present.add("pilot")  # which hears the recognizer, and no source
        if "recognizer" in self._names:
            heard_by = self._sensing.get("recognizer", {}).get("heard_by", "").split()
            present = {name for name in present if name in heard_by or name == "recognizer"}
        if missing := [name for name in self._names if name not in present]:
            return f"the {missing[0]} node"
        if "recognizer" in self._names and not self._sensors <= self._sensing.keys():
            return "the recognizer to hear this node"
        if "pilot" in self._names and self._pilot.get("ready") != "true":
            return f"the robot: {self._pilot['reason']}" if self._pilot else "the pilot node"
        if {"pilot", "recognizer"} <= set(self._names) and self._pilot.get("hearing") != "true":
            return "the pilot to hear the recognizer"
        if {"pilot", "recorder"} <= set(self._names) and "recorder" not in self._pilot.get("heard_by", ""):
            return "the recorder to hear the pilot"
        return ""

    def has_heard(self, sensor: Sensor, t: float) -> bool:
        return (
            "recognizer" not in self._names
            or float(self._sensing.get(sensor, {}).get("newest_t", "-inf")) >= t
        )

    def robot_is_moving(self) -> bool:
        return self._pilot.get("moving") == "true"

    def is_done(self) -> bool:
        """Counted in the pilot's own reports, so that a last gesture has reached it on a busy machine too."""
        return self._still_reports >= 5 if "pilot" in self._names else self._has_ended()

    def _has_ended(self) -> bool:
        states = [row["state"] for row in self._sensing.values() if row.get("live") == "false"]
        return "recognizer" not in self._names or set(states) == {"ended"}

    def _on_pilot(self, message: DiagnosticArray) -> None:
        self._pilot = dict(rows_of(message)).get("pilot", {})
        self._still_reports = (
            self._still_reports + 1 if self._has_ended() and not self.robot_is_moving() else 0
        )

    def _on_sensing(self, message: DiagnosticArray) -> None:
        self._sensing = dict(rows_of(message))
