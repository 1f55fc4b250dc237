"""The sensor topics as a source publishes them."""

from typing import Final, Literal

import numpy as np
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import Imu, Joy, PointCloud2, PointField
from std_msgs.msg import Header

from gesture_perception.messages import CAMERA_TO_ROS, CLOUD_FIELDS
from gesture_perception.recording import Floats, Sensor
from gesture_perception.ros.keyed import keyed
from gesture_perception.ros.node import LATCHED, StackNode

SENSOR_TOPICS: Final[dict[Sensor, tuple[type, str]]] = {
    "skeleton": (PointCloud2, "skeleton"),
    "phone": (Imu, "phone/imu"),
}
BUTTONS_TOPIC: Final = "phone/buttons"
SOURCES_TOPIC: Final = "sources"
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

    def __init__(self, node: StackNode, sensor: Sensor, *, live: bool, max_silence_s: float) -> None:
        self._node, self._sensor = node, sensor
        self._facts = {"node": node.get_name(), "live": live, "max_silence_s": max_silence_s}
        self._newest_t = 0.0
        self._samples = node.create_publisher(*SENSOR_TOPICS[sensor], SAMPLE_DEPTH)
        self._notices = node.create_publisher(DiagnosticArray, SOURCES_TOPIC, LATCHED)
        self.announce("streaming")

    def announce(
        self,
        state: Literal["streaming", "ended", "gone"],
        *,
        cut: Literal["spotter", "button"] = "spotter",
        operator: int = 0,
    ) -> None:
        """`ended` is a clean end after the newest sample; `gone` is a hidden page or an unplugged camera.

        `operator` changes whenever somebody else takes over the sensor.
        """
        notice = {**self._facts, "state": state, "cut": cut, "operator": operator}
        self._notices.publish(keyed(stamp_at(self._newest_t), [(self._sensor, notice)]))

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
