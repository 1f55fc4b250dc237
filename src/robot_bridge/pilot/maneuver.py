"""An action under way, step by step."""

import math
from collections.abc import Callable, Collection
from typing import Final

from robot_bridge.actions.model import Action, Cruise, Lamp, Limits, Move, Tool, Wait
from robot_bridge.motion import STILL, Speed
from robot_bridge.orders import Cycle, Tune
from robot_bridge.pilot.follower import Follower
from robot_bridge.pilot.tracker import Tracker

_CARRIED_ERROR: Final = math.radians(2.5)
_CARRIED_SHARE: Final = 0.03


class Maneuver:
    def __init__(
        self,
        action: Action,
        sensors: Collection[str],
        tracker: Tracker,
        perform: Callable[[Tool | Lamp | Tune], None],
        meant_heading: float | None,
        now: float,
    ) -> None:
        """`meant_heading` is where the last move aimed, so that small errors do not add up."""
        self.action, self.sensors, self.meant_heading = action, sensors, meant_heading
        self.began_measured = tracker.is_measured(now)
        self.step_began_at = now
        self._tracker, self._perform = tracker, perform
        self._steps = list(action.steps)
        self._follower: Follower | None = None

    @property
    def is_bounded(self) -> bool:
        return not (self._steps and isinstance(self._steps[0], Cruise))

    def wish(self, current: Speed, cruising: Speed, limits: Limits, now: float) -> Speed | Cycle | None:
        """What the robot should do now, or None after the last step."""
        while self._steps:
            step = self._steps[0]
            if isinstance(step, Cycle):
                return step
            if isinstance(step, Cruise):
                return Speed(step.direction.forward * cruising.forward, step.direction.turn * cruising.turn)
            if isinstance(step, Wait):
                if now < self.step_began_at + step.seconds:
                    return STILL
            elif isinstance(step, Move):
                self._follower = self._follower or Follower(step, self._tracker, self._heading(step), now)
                if (speed := self._follower.wish(current, cruising, limits, now)) is not None:
                    return speed
                meant = self.meant_heading = self._follower.final_heading
                self._follower = None
                if step.distance and self._heading(step) != meant:  # it veered, so it turns back
                    self._steps[0], self._follower = Move(), Follower(Move(), self._tracker, meant, now)
                    continue
            else:
                self._perform(step)
            del self._steps[0]
            self.step_began_at = now
        return None

    def _heading(self, move: Move) -> float:
        """The meant heading, unless making up for the error would visibly change this move."""
        actual, meant = self._tracker.pose.heading, self.meant_heading
        most = min(_CARRIED_ERROR, _CARRIED_SHARE * abs(move.angle)) if not move.distance else _CARRIED_ERROR
        return meant if meant is not None and abs(meant - actual) < most else actual
