"""Any bag or recording, as the items that its sources sent."""

from collections.abc import Iterator
from pathlib import Path

from gesture_perception.feed import Arrival, feed_of
from gesture_perception.files.bags import is_bag, open_bag
from gesture_perception.files.recordings import read_recording
from gesture_perception.recording import Sensor


def read_feed(path: Path) -> Iterator[Arrival]:
    """A bag is read as it is played, in constant memory."""
    if is_bag(path):
        with open_bag(path) as bag:
            yield from bag.feed()
    else:
        yield from feed_of(read_recording(path))


def sensors_in(path: Path) -> tuple[Sensor, ...]:
    if is_bag(path):
        with open_bag(path) as bag:
            return tuple(bag.topics)
    return read_recording(path).sensors
