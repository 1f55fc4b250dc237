"""Whether the people who gesture are still there, as the recognizer's heartbeat tells it."""

import math
from collections.abc import Collection, Mapping
from typing import Final, NamedTuple

from robot_bridge.hazards import Hazard
from robot_bridge.timing import FRESH_S

# Deciding on a gesture can hold up the recognizer's heartbeat, so an event gets longer than a heartbeat.
MAX_EVENT_AGE_S: Final = 0.5
_FROZEN_AFTER_S: Final = 1.0
_AWAY_AFTER_S: Final = 4.0
_FINISHED: Final = ("ended", "released")


class Sensing(NamedTuple):
    state: str  # seen, lost, silent, ended or released
    live: bool = False
    operator: str = ""


class Operators:
    def __init__(self) -> None:
        self.valid_until = -math.inf
        self.sensors_of: Mapping[str, Collection[str]] = {}  # each gesture
        self._heard_at = self._thawed_at = -math.inf
        self._sensors: Mapping[str, Sensing] = {}
        self._last_seen: dict[str, str] = {}
        self._present_at = math.inf  # nobody has come yet

    def hear(self, sensors: Mapping[str, Sensing], age: float, now: float) -> Hazard | None:
        """Take in a heartbeat. Return a reason to disarm, once: the next person must arm for themselves."""
        if self.is_gone(now) and self._sensors:
            self._thawed_at = now
        if age < FRESH_S:
            self._heard_at, self.valid_until = now, now + FRESH_S
        self._sensors = sensors
        seen = {name: s.operator for name, s in sensors.items() if s.live and s.state == "seen"}
        replaced = any(self._last_seen.get(name, operator) != operator for name, operator in seen.items())
        self._last_seen |= seen
        states = {sensing.state for sensing in sensors.values()}
        if seen or "released" in states:
            self._present_at = now
        elif "lost" in states and now - self._present_at > _AWAY_AFTER_S:
            self._present_at = math.inf
            return Hazard.OPERATOR_AWAY
        return Hazard.NEW_OPERATOR if replaced else None

    def is_gone(self, now: float) -> bool:
        return now - self._heard_at > _FROZEN_AFTER_S

    def is_steady(self, now: float) -> bool:
        """An event that a recognizer sends as it thaws was decided before it froze."""
        return not self.is_gone(now) and now - self._thawed_at >= FRESH_S

    def accept_event(self, age: float, now: float) -> bool:
        if age > MAX_EVENT_AGE_S or not self.is_steady(now):
            return False
        self.valid_until = now + FRESH_S
        return True

    def could_make(self, gesture: str) -> bool:
        return any(sensor in self._sensors for sensor in self.sensors_of.get(gesture, ()))

    def are_live(self, names: Collection[str]) -> bool:
        return bool(names) and all(name in self._sensors and self._sensors[name].live for name in names)

    def hazard(self, names: Collection[str], now: float, *, bounded: bool) -> Hazard | None:
        """What ends a motion that was asked for through these sensors."""
        if now >= self.valid_until:
            return Hazard.RECOGNIZER_SILENT
        states = {self._sensors.get(name, Sensing("silent")).state for name in names or self._sensors}
        if "lost" in states:
            return Hazard.OPERATOR_LOST
        if not states or not states <= {"seen", *_FINISHED}:
            return Hazard.SENSOR_SILENT
        return None if bounded or "seen" in states else Hazard.INPUT_ENDED
