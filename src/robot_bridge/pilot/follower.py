"""Carries out one bounded drive, turn or arc."""

import math
from typing import Final

from robot_bridge.actions.model import Limits, Move
from robot_bridge.motion import STILL, Speed, clamp
from robot_bridge.pilot.tracker import Tracker
from robot_bridge.timing import REFRESH_S

_CREEP: Final = Speed(0.035, 0.26)  # a Create's wheels do not turn at less than 28.5 mm/s
_CLOSE_ENOUGH: Final = Speed(0.008, math.radians(1.5))
_BRAKING_SHARE: Final = 0.5  # of the allowed acceleration, which leaves room for odometry that lags
_HEADING_GAIN: Final = 2.5
_MAX_STEERING: Final = 0.3
_SETTLING_S: Final = 0.5  # by then an NXT has reported both wheels at rest
_CORRECTIONS: Final = 2
_STALL_WINDOW_S: Final = 1.0
_LEAST_PROGRESS: Final = 0.2


class Stalled(Exception):
    """The robot does not get on as it is told to."""


class Follower:
    """Slows towards the goal, waits for odometry at rest, and creeps over what is left."""

    def __init__(self, move: Move, tracker: Tracker, heading: float, now: float) -> None:
        """`heading` is the one that the robot is meant to have now."""
        self._move, self._tracker = move, tracker
        self._on_the_spot = not move.distance
        self.final_heading = heading + move.angle
        self._goal = self.final_heading if self._on_the_spot else tracker.travelled + move.distance
        self._corrections_left = _CORRECTIONS
        self._settled_at: float | None = None
        self._asked_at = now
        close = self._along(_CLOSE_ENOUGH)
        self._tolerance = max(close / 2, min(close, 0.03 * abs(self._remaining())))
        # Even odometry that is wrong cannot stretch the motion beyond this.
        self._allowance = 2.5 * abs(self._remaining()) + 10 * close
        self._set_off(now)

    def wish(self, current: Speed, cruising: Speed, limits: Limits, now: float) -> Speed | None:
        """The speed to aim for, or None once the move is done."""
        self._watch_progress(current, now)
        if self._settled_at is not None:
            if now < self._settled_at:
                return STILL
            off = abs(self._remaining())
            if not self._corrections_left and off > 4 * self._along(_CLOSE_ENOUGH):
                raise Stalled
            if off <= self._tolerance or not self._corrections_left:
                return None
            self._corrections_left -= 1
            self._set_off(now)
        ahead = self._remaining() * self._direction
        if ahead > abs(self._along(current)) * REFRESH_S / 2:
            return self._towards(ahead, current, cruising, limits)
        if not self._tracker.is_measured(now):
            return None
        self._settled_at = now + _SETTLING_S
        return STILL

    def _set_off(self, now: float) -> None:
        self._direction = math.copysign(1.0, self._remaining())
        self._settled_at = None
        self._open_window(now)

    def _towards(self, ahead: float, current: Speed, cruising: Speed, limits: Limits) -> Speed:
        rate = Speed(limits.acceleration, limits.turn_acceleration)
        braking = math.sqrt(2 * _BRAKING_SHARE * self._along(rate) * ahead)
        # The last term leaves a slow stretch at the end, in which lagging wheels catch up.
        pace = max(self._along(_CREEP), min(braking, 3 * ahead))
        pace = self._direction * min(pace, self._along(cruising))
        if self._on_the_spot:
            return Speed(0.0, pace)
        curvature = self._move.angle / self._move.distance
        forward, turn = Speed(pace, pace * curvature).within(*cruising)
        error = self.final_heading - curvature * self._remaining() - self._tracker.pose.heading
        return Speed(forward, turn + (clamp(_HEADING_GAIN * error, _MAX_STEERING) if current.forward else 0))

    def _watch_progress(self, current: Speed, now: float) -> None:
        told = self._along(current) * (now - self._asked_at)
        self._asked_at = now
        self._allowance -= abs(told)
        self._told += told * self._direction
        if self._allowance < 0:
            raise Stalled
        if now - self._window_opened_at >= _STALL_WINDOW_S:
            progress = (self._remaining_then - self._remaining()) * self._direction
            if self._told > 5 * self._along(_CLOSE_ENOUGH) and progress < _LEAST_PROGRESS * self._told:
                raise Stalled
            self._open_window(now)

    def _open_window(self, now: float) -> None:
        self._window_opened_at, self._remaining_then, self._told = now, self._remaining(), 0.0

    def _remaining(self) -> float:
        return self._goal - self._along(Speed(self._tracker.travelled, self._tracker.pose.heading))

    def _along(self, pair: Speed) -> float:
        """The part that measures this move's progress."""
        return pair.turn if self._on_the_spot else pair.forward
