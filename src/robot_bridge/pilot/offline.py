"""The pilot without a robot or a clock, for replaying gestures."""

from typing import Final, NamedTuple

from robot_bridge.actions.model import Actions
from robot_bridge.motion import Pose
from robot_bridge.pilot.core import Pilot
from robot_bridge.pilot.operators import Sensing
from robot_bridge.timing import REFRESH_S

_SENSOR: Final = "recording"
_WAKING_S: Final = 0.5  # after a gap, the pilot trusts the recognizer again
_LONGEST_MOTION_S: Final = 3600.0  # a longer gap is a clock that was set


class Obeyed(NamedTuple):
    """What a live pilot publishes on `pilot/motions`, and the pose from which it set out."""

    t: float
    gesture: str
    action: str
    pose: Pose


class OfflinePilot:
    """An ideal robot, and an operator who stays in view. Give it gestures and tasks in time order."""

    def __init__(self, actions: Actions, *, armed: bool = True) -> None:
        self._pilot = Pilot(actions, bridged=False, self_driving=True, simulated=True, armed=armed)
        self._now: float | None = None

    def gesture(self, name: str, t: float) -> Obeyed | None:
        now = self._run_until(t)
        action = self._pilot.on_gesture(name, [_SENSOR], now)
        return Obeyed(t, name, action.text, self._pilot.tracker.pose) if action else None

    def task(self, name: str, t: float) -> None:
        self._run_until(t)
        self._pilot.on_task(name)

    def set_armed(self, armed: bool, t: float) -> None:
        (self._pilot.arm if armed else self._pilot.disarm)(self._run_until(t))

    def stop(self, t: float) -> None:
        self._pilot.stop(self._run_until(t))

    def finish(self, t: float | None = None) -> Pose:
        """The recording ends cleanly, so a bounded motion finishes. Return where the robot ends up."""
        if t is not None:
            self._run_until(t)
        while self._now is not None and self._pilot.moving:
            self._step(self._now + REFRESH_S, "ended")
        return self._pilot.tracker.pose

    def _run_until(self, t: float) -> float:
        now = t - _WAKING_S if self._now is None else self._now
        give_up_at = now + _LONGEST_MOTION_S
        while self._pilot.moving and now < min(t, give_up_at):
            now = self._step(min(t, now + REFRESH_S), "seen")
        if now < t - _WAKING_S:
            now = self._step(t - _WAKING_S, "seen")
        return self._step(max(now, t), "seen")

    def _step(self, now: float, state: str) -> float:
        self._now = now
        self._pilot.on_sensing({_SENSOR: Sensing(state)}, now)
        self._pilot.tick(now)
        self._pilot.take_tunes()
        return now
