"""Motion as plain arrays: what every source produces and every recognizer reads."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final, Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Sensor = Literal["skeleton", "phone"]
SENSORS: Final[tuple[Sensor, ...]] = ("skeleton", "phone")
PHONE_COLUMNS: Final = ("ax", "ay", "az", "gx", "gy", "gz")
GRAVITY: Final = 9.80665


@dataclass(frozen=True, eq=False)
class Track:
    """One sensor's samples, with NaN for what was not measured.

    Skeleton values are (samples, 20, 3) in Kinect camera space: x to the right of a person who faces
    the camera, y up, z away. Phone values are (samples, 6): m/s² with gravity, then rad/s.
    """

    t: Floats  # seconds, increasing
    values: Floats

    def __len__(self) -> int:
        return len(self.t)

    @property
    def seconds(self) -> float:
        return float(self.t[-1] - self.t[0])

    def at(self, times: Floats) -> Floats:
        """By straight lines, also across what was not measured. A channel never measured is zero."""
        channels = self.values.reshape(len(self), -1).T
        values = np.zeros((len(times), len(channels)))
        for index, (channel, seen) in enumerate(zip(channels, np.isfinite(channels), strict=True)):
            if seen.any():
                values[:, index] = np.interp(times, self.t[seen], channel[seen])
        return values.reshape(len(times), *self.values.shape[1:])

    def between(self, start: float, end: float) -> Track:
        rows = slice(np.searchsorted(self.t, start), np.searchsorted(self.t, end, side="right"))
        return Track(self.t[rows], self.values[rows])


@dataclass(frozen=True, eq=False)
class Recording:
    """A track for each sensor that is present, on one clock. No track is empty."""

    tracks: Mapping[Sensor, Track]
    name: str = ""  # for messages: usually the file's path

    @property
    def sensors(self) -> tuple[Sensor, ...]:
        return tuple(sensor for sensor in SENSORS if sensor in self.tracks)

    @property
    def start(self) -> float:
        return min(float(track.t[0]) for track in self.tracks.values())

    @property
    def end(self) -> float:
        return max(float(track.t[-1]) for track in self.tracks.values())

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def fingerprint(self) -> bytes:
        """The same for copies of one motion, on any clock."""
        return hashlib.sha256(b"".join(self.tracks[s].values.tobytes() for s in self.sensors)).digest()

    def between(self, start: float, end: float) -> Recording:
        parts = {sensor: track.between(start, end) for sensor, track in self.tracks.items()}
        return Recording({sensor: part for sensor, part in parts.items() if len(part)}, self.name)

    def shifted(self, seconds: float) -> Recording:
        tracks = {sensor: Track(track.t + seconds, track.values) for sensor, track in self.tracks.items()}
        return Recording(tracks, self.name)


@dataclass(frozen=True, eq=False)
class Lessons:
    """What a gesture folder holds: the takes of each gesture, and motion that is no gesture."""

    takes: Mapping[str, list[Recording]]
    idle: list[Recording] = field(default_factory=list)

    def without_copies(self) -> Lessons:
        takes = {name: list({r.fingerprint: r for r in own}.values()) for name, own in self.takes.items()}
        return Lessons(takes, self.idle)
