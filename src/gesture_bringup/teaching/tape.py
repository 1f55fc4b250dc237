"""Collects live samples into a take."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Final

import numpy as np

from gesture_perception.errors import InputError
from gesture_perception.feed import Sample
from gesture_perception.recording import Floats, Recording, Sensor, Track
from gesture_perception.sender_clock import SAME_CLOCK_S

SENSOR_WORDS: Final[dict[Sensor, str]] = {"skeleton": "camera", "phone": "phone"}


def track_of(t: Floats, values: Floats) -> Track:
    """In time order, each instant once."""
    times, rows = np.unique(t, return_index=True)
    return Track(times, values[rows])


class Tape:
    def __init__(self) -> None:
        self._heard: list[tuple[Sample, float]] | None = None

    @contextmanager
    def rolling(self) -> Iterator[None]:
        if self._heard is not None:
            raise InputError("Another take is being recorded.")
        self._heard = []
        try:
            yield
        finally:
            self._heard = None

    def hear(self, sample: Sample, arrived_s: float) -> None:
        if (heard := self._heard) is not None and not np.isnan(sample.values).all():
            heard.append((sample, arrived_s))

    def recording(self, sensors: Iterable[Sensor]) -> Recording:
        """What has been heard so far, on the first sensor's clock."""
        tracks: dict[Sensor, Track] = {}
        delays: list[float] = []
        for sensor in sensors:
            heard = [(sample, arrived) for sample, arrived in self._heard or [] if sample.sensor == sensor]
            if not heard:
                raise InputError(f"The {SENSOR_WORDS[sensor]} sent no motion, so nothing was saved.")
            delays.append(min(arrived - sample.t for sample, arrived in heard))
            apart_s = delays[-1] - delays[0]  # more than a moment means that two machines' clocks disagree
            t = np.array([sample.t for sample, _ in heard]) + (
                apart_s if abs(apart_s) > SAME_CLOCK_S else 0.0
            )
            tracks[sensor] = track_of(t, np.array([sample.values for sample, _ in heard]))
        return Recording(tracks)
