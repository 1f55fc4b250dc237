"""Sensor Logger for iOS and Android: the phone posts batches of readings."""

from typing import Any, Final

from gesture_perception.errors import InputError
from gesture_perception.phone.pairing import Kind, Pairing, Reading
from gesture_perception.phone.report import Report

KINDS: Final[dict[str, Kind]] = {
    "accelerometer": "linear",
    "gravity": "gravity",
    "totalacceleration": "total",
    "gyroscope": "gyroscope",
}


class SensorLogger:
    """One recording's batches. `negated` is for an iPhone whose "Standardise Units & Frames" is off."""

    def __init__(self, *, negated: bool) -> None:
        self._negated = negated
        self._pairing = Pairing()
        self._sign_fits = False
        self._next_id: int | None = None
        self._early: list[Reading] = []
        self._early_id = 0

    def read(self, batch: Any) -> Report | None:
        try:
            number = int(batch["messageId"])
            readings = [self._reading(entry) for entry in batch["payload"] if entry["name"] in KINDS]
        except (TypeError, ValueError, KeyError, OverflowError) as error:
            raise InputError("This is not a message of Sensor Logger.") from error
        self._check_sign(readings)
        # A batch that overtook another waits for one more arrival.
        if self._next_id is not None and number > self._next_id and not self._early:
            self._early, self._early_id = readings, number
            return None
        if self._next_id is not None and number < self._next_id:
            return None
        readings, self._early = readings + self._early, []
        self._next_id = max(number, self._early_id) + 1
        return self._pairing.report(readings)

    def _reading(self, entry: Any) -> Reading:
        kind = KINDS[entry["name"]]
        sign = -1.0 if self._negated and kind != "gyroscope" else 1.0
        return Reading(entry["time"] * 1e-9, kind, [sign * float(entry["values"][axis]) for axis in "xyz"])

    def _check_sign(self, readings: list[Reading]) -> None:
        """Messages do not say which sign they use, but whoever has just tapped Record sees the screen."""
        if self._sign_fits or not readings:
            return
        upward = [
            reading.xyz[1] + reading.xyz[2] for reading in readings if reading.kind in ("gravity", "total")
        ]
        if not upward:
            raise InputError(
                "Sensor Logger sends no gravity. Switch on Accelerometer and Gravity in the app."
            )
        if sum(upward) < 0:
            other = "sensor-logger" if self._negated else "sensor-logger-ios"
            raise InputError(f"The phone seems to be upside down. If its screen is up, the app is {other}.")
        self._sign_fits = True
