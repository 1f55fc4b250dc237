"""The sensor topics as a source publishes them, and as a node subscribes to them."""

from collections.abc import Callable
from functools import partial
from typing import Any, Final

import numpy as np
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Imu, Joy, PointCloud2, PointField
from std_msgs.msg import Header

from gesture_perception.feed import Cut, SourceState
from gesture_perception.messages import CAMERA_TO_ROS, CLOUD_FIELDS, SAMPLE_TOPICS, SOURCES_TOPIC
from gesture_perception.recording import Floats, Sensor
from gesture_perception.ros.keyed import keyed
from gesture_perception.ros.node import LATCHED, StackNode

SENSOR_TOPICS: Final[dict[Sensor, tuple[type, str]]] = {
    "skeleton": (PointCloud2, SAMPLE_TOPICS["skeleton"]),
    "phone": (Imu, SAMPLE_TOPICS["phone"]),
}
NOTICES: Final = QoSProfile(depth=20, durability=DurabilityPolicy.TRANSIENT_LOCAL)  # for subscribers
SAMPLE_DEPTH: Final = 200  # a phone delivers its samples in bursts

_FIELDS = [
    PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
    for index, name in enumerate(CLOUD_FIELDS)
]


def stamp_at(seconds: float) -> Time:
    sec, nanosec = divmod(round(seconds * 1e9), 10**9)
    return Time(sec=sec, nanosec=nanosec)


def skeleton_message(t: float, joints: Floats, confidence: Floats | None = None) -> PointCloud2:
    seen = ~np.isnan(joints).any(axis=1)
    points = np.column_stack([joints[:, CAMERA_TO_ROS], seen if confidence is None else confidence])
    point_bytes = 4 * len(CLOUD_FIELDS)
    return PointCloud2(
        header=Header(stamp=stamp_at(t), frame_id="camera_link"),
        height=1,
        width=len(points),
        fields=_FIELDS,
        point_step=point_bytes,
        row_step=point_bytes * len(points),
        data=points.astype("<f4").tobytes(),
        is_dense=bool(seen.all()),
    )


def imu_message(t: float, sample: Floats) -> Imu:
    message = Imu(header=Header(stamp=stamp_at(t), frame_id="imu_link"))
    accel, gyro = message.linear_acceleration, message.angular_velocity
    accel.x, accel.y, accel.z = sample[:3].tolist()
    message.orientation_covariance[0] = -1.0
    if np.isnan(sample[3:]).any():
        message.angular_velocity_covariance[0] = -1.0
    else:
        gyro.x, gyro.y, gyro.z = sample[3:].tolist()
    return message


def buttons_message(t: float, *, hold: bool, stop: bool) -> Joy:
    return Joy(header=Header(stamp=stamp_at(t)), buttons=[int(hold), int(stop)])


class Source:
    """Publishes one sensor's samples, and says on `sources` how they are to be treated."""

    def __init__(
        self, node: StackNode, sensor: Sensor, *, live: bool, max_silence_s: float, rate: float = 1.0
    ) -> None:
        self._node, self._sensor = node, sensor
        self._facts = {"node": node.get_name(), "live": live, "max_silence_s": max_silence_s, "rate": rate}
        self._facts |= {"file": "", "shift_s": 0.0}
        self._newest_t = 0.0
        self._samples = node.create_publisher(*SENSOR_TOPICS[sensor], SAMPLE_DEPTH)
        self._notices = node.create_publisher(DiagnosticArray, SOURCES_TOPIC, LATCHED)
        self.announce("streaming")

    def announce(
        self,
        state: SourceState,
        *,
        cut: Cut = "spotter",
        operator: int = 0,
        max_silence_s: float | None = None,
        live: bool | None = None,
    ) -> None:
        """`ended` is a clean end after the newest sample; `gone` is a hidden page or an unplugged camera.

        `operator` changes whenever somebody else takes over the sensor.
        """
        changes = {"max_silence_s": max_silence_s, "live": live}
        self._facts |= {key: value for key, value in changes.items() if value is not None}
        notice = {**self._facts, "state": state, "cut": cut, "operator": operator}
        self._notices.publish(keyed(stamp_at(self._newest_t), [(self._sensor, notice)]))

    def play(self, file: str, shift_s: float) -> None:
        """Announce that what follows is a file's, with this much added to its times."""
        self._facts |= {"file": file, "shift_s": shift_s}
        self.announce("streaming")

    def publish(self, t: float, sample: Floats, confidence: Floats | None = None) -> None:
        """A skeleton of all NaN says that nobody is seen."""
        self._newest_t = t
        is_skeleton = self._sensor == "skeleton"
        self._samples.publish(
            skeleton_message(t, sample, confidence) if is_skeleton else imu_message(t, sample)
        )

    @property
    def listeners(self) -> int:
        return self._samples.get_subscription_count()


class SensorInput:
    """Subscribes reliably, so that no sample is lost, unless a driver offers best effort only."""

    def __init__(
        self,
        node: StackNode,
        kind: type,
        topic: str,
        callback: Callable[..., None],
        *,
        depth: int = SAMPLE_DEPTH,
        raw: bool = False,
    ) -> None:
        self._node, self._subscribe = node, partial(node.listen, kind, topic, callback, raw=raw)
        self._depth, self._subscription = depth, self._subscribe(depth)
        self._timer = node.every(0.5, self._match_publishers)

    def publishers(self) -> list[Any]:
        return self._node.get_publishers_info_by_topic(self._subscription.topic_name)

    def close(self) -> None:
        self._node.destroy_timer(self._timer)
        self._node.stop_listening(self._subscription)

    def _match_publishers(self) -> None:
        if any(info.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT for info in self.publishers()):
            self._timer.cancel()
            self._node.stop_listening(self._subscription)
            qos = QoSProfile(depth=self._depth, reliability=ReliabilityPolicy.BEST_EFFORT)
            self._subscription = self._subscribe(qos)
