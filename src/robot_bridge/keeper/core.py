"""The keeper's decisions. It is told the time, and its driver collects the bytes to send."""

import math
from typing import Final, NamedTuple

from robot_bridge.hardware.driver import Battery, Driver
from robot_bridge.hazards import Hazard, Limit, objection, strictest
from robot_bridge.keeper.line import Line
from robot_bridge.motion import STILL, Pose, Speed
from robot_bridge.orders import Condition, Cycle, Order, Outputs, Tune
from robot_bridge.timing import FRESH_S

_LOST_AFTER_S: Final = 0.8  # a shorter silence halts the robot, but does not disarm it
_RECOVERY_S: Final = 0.3
_HALT_AGAIN_S: Final = 0.1
_PILOT_GONE_S: Final = 1.5


class Report(NamedTuple):
    condition: Condition = Condition()
    moving: bool = False
    pose: Pose = Pose()
    speed: Speed = STILL
    battery: Battery = Battery()
    floor_color: str = ""
    range: float = math.nan
    identity: str = ""


class Keeper:
    """In each round: `advance`, then `driver.receive` and `obey` for what has come, then `supervise`."""

    def __init__(self, driver: Driver, now: float) -> None:
        self.driver = driver
        self._now = self._awake_since = now
        self._motion: Speed | Cycle = STILL
        self._ordered_at = self._doubt_until = self._halted_blindly_at = -math.inf
        self._wanted, self._applied = Outputs(), Outputs()
        self._hazards = frozenset({Hazard.NO_ROBOT})
        self._refusal: Hazard | None = None
        self._trip, self._tripped_at = Hazard.NO_ROBOT, now
        self._line, self._reversing = Line(), False
        self._pose, self._travel = Pose(), (0.0, 0.0)
        driver.advance(now)

    def advance(self, now: float) -> None:
        if now - self._now > FRESH_S:  # the robot is not to blame for our own absence
            self._awake_since = now
        self._now = now
        self.driver.advance(now)

    def obey(self, order: Order, given_at: float) -> None:
        if isinstance(order, Outputs):
            self._wanted = order
        elif isinstance(order, Tune):
            if self.driver.connected and self._now - given_at < FRESH_S:
                self.driver.play(order)
        elif order == STILL:
            self._ordered_at = max(self._ordered_at, given_at)
            self._halt(None)
        elif self._now - given_at < FRESH_S:
            self._check_lease(given_at)
            self._ordered_at = given_at
            self._hazards = self._survey()
            if refusal := self._refusal or self._objection(order):
                self._halt(refusal)
            else:
                self._move(order)

    def supervise(self) -> None:
        self.driver.think()  # first, since this is where an NXT's reply becomes a hazard
        if self.driver.connected:
            self._watch_link()
        self._hazards = self._survey()
        self._check_lease(self._now)
        if self.moving and (hazard := self._objection(self._motion)):
            self._halt(hazard)
        self._apply_outputs()
        self._follow_wheels()

    def lose_link(self) -> None:
        self.driver.discard_output()
        self.driver.restart()
        self._hazards = self._survey()
        self._halt(Hazard.NO_ROBOT)
        self.driver.left.forget_reading()
        self.driver.right.forget_reading()

    @property
    def moving(self) -> bool:
        return self._motion != STILL

    @property
    def wake_at(self) -> float:
        lease_ends_at = self._ordered_at + FRESH_S if self.moving else math.inf
        quiet_at = max(self.driver.heard_at + FRESH_S, self._halted_blindly_at + _HALT_AGAIN_S)
        return min(self.driver.wake_at, lease_ends_at, quiet_at if self.driver.connected else math.inf)

    @property
    def condition(self) -> Condition:
        return Condition(self._hazards, self._refusal, self._trip, self._tripped_at)

    def report(self) -> Report:
        driver = self.driver
        left, right = driver.left.speed, driver.right.speed
        speed = Speed((left + right) / 2, (right - left) / driver.settings.track)
        readings = (driver.battery, driver.floor_color, driver.range, driver.identity)
        return Report(self.condition, self.moving, self._pose, speed, *readings)

    def _move(self, order: Speed | Cycle) -> None:
        if isinstance(order, Speed):
            spin = order.turn * self.driver.settings.track / 2
            excess = max(1.0, (abs(order.forward) + abs(spin)) / self.driver.top_speed)
            self.driver.drive((order.forward - spin) / excess, (order.forward + spin) / excess)
            self._reversing = order.forward < 0
        elif order != self._motion:  # sent again, it would pause a Create 2
            self.driver.start_cycle(order.name)
        self._motion = order

    def _halt(self, refusal: Hazard | None) -> None:
        if self.moving:
            self.driver.halt()
        self._motion, self._refusal = STILL, refusal

    def _check_lease(self, now: float) -> None:
        if self.moving and now >= self._ordered_at + FRESH_S:
            self._halt(Hazard.COMMAND_LATE)

    def _objection(self, order: Speed | Cycle) -> Hazard | None:
        if isinstance(order, Cycle):
            return strictest(self._hazards, Limit.DISARM, Limit.STOP)
        return objection(self._hazards, order) if order.is_finite else Hazard.NOT_A_SPEED

    def _watch_link(self) -> None:
        now, heard_at = self._now, self.driver.heard_at
        if now - max(heard_at, self._awake_since) > _LOST_AFTER_S:
            self.lose_link()
        elif now >= heard_at + FRESH_S:
            self._doubt_until = now + _RECOVERY_S
            if self.moving:
                self._halt(Hazard.LINK_QUIET)
            if now >= self._halted_blindly_at + _HALT_AGAIN_S:
                self._halted_blindly_at = now
                self.driver.halt_blindly()

    def _survey(self) -> frozenset[Hazard]:
        driver = self.driver
        hazards = set(driver.hazards) if driver.connected else {Hazard.NO_ROBOT}
        if self._now < self._doubt_until:
            hazards.add(Hazard.LINK_QUIET)
        if self._now - self._ordered_at > _PILOT_GONE_S:
            hazards.add(Hazard.PILOT_SILENT)
        travelled = sum(self._travel) / 2
        fence = self._wanted.fence_color
        if line := self._line.hazard(fence, driver.floor_color, travelled, reversing=self._reversing):
            hazards.add(line)
        if trip := strictest(hazards - self._hazards, Limit.DISARM):
            self._trip, self._tripped_at = trip, self._now
        return frozenset(hazards)

    def _apply_outputs(self) -> None:
        if not self.driver.connected:
            return
        wanted = self._wanted
        if Hazard.PILOT_SILENT in self._hazards or strictest(self._hazards, Limit.DISARM):
            wanted = wanted._replace(tool=False)
        self.driver.watches_floor = bool(wanted.fence_color)
        if wanted.tool != self._applied.tool:
            self.driver.set_tool(wanted.tool)
        if (wanted.lamp, wanted.fence_color) != (self._applied.lamp, self._applied.fence_color):
            self.driver.set_lamp(wanted.lamp)
        self._applied = wanted

    def _follow_wheels(self) -> None:
        travel = (self.driver.left.travel, self.driver.right.travel)
        left, right = (now - then for now, then in zip(travel, self._travel, strict=True))
        self._pose = self._pose.after((left + right) / 2, (right - left) / self.driver.settings.track)
        self._travel = travel
