"""Any bag or recording, as the items that its sources sent."""

from collections.abc import Iterator
from pathlib import Path

from gesture_perception.feed import Arrival, feed_of
from gesture_perception.files.bags import is_bag, open_bag
from gesture_perception.files.clock import RESTART_GAP_S
from gesture_perception.files.recordings import read_recording, read_stretches
from gesture_perception.recording import Sensor


def read_feed(path: Path) -> Iterator[Arrival]:
    """A bag is read as it is played, in constant memory."""
    if is_bag(path):
        with open_bag(path) as bag:
            yield from bag.feed()
    else:
        stretches = read_stretches(path)
        begins = stretches[0].start
        for stretch in stretches:  # each keeps its times, and arrives after the last
            later_s = begins - stretch.start
            yield from (Arrival(at + later_s, item) for at, item in feed_of(stretch))
            begins += stretch.seconds + RESTART_GAP_S


def sensors_in(path: Path) -> tuple[Sensor, ...]:
    if is_bag(path):
        with open_bag(path) as bag:
            return tuple(bag.topics)
    return read_recording(path).sensors
