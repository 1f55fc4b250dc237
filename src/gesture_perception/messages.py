"""Sensor messages to arrays. Only attributes are read, so rclpy's and rosbags' messages both work."""

from typing import Any, Final

import numpy as np

from gesture_perception.errors import InputError
from gesture_perception.feed import Buttons, Notice, Sample
from gesture_perception.joints import JOINTS
from gesture_perception.recording import SENSORS, Floats, Sensor

CLOUD_FIELDS: Final = ("x", "y", "z", "confidence")
CAMERA_TO_ROS: Final = [2, 0, 1]
ROS_TO_CAMERA: Final = np.array([1, 2, 0])
_LAYOUT: Final = [(name, 4 * index) for index, name in enumerate(CLOUD_FIELDS)]
_CLOUD_BYTES: Final = 4 * len(CLOUD_FIELDS) * len(JOINTS)
HOLD_BUTTON: Final = 0
STOP_BUTTON: Final = 1
SAMPLE_TOPICS: Final[dict[Sensor, str]] = {"skeleton": "skeleton", "phone": "phone/imu"}
BUTTONS_TOPIC: Final = "phone/buttons"
SOURCES_TOPIC: Final = "sources"
MAX_SILENCE_S: Final = 10.0


def seconds_of(stamp: Any) -> float:
    return stamp.sec + stamp.nanosec * 1e-9


def skeleton_of(cloud: Any) -> Floats:
    """The (20, 3) joints of a `skeleton` message, in Kinect camera space."""
    if len(cloud.data) != _CLOUD_BYTES or [(field.name, field.offset) for field in cloud.fields] != _LAYOUT:
        raise InputError(f"this point cloud is not a skeleton: {len(JOINTS)} points of x y z confidence")
    points = np.frombuffer(cloud.data, ">f4" if cloud.is_bigendian else "<f4").reshape(len(JOINTS), -1)
    with np.errstate(invalid="ignore"):  # damage may leave a signalling NaN
        return points.take(ROS_TO_CAMERA, axis=1).astype(float)


def phone_of(imu: Any) -> Floats:
    """The six numbers of an `Imu` message. REP 145 marks an absent gyroscope by a covariance of -1."""
    accel, gyro = imu.linear_acceleration, imu.angular_velocity
    turning = [np.nan] * 3 if imu.angular_velocity_covariance[0] == -1 else [gyro.x, gyro.y, gyro.z]
    return np.array([accel.x, accel.y, accel.z, *turning])


def rows_of(array: Any) -> list[tuple[str, dict[str, str]]]:
    """The name and the keys of each status in a `DiagnosticArray`."""
    return [(status.name, {pair.key: pair.value for pair in status.values}) for status in array.status]


def sample_of(sensor: Sensor, message: Any, arrived_s: float) -> Sample:
    """A message that nobody stamped is as old as its arrival."""
    values = skeleton_of(message) if sensor == "skeleton" else phone_of(message)
    return Sample(sensor, seconds_of(message.header.stamp) or arrived_s, values)


def buttons_of(joy: Any, arrived_s: float) -> Buttons:
    pressed = {index for index, value in enumerate(joy.buttons) if value}
    return Buttons(seconds_of(joy.header.stamp) or arrived_s, HOLD_BUTTON in pressed, STOP_BUTTON in pressed)


def notices_of(array: Any) -> list[Notice]:
    rows: dict[str, Any] = dict(rows_of(array))
    try:
        return [
            _notice(sensor, seconds_of(array.header.stamp), rows[sensor])
            for sensor in SENSORS
            if sensor in rows
        ]
    except (KeyError, ValueError) as error:
        raise InputError(f"a notice on {SOURCES_TOPIC} has a missing or bad value: {error}") from error


def _notice(sensor: Sensor, t: float, row: dict[str, Any]) -> Notice:
    silence_s, rate = float(row["max_silence_s"]), float(row["rate"])
    if not (0 < silence_s <= MAX_SILENCE_S and 0 < rate < np.inf):
        raise ValueError(f"max_silence_s {silence_s}, rate {rate}")
    live, played = row["live"] == "true", (rate, row["file"], float(row["shift_s"]))
    return Notice(
        sensor, t, row["state"], row["cut"], int(row["operator"]), row["node"], live, silence_s, *played
    )
