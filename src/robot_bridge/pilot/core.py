"""The pilot: every motion starts here, and every hazard ends it here."""

import math
from collections.abc import Collection, Mapping
from typing import Final, NamedTuple

from robot_bridge.actions.model import Action, Actions, Lamp, Profile, Tool
from robot_bridge.document import folded
from robot_bridge.hazards import Hazard, Limit, first, objection, strictest
from robot_bridge.motion import STILL, Pose, Speed
from robot_bridge.orders import Condition, Cycle, Outputs, Tune
from robot_bridge.pilot import signals
from robot_bridge.pilot.follower import Stalled
from robot_bridge.pilot.maneuver import Maneuver
from robot_bridge.pilot.operators import Operators, Sensing
from robot_bridge.pilot.teleop import TELEOP_VALID_S, Teleop
from robot_bridge.pilot.tracker import Tracker
from robot_bridge.timing import FRESH_S, REFRESH_S

IDLE_TICK_S: Final = 0.1
DISARMED: Final = "Disarmed."
STOPPED: Final = "Stopped."
PLAYED: Final = "A recording cannot arm a real robot. Use --armed, a button or the arm service."

_BRIDGE_VALID_S: Final = 1.5
_STOP_HOLDS_S: Final = 0.4  # what a gesture may take from its sensor to the recognizer's decision
_PACE_STEP: Final = 1.4
_MAX_PACE_STEPS: Final = 3


class Status(NamedTuple):
    armed: bool
    ready: bool
    moving: bool
    action: str
    profile: str
    reason: str
    done: int  # gestures handled
    hearing: bool  # the recognizer


