"""phyphox for iOS and Android: the phone is an HTTP server that is asked for what is new."""

from typing import Any, Final

import numpy as np

from gesture_perception.errors import InputError
from gesture_perception.phone.pairing import Kind, Pairing, Reading
from gesture_perception.phone.report import Report
from gesture_perception.recording import GRAVITY, Floats

START: Final = "/control?cmd=start"
BUFFERS: Final[dict[Kind, tuple[str, ...]]] = {
    "total": ("acc_time", "accX", "accY", "accZ"),
    "gyroscope": ("gyr_time", "gyrX", "gyrY", "gyrZ"),
}
GRAVITY_CHECK_S: Final = 0.5
_WRONG_EXPERIMENT: Final = 'Open the experiment "Acceleration with g" in phyphox.'


class Phyphox:
    """One unbroken measurement. Its clock stands still in a pause, so a pause ends it."""

    def __init__(self) -> None:
        self._pairing = Pairing()
        self._session: str | None = None
        self._newest: dict[Kind, float] = {}
        self._unchecked: list[Floats] | None = []

    def question(self) -> dict[str, str]:
        """The query for `/get`: the last value at first, and then all that came since."""
        query = {}
        for kind, (clock, *axes) in BUFFERS.items():
            since = self._newest.get(kind)
            query[clock] = "" if since is None else repr(since)
            query.update(dict.fromkeys(axes, "" if since is None else f"{since!r}|{clock}"))
        return query

    def read(self, answer: Any) -> Report | None:
        try:
            session, measuring = answer["status"]["session"], answer["status"]["measuring"]
            buffers = dict(answer["buffer"])
            readings = [reading for kind in BUFFERS for reading in self._readings(kind, buffers)]
        except (TypeError, ValueError, KeyError, OverflowError) as error:
            raise InputError("This is not an answer of phyphox.") from error
        if not buffers.keys() >= set(BUFFERS["total"]):
            raise InputError(_WRONG_EXPERIMENT)
        if not measuring:
            raise InputError("phyphox is paused. Press its play button.")
        if self._session not in (None, session):
            raise InputError("phyphox has begun another experiment.")
        self._session = session
        report = self._pairing.report(readings)
        return report if report and self._has_gravity(report.samples) else None

    def _readings(self, kind: Kind, buffers: Any) -> list[Reading]:
        if any(name not in buffers for name in BUFFERS[kind]):
            return []
        # The phone may be part of the way through adding a sample, and may send everything unasked.
        rows = zip(*(buffers[name]["buffer"] for name in BUFFERS[kind]), strict=False)
        since = self._newest.get(kind, -np.inf)
        readings = [
            Reading(float(row[0]), kind, row[1:]) for row in rows if None not in row and row[0] > since
        ]
        if readings:
            self._newest[kind] = readings[-1].t
        return readings

    def _has_gravity(self, samples: Floats) -> bool:
        """The experiment without g has the same buffers, so only the values tell the two apart."""
        if self._unchecked is None:
            return True
        self._unchecked.append(samples)
        seen = np.concatenate(self._unchecked)
        if seen[-1, 0] - seen[0, 0] < GRAVITY_CHECK_S:
            return False
        if np.linalg.norm(seen[:, 1:4].mean(axis=0)) < GRAVITY / 2:
            raise InputError(f"This acceleration has no gravity. {_WRONG_EXPERIMENT}")
        self._unchecked = None
        return True
