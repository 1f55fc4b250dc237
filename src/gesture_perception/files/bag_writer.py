"""Write a rosbag2 bag (MCAP) whose flushed part survives a crash."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from rosbags.interfaces import Qos, QosDurability, QosHistory, QosLiveliness, QosReliability, QosTime
from rosbags.rosbag2 import StoragePlugin, Writer, WriterError

from gesture_perception.errors import InputError
from gesture_perception.files.bag_storage import typestore

_UNSET = QosTime(0, 0)
_LATCHED = Qos(
    QosHistory.KEEP_LAST,
    1,
    QosReliability.RELIABLE,
    QosDurability.TRANSIENT_LOCAL,
    _UNSET,
    _UNSET,
    QosLiveliness.AUTOMATIC,
    _UNSET,
    avoid_ros_namespace_conventions=False,
)


class BagWriter:
    def __init__(self, path: Path, types: Mapping[str, str], latched: Collection[str] = ()) -> None:
        self._path, self._newest_ns = path, 0
        try:
            self._writer: Any = Writer(path, version=8, storage_plugin=StoragePlugin.MCAP)
            self._writer.open()
        except (WriterError, OSError) as error:
            raise InputError(f"{path}: cannot be recorded to: {error}") from error
        self._connections = {
            topic: self._writer.add_connection(
                topic,
                kind,
                typestore=typestore(),
                offered_qos_profiles=[_LATCHED] if topic in latched else [],
            )
            for topic, kind in types.items()
        }

    def write(self, topic: str, at: float, serialized: bytes) -> None:
        self._newest_ns = max(self._newest_ns, round(at * 1e9))  # readers need log times in order
        self._writer.write(self._connections[topic], self._newest_ns, serialized)

    def flush(self) -> None:
        """rosbags would hold up to a megabyte in memory."""
        storage = self._writer.storage
        try:
            if storage.chunk.msgs:
                storage.close_chunk()
                storage.bio.flush()
                os.fsync(storage.bio.fileno())
        except OSError as error:
            raise InputError(f"{self._path}: recording stopped: {error.strerror}") from error

    def close(self) -> None:
        self.flush()
        self._writer.close()
