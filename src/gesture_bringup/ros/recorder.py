"""The recorder node: writes the run to a bag."""

from functools import partial
from operator import itemgetter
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
from gesture_perception.ros.spinner import MOST_WAITING

FLUSH_S: Final = 1.0
_NAP_S: Final = 0.05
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
        self._sim_time: bool = self.get_parameter("use_sim_time").value
        # DDS notes each arrival by the system's clock. Simulated time must be read as the message comes.
        self.nap_s = 0.0 if self._sim_time else _NAP_S
        self._pending: list[tuple[float, str, bytes]] = []
        self._count = 0
        for kind, topic in topics:
            hear = partial(self._hear, self.resolve_topic_name(topic))
            SensorInput(self, kind, topic, hear, depth=MOST_WAITING, raw=True)
        self.listen(DiagnosticArray, SOURCES_TOPIC, partial(self._hear, sources), NOTICES, raw=True)
        self.every(FLUSH_S, self._write)

    def health(self) -> Health:
        return Health(values={"messages": self._count})

    def close(self) -> None:
        self._write()
        self._bag.close()

    def _hear(self, topic: str, serialized: bytes, info: dict[str, Any]) -> None:
        at = self.now_s() if self._sim_time else info["received_timestamp"] * 1e-9
        self._pending.append((at, topic, serialized))

    def _write(self) -> None:
        if not (now_s := self.now_s()):  # simulated time is zero until /clock has been heard
            return
        pending, self._pending = self._pending, []
        if self.nap_s:  # then the topics were taken in turns
            pending.sort(key=itemgetter(0))
        first_s = next((at for at, _, _ in pending if at), now_s)
        for at, topic, serialized in pending:
            self._bag.write(topic, at or first_s, serialized)
        self._count += len(pending)
        self._bag.flush()


def main() -> None:
    run_node(RecorderNode)


if __name__ == "__main__":
    main()
