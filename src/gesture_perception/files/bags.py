"""Read rosbag2 bags. `BAG:/topic` names the sensor topic where a bag has several."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

import numpy as np

from gesture_perception.errors import InputError
from gesture_perception.feed import Arrival, Notice, Sample
from gesture_perception.files.bag_storage import STORAGE_SUFFIXES, Storage, open_storage, storage_files
from gesture_perception.files.signals import MAX_LINES
from gesture_perception.messages import (
    BUTTONS_TOPIC,
    SAMPLE_TOPICS,
    SOURCES_TOPIC,
    buttons_of,
    notices_of,
    sample_of,
    skeleton_of,
)
from gesture_perception.recording import Sensor, Track

KEYED_TYPE: Final = "diagnostic_msgs/msg/DiagnosticArray"
_SAMPLE_TYPES: Final[Mapping[Sensor, str]] = {
    "skeleton": "sensor_msgs/msg/PointCloud2",
    "phone": "sensor_msgs/msg/Imu",
}


def is_bag(path: Path) -> bool:
    bag, _ = _split(path)
    if bag.is_dir():  # a crash leaves no metadata.yaml
        return bool(storage_files(bag)) or (bag / "metadata.yaml").exists()
    return bag.suffix in STORAGE_SUFFIXES


class Bag:
    """A bag's sensor topics, and the stack's other topics in the same namespace."""

    def __init__(self, path: Path, storage: Storage, chosen: list[str]) -> None:
        self._path, self._storage = path, storage
        self.topics = self._sensor_topics(chosen)
        ours = [
            topic.removesuffix(SAMPLE_TOPICS[sensor])
            for sensor, topic in self.topics.items()
            if topic.endswith(f"/{SAMPLE_TOPICS[sensor]}")
        ]
        self._namespace = ours[0] if ours else "/"

    def has(self, topic: str) -> bool:
        return self._namespace + topic in self._storage.types

    def check_length(self) -> None:
        """For those who read it whole. The limits are those of a table."""
        for sensor, topic in self.topics.items():
            if self._storage.count(topic) > MAX_LINES[sensor]:
                raise InputError(f"{self._path}: has more than the limit of {MAX_LINES[sensor]:,} samples.")

    def messages(self, topic: str, kind: str = KEYED_TYPE) -> Iterator[tuple[float, Any]]:
        """When each message of one of the stack's topics was logged, and the message."""
        return ((at, message) for _, at, message in self._storage.messages({self._namespace + topic: kind}))

    def feed(self) -> Iterator[Arrival]:
        """What the sources sent, in the order logged, and then a clean end."""
        try:
            yield from self._arrivals()
        except InputError as error:
            raise InputError(f"{self._path}: {str(error).removeprefix(f'{self._path}: ')}") from error

    def _arrivals(self) -> Iterator[Arrival]:
        sensors = {topic: sensor for sensor, topic in self.topics.items()}
        wanted = {topic: _SAMPLE_TYPES[sensor] for topic, sensor in sensors.items()}
        wanted[notices := self._namespace + SOURCES_TOPIC] = KEYED_TYPE
        if "phone" in self.topics:
            wanted[self._namespace + BUTTONS_TOPIC] = "sensor_msgs/msg/Joy"
        at, newest = 0.0, dict.fromkeys(self.topics, 0.0)
        for topic, at, message in self._storage.messages(wanted):
            if topic in sensors:
                sample = sample_of(sensors[topic], message, at)
                newest[sample.sensor] = sample.t
                yield Arrival(at, sample)
            elif topic == notices:
                for notice in notices_of(message):
                    if notice.sensor in self.topics:
                        silence_s = notice.max_silence_s * notice.rate  # on the bag's own clock
                        yield Arrival(at, replace(notice, live=False, rate=1.0, max_silence_s=silence_s))
            else:
                yield Arrival(at, buttons_of(message, at))
        for sensor, t in newest.items():
            yield Arrival(at, Notice(sensor, t, "ended"))

    def _sensor_topics(self, chosen: list[str]) -> dict[Sensor, str]:
        found = {sensor: self._candidates(sensor) for sensor in _SAMPLE_TYPES}
        usable = [topic for topics in found.values() for topic in topics]
        if not usable:
            held = ", ".join(f"{topic} ({kind})" for topic, kind in self._storage.types.items()) or "nothing"
            raise InputError(f"{self._path}: has no Imu or skeleton messages. It holds {held}.")
        if unknown := [topic for topic in chosen if topic not in usable]:
            raise InputError(
                f"{self._path}: {unknown[0]} is not one of its sensor topics: {', '.join(usable)}."
            )
        result = {}
        for sensor, candidates in found.items():
            topics = [topic for topic in candidates if topic in chosen or not chosen]
            if len(topics) > 1:
                raise InputError(
                    f"{self._path}: has several {sensor} topics: {', '.join(topics)}. "
                    f"Name one, as in {self._path}:{topics[0]}"
                )
            if topics:
                result[sensor] = topics[0]
        return result

    def _candidates(self, sensor: Sensor) -> list[str]:
        def is_of_sensor(topic: str) -> bool:
            first = next(self._storage.messages({topic: _SAMPLE_TYPES[sensor]}), None)
            try:
                return first is not None and (sensor == "phone" or skeleton_of(first[2]) is not None)
            except InputError:  # a lidar's or a depth camera's cloud
                return False

        return sorted(filter(is_of_sensor, self._storage.types))


@contextmanager
def open_bag(path: Path) -> Iterator[Bag]:
    bag, chosen = _split(path)
    with open_storage(bag) as storage:
        yield Bag(bag, storage, chosen)


def read_bag_tracks(path: Path) -> dict[Sensor, Track]:
    """Each sensor's samples in the order logged, on the clock of their stamps."""
    samples: dict[Sensor, list[Sample]] = {}
    with open_bag(path) as bag:
        bag.check_length()
        for _, item in bag.feed():
            if isinstance(item, Sample):
                samples.setdefault(item.sensor, []).append(item)
    return {
        sensor: Track(np.array([sample.t for sample in group]), np.array([sample.values for sample in group]))
        for sensor, group in samples.items()
    }


def _split(path: Path) -> tuple[Path, list[str]]:
    if path.exists():
        return path, []
    bag, *topics = str(path).split(":/")
    return Path(bag), [f"/{topic}" for topic in topics]
