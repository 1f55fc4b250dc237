"""What a source sends, item by item: the same whether it comes from a topic, a bag or a file."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final, Literal, NamedTuple

import numpy as np

from gesture_perception.recording import Floats, Recording, Sensor, Track

SourceState = Literal["streaming", "ended", "gone"]
Cut = Literal["spotter", "button"]
USUAL_SILENCE_S: Final = 0.2


@dataclass(frozen=True, eq=False)
class Sample:
    sensor: Sensor
    t: float
    values: Floats


@dataclass(frozen=True)
class Buttons:
    t: float
    hold: bool
    stop: bool


@dataclass(frozen=True)
class Notice:
    """How a source's samples are to be treated. The defaults hold for a source that says nothing."""

    sensor: Sensor
    t: float = 0.0  # of the newest sample sent
    state: SourceState = "streaming"
    cut: Cut = "spotter"
    operator: int = 0
    node: str = ""
    live: bool = False
    max_silence_s: float = USUAL_SILENCE_S
    rate: float = 1.0  # of playback
    file: str = ""  # that is played
    shift_s: float = 0.0  # what was added to that file's times


Item = Sample | Buttons | Notice


class Arrival(NamedTuple):
    at: float
    item: Item


def feed_of(recording: Recording) -> Iterator[Arrival]:
    """A recording as its source would have sent it, with a clean end."""
    for sensor, track in recording.tracks.items():
        period_s = float(np.median(np.diff(track.t))) if len(track) > 1 else 0.0
        silence_s = min(max(USUAL_SILENCE_S, 3 * period_s), 1.0)
        yield Arrival(recording.start, Notice(sensor, recording.start, max_silence_s=silence_s))
    tracks = (_samples(sensor, track) for sensor, track in recording.tracks.items())
    yield from heapq.merge(*tracks, key=lambda arrival: arrival.at)
    for sensor, track in recording.tracks.items():
        yield Arrival(recording.end, Notice(sensor, float(track.t[-1]), "ended"))


def _samples(sensor: Sensor, track: Track) -> Iterator[Arrival]:
    for t, values in zip(track.t.tolist(), track.values, strict=True):
        yield Arrival(t, Sample(sensor, t, values))
