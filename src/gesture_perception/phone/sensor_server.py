"""SensorServer for Android: the phone is a WebSocket server that sends a message a reading."""

import json
from typing import Final

from gesture_perception.errors import InputError
from gesture_perception.phone.pairing import Kind, Pairing, Reading
from gesture_perception.phone.report import Report

ACCELEROMETER: Final = "android.sensor.accelerometer"
KINDS: Final[dict[str, Kind]] = {ACCELEROMETER: "total", "android.sensor.gyroscope": "gyroscope"}
BOTH_SENSORS: Final = "/sensors/connect?types=" + json.dumps(list(KINDS), separators=(",", ":"))
ACCELEROMETER_ALONE: Final = f"/sensor/connect?type={ACCELEROMETER}"
NO_SUCH_SENSOR: Final = 4001  # a close code
SLOWEST_HZ: Final = 9.0
_RATE_SAMPLES: Final = 10


class SensorServer:
    """One connection's messages."""

    def __init__(self) -> None:
        self._pairing = Pairing()
        self._first_times: list[float] = []

    def read(self, text: str) -> Report | None:
        try:
            message = json.loads(text)
            x, y, z = map(float, message["values"])
            kind = KINDS[message.get("type", ACCELEROMETER)]
            report = self._pairing.report([Reading(message["timestamp"] * 1e-9, kind, (x, y, z))])
        except (TypeError, ValueError, KeyError, OverflowError, RecursionError) as error:
            raise InputError("This is not a message of SensorServer.") from error
        if report and len(self._first_times) < _RATE_SAMPLES:
            self._first_times.append(report.sent)
            if report.sent - self._first_times[0] > _RATE_SAMPLES / SLOWEST_HZ:
                raise InputError("SensorServer sends too slowly. Set its sampling rate to 20000 µs.")
        return report
