"""What a stream reports."""

from typing import NamedTuple

from gesture_perception.recording import Sensor


class Event(NamedTuple):
    """One gesture, reported once. Times are seconds on the samples' clock."""

    gesture: str
    start: float
    end: float
    fired: float  # the time of the newest sample seen
    confidence: float  # 0 to 1
    sensors: tuple[Sensor, ...]


class Progress(NamedTuple):
    """The gesture that seems to be under way."""

    gesture: str
    share: float  # how far along, 0 to 1
    confidence: float
