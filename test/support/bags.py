"""Bags as other programs write them, made with rosbags alone."""

import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer

from gesture_perception.files.bag_storage import typestore

EPOCH = 1_700_000_000.0


def _make(name, *fields):
    return typestore().types[name](*fields)


def _header(t):
    return _make(
        "std_msgs/msg/Header", _make("builtin_interfaces/msg/Time", *divmod(round(t * 1e9), 10**9)), ""
    )


def imu(t, values):
    accel, gyro = (_make("geometry_msgs/msg/Vector3", *part) for part in (values[:3], values[3:]))
    upright, zeros = _make("geometry_msgs/msg/Quaternion", 0, 0, 0, 1), np.zeros(9)
    return _make("sensor_msgs/msg/Imu", _header(t), upright, zeros, gyro, zeros, accel, zeros)


def cloud(t, joints):
    points = np.column_stack([joints[:, 2], joints[:, 0], joints[:, 1], np.ones(len(joints))]).astype("<f4")
    names = ("x", "y", "z", "confidence")
    fields = [_make("sensor_msgs/msg/PointField", name, 4 * i, 7, 1) for i, name in enumerate(names)]
    data = np.frombuffer(points.tobytes(), np.uint8)
    return _make(
        "sensor_msgs/msg/PointCloud2", _header(t), 1, len(points), fields, False, 16, len(data), data, True
    )


def messages_of(recording, topics=None):
    """(log time, topic, message) for each sample."""
    topics = topics or {"skeleton": "/skeleton", "phone": "/phone/imu"}
    return sorted(
        (
            (EPOCH + t + 0.003, topics[sensor], (imu if sensor == "phone" else cloud)(EPOCH + t, values))
            for sensor, track in recording.tracks.items()
            for t, values in zip(track.t, track.values, strict=True)
        ),
        key=lambda entry: entry[0],
    )


def write_bag(path, messages, storage="MCAP"):
    connections = {}
    with Writer(path, version=8, storage_plugin=StoragePlugin[storage]) as writer:
        for at, topic, message in messages:
            kind = message.__msgtype__
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=typestore())
            writer.write(connections[topic], round(at * 1e9), typestore().serialize_cdr(message, kind))
    return path
