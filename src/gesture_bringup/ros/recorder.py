"""The recorder node: writes the run to a bag."""

from functools import partial
from pathlib import Path
from typing import Any, Final

from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry
from sensor_msgs.msg import BatteryState, Joy
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from gesture_perception.errors import InputError
from gesture_perception.files.bag_writer import BagWriter
from gesture_perception.messages import BUTTONS_TOPIC, SOURCES_TOPIC
from gesture_perception.ros.node import Health, StackNode, run_node, type_name
from gesture_perception.ros.sensors import NOTICES, SENSOR_TOPICS, SensorInput

FLUSH_S: Final = 1.0
# Not `drive` or `cmd_vel`: `ros2 bag play` would send them to a robot, past the pilot.
TOPICS: Final = (
    *SENSOR_TOPICS.values(),
    (Joy, BUTTONS_TOPIC),
    (DiagnosticArray, "gesture/events"),
    (String, "gesture/name"),
    (DiagnosticArray, "task/belief"),
    (DiagnosticArray, "pilot/state"),
    (DiagnosticArray, "pilot/motions"),
    (Odometry, "odom"),
    (BatteryState, "battery"),
    (DiagnosticArray, "/diagnostics"),
)


class RecorderNode(StackNode):
    def __init__(self) -> None:
        super().__init__("recorder")
        path = self.setting("bag", "", "The new bag's folder.")
        markers = self.setting("markers", False, "Record the RViz markers too.")
        if not path:
            raise InputError("the recorder needs the parameter bag.")
        topics = [*TOPICS, *[(MarkerArray, "markers")] * markers]
        types = {self.resolve_topic_name(topic): type_name(kind) for kind, topic in topics}
        sources = self.resolve_topic_name(SOURCES_TOPIC)
        self._bag = BagWriter(Path(path), {**types, sources: type_name(DiagnosticArray)}, latched=[sources])
        self._pending: list[tuple[str, bytes]] = []
        self._count = 0
        for kind, topic in topics:
            SensorInput(self, kind, topic, partial(self._write, self.resolve_topic_name(topic)), raw=True)
        self.listen(DiagnosticArray, SOURCES_TOPIC, partial(self._write, sources), NOTICES, raw=True)
        self.every(FLUSH_S, self._bag.flush)

    def health(self) -> Health:
        return Health(values={"messages": self._count})

    def close(self) -> None:
        self._bag.close()

    def _write(self, topic: str, serialized: Any) -> None:
        self._pending.append((topic, serialized))
        if now_s := self.now_s():  # simulated time is zero until /clock has been heard
            for pending_topic, message in self._pending:
                self._bag.write(pending_topic, now_s, message)
            self._count += len(self._pending)
            self._pending.clear()


def main() -> None:
    run_node(RecorderNode)


if __name__ == "__main__":
    main()