class Pilot:
    """Call `tick` by `next_tick_at`. After any call, `order` is what the robot is to do."""

    def __init__(
        self,
        actions: Actions,
        *,
        bridged: bool = True,
        self_driving: bool = False,
        simulated: bool = False,
        armed: bool = False,
    ) -> None:
        """`bridged`: a bridge reports the robot's condition. `armed`: arm as soon as it is ready."""
        self.actions = actions
        self.order: Speed | Cycle = STILL
        self.armed = False
        self.tracker = Tracker()
        self._bridged, self._self_driving, self._simulated = bridged, self_driving, simulated
        self._arm_when_ready = armed
        self._operators, self._teleop, self._signals = Operators(), Teleop(), signals.Signals()
        self._maneuver: Maneuver | None = None
        self._teleoperated = False
        self._meant_heading: float | None = None
        self._condition, self._condition_at = Condition(), -math.inf
        self._raised: set[Hazard] = set()
        self._task, self._reason = "", ""
        self._pace_steps = self._done = 0
        self._now = self._steered_at = self._stopped_at = self._woke_at = -math.inf

    def on_gesture(
        self,
        gesture: str,
        sensors: Collection[str],
        now: float,
        *,
        age: float = 0.0,
        lag: float = 0.0,
        replayed: bool = False,
    ) -> Action | None:
        """Return the gesture's action if it is obeyed. It was sent `age` ago, and ended `lag` before that."""
        self._advance(now)
        self._done += 1
        on_time = self._operators.accept_event(age, now)
        action = self.actions.gestures.get(gesture)
        if action is None or action.control == "nothing":
            return None
        if action.control == "stop":
            self._stop(STOPPED if self.armed else self._reason)
        elif action.control == "disarm":
            self.disarm(now)
        elif now - age - lag < self._stopped_at + _STOP_HOLDS_S:
            return None
        elif refusal := (
            self._obey(action, sensors, replayed=replayed) if on_time else Hazard.GESTURE_LATE.advice
        ):
            self._reason = refusal
            if self.armed:
                self._signals.acknowledge(signals.REFUSED, self.actions, now)
            return None
        if self.armed:
            self._signals.acknowledge(signals.OBEYED, self.actions, now)
        return action

    def on_sensing(self, sensors: Mapping[str, Sensing], now: float, *, age: float = 0.0) -> None:
        self._advance(now)
        if (hazard := self._operators.hear(sensors, age, now)) and self.armed:
            self.disarm(now, hazard.advice)
        self._supervise()

    def on_vocabulary(self, sensors_of: Mapping[str, Collection[str]]) -> None:
        self._operators.sensors_of = sensors_of

    def on_task(self, task: str) -> None:
        self._task = task if folded(task) in self.actions.profiles else ""

    def on_teleop(self, speed: Speed, now: float, *, age: float = 0.0) -> None:
        self._advance(now)
        if not speed.is_finite:
            self._halt(Hazard.NOT_A_SPEED.advice)
        elif self._teleop.hear(speed, now):
            if speed == STILL:
                self._halt(STOPPED if self.moving else self._reason)
            elif age > TELEOP_VALID_S or now - self._woke_at < FRESH_S:
                self._teleop.valid_until = now  # it may have waited in a queue
            elif self.armed and not self._teleoperated:
                self._set_off(None)

    def on_odometry(self, pose: Pose, now: float) -> None:
        self._advance(now)
        self.tracker.measure(pose, now)

    def on_condition(self, condition: Condition, now: float) -> None:
        self._advance(now)
        self._supervise()  # for the silence that this ends
        tripped = condition.tripped_at != self._condition.tripped_at
        self._condition, self._condition_at = condition, now
        if tripped and self.armed:
            self.disarm(now, condition.trip.advice)
        if condition.refusal and self.moving:
            self._halt(condition.refusal.advice)
        self._supervise()

    def set_hazard(self, hazard: Hazard, active: bool, now: float) -> None:
        """For the hazards that only the caller can see."""
        self._advance(now)
        self._raised = self._raised | {hazard} if active else self._raised - {hazard}
        self._arm_when_ready &= not (active and hazard.limit is Limit.DISARM)
        self._supervise()

    def arm(self, now: float) -> str:
        """Return why the robot cannot be armed, or nothing."""
        self._advance(now)
        if hazard := strictest(self._hazards(), Limit.DISARM, Limit.STOP):
            return hazard.advice
        if not self._maneuver:
            self._teleop.resume()
        if not self.armed:
            self.armed, self._arm_when_ready, self._reason = True, False, ""
            self._signals.acknowledge(signals.ARMED, self.actions, now)
        return ""

    def disarm(self, now: float, reason: str = DISARMED) -> None:
        self._advance(now)
        if self.armed:
            self._signals.acknowledge(signals.DISARMED, self.actions, now)
        self.armed, self._arm_when_ready, self._pace_steps = False, False, 0
        self._stop(reason)

    def stop(self, now: float) -> None:
        self._advance(now)
        self._stopped_at = now
        self._stop(STOPPED if self.armed else self._reason)

    def tick(self, now: float) -> None:
        self._advance(now)
        if self._operators.is_gone(now):
            self._task = ""
        self._supervise()
        self._steer()

    @property
    def next_tick_at(self) -> float:
        if not self.moving:
            return self._now + IDLE_TICK_S
        source = self._teleop if self._teleoperated else self._operators
        return min(self._steered_at + REFRESH_S, source.valid_until)

    @property
    def moving(self) -> bool:
        return self._teleoperated or self._maneuver is not None

    @property
    def outputs(self) -> Outputs:
        return self._signals.outputs(self.actions, self._profile(), self._now, armed=self.armed)

    def take_tunes(self) -> list[Tune]:
        tunes, self._signals.tunes = self._signals.tunes, []
        return tunes

    @property
    def status(self) -> Status:
        hazards = self._hazards()
        blocker = strictest(hazards, Limit.DISARM, Limit.STOP)
        hazard = blocker or (first(hazards) if self.armed else None)
        reason = hazard.advice if hazard else self._reason or ("" if self.armed else DISARMED)
        action = self._maneuver.action.text if self._maneuver else "teleoperation" * self._teleoperated
        reason = "" if self.moving else self._how_to_arm() if reason == DISARMED else reason
        hearing = self._operators.is_steady(self._now)
        return Status(self.armed, not blocker, self.moving, action, self._task, reason, self._done, hearing)

    def _how_to_arm(self) -> str:
        arming = (name for name, does in self.actions.gestures.items() if does.control == "arm")
        gestures = " or ".join(name for name in arming if self._operators.could_make(name))
        return f"{DISARMED} To drive, press Arm{gestures and ', or make the gesture '}{gestures}."

    def _obey(self, action: Action, sensors: Collection[str], *, replayed: bool) -> str:
        """Return why the action is refused, or nothing."""
        if action.control == "arm":
            may_arm = self._simulated or (self._operators.are_live(sensors) and not replayed)
            return "" if self.armed else self.arm(self._now) if may_arm else PLAYED
        if not self.armed:
            return self._reason or DISARMED
        if hazard := self._operators.hazard(sensors, self._now, bounded=True):
            return hazard.advice
        if action.control:
            steps = self._pace_steps + (1 if action.control == "faster" else -1)
            self._pace_steps = max(-_MAX_PACE_STEPS, min(_MAX_PACE_STEPS, steps))
            return ""
        if isinstance(action.steps[-1], Cycle) and not self._self_driving:
            return f"This robot cannot {action.steps[-1].name}."
        maneuver = Maneuver(action, sensors, self.tracker, self._perform, self._meant_heading, self._now)
        if not action.takes_time:  # so it leaves the motion under way alone
            maneuver.wish(STILL, STILL, self.actions.limits, self._now)
            return ""
        self._teleop.interrupt()
        self._set_off(maneuver)
        return self._reason

    def _set_off(self, maneuver: Maneuver | None) -> None:
        """Without a maneuver, follow teleoperation."""
        if self.order == STILL:
            self._steered_at = self._now - REFRESH_S
        self._maneuver, self._teleoperated = maneuver, maneuver is None
        self._meant_heading, self._reason = None, ""
        self._supervise()
        self._steer()
        if self.moving:
            self._signals.resume_tool()

    def _advance(self, now: float) -> None:
        if now - self._now > FRESH_S:
            self._woke_at = now
        if isinstance(self.order, Speed) and self.order != STILL:
            self.tracker.advance(self.order, min(now - self._now, FRESH_S))
        self._now = now
        if self.moving and now - self._steered_at > FRESH_S:  # the keeper has halted already
            self._halt(Hazard.COMMAND_LATE.advice)

    def _hazards(self) -> set[Hazard]:
        hazards = set(self._raised)
        if self._bridged:
            hazards |= self._condition.hazards
            if self._now - self._condition_at > _BRIDGE_VALID_S:
                hazards.add(Hazard.BRIDGE_SILENT)
        return hazards

    def _supervise(self) -> None:
        hazards = self._hazards()
        if self.armed and (hazard := strictest(hazards, Limit.DISARM)):
            self.disarm(self._now, hazard.advice)
        elif self.moving and (hazard := strictest(hazards, Limit.STOP) or self._source_hazard()):
            self._halt(hazard.advice)
        elif self._arm_when_ready:
            self.arm(self._now)

    def _source_hazard(self) -> Hazard | None:
        maneuver, now = self._maneuver, self._now
        if maneuver is None:
            return Hazard.TELEOP_SILENT if now >= self._teleop.valid_until else None
        if maneuver.began_measured and not self.tracker.is_measured(now):
            return Hazard.ODOMETRY_SILENT
        if isinstance(self.order, Cycle) and now - maneuver.step_began_at > self.actions.self_driving_seconds:
            return Hazard.TIME_IS_UP
        return self._operators.hazard(maneuver.sensors, now, bounded=maneuver.is_bounded)

    def _steer(self) -> None:
        if not self.moving:
            return
        maneuver, limits = self._maneuver, self._profile().limits
        current = self.order if isinstance(self.order, Speed) else STILL
        cruising = limits.cruising(_PACE_STEP**self._pace_steps)
        try:
            wish = maneuver.wish(current, cruising, limits, self._now) if maneuver else self._teleop.speed
        except Stalled:
            self._halt(Hazard.STALLED.advice)
            return
        if wish is None:
            self._halt("")
            self._meant_heading = maneuver.meant_heading if maneuver else None
        elif hazard := self._objection(wish):
            self._halt(hazard.advice)
        else:
            seconds, self._steered_at = self._now - self._steered_at, self._now
            self.order = limits.towards(wish, current, seconds) if isinstance(wish, Speed) else wish

    def _objection(self, wish: Speed | Cycle) -> Hazard | None:
        if isinstance(wish, Cycle):  # the robot minds its bumper and its edges itself
            return Hazard.FENCE if self.tracker.is_outside(self.actions.fence) else None
        limits = self._profile().limits
        if self.tracker.would_leave(self.actions.fence, wish.within(limits.max_speed, limits.max_turn_speed)):
            return Hazard.FENCE
        return objection(self._hazards(), wish)

    def _stop(self, reason: str) -> None:
        self._halt(reason)
        self._teleop.interrupt()
        self._signals.stop_tool()

    def _halt(self, reason: str) -> None:
        if self._teleoperated and self._teleop.speed != STILL:
            self._teleop.interrupt()
        self.order, self._maneuver, self._teleoperated, self._reason = STILL, None, False, reason

    def _perform(self, step: Tool | Lamp | Tune) -> None:
        self._signals.perform(step, self._profile())

    def _profile(self) -> Profile:
        return self.actions.profiles.get(folded(self._task)) or Profile(self.actions.limits)
