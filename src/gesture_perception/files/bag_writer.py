"""Write a rosbag2 bag (MCAP) whose flushed part survives a crash."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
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
        self._path, self._newest_ns, self._failed = path, 0, False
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
        with self._disk_faults_named():
            self._writer.write(self._connections[topic], self._newest_ns, serialized)

    def flush(self) -> None:
        """rosbags would hold up to a megabyte in memory."""
        storage = self._writer.storage
        with self._disk_faults_named():
            if storage.chunk.msgs:
                storage.close_chunk()
                storage.bio.flush()
                os.fsync(storage.bio.fileno())

    def close(self) -> None:
        """After a fault the bag is left as a crash leaves it: an ending would point into a torn record."""
        if not self._failed:
            self.flush()
            with self._disk_faults_named():
                self._writer.close()

    @contextmanager
    def _disk_faults_named(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._failed = True
            with suppress(OSError):
                self._writer.abort()
            raise InputError(f"{self._path}: recording stopped: {error.strerror}") from error
