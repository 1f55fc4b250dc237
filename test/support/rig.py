"""The pilot, a keeper, a driver and a simulator joined byte for byte, on a clock that only counts."""

import math
from dataclasses import replace

from robot_bridge.actions.files import load_actions
from robot_bridge.drivers import driver_class
from robot_bridge.keeper.core import Keeper
from robot_bridge.pilot.core import Pilot
from robot_bridge.pilot.operators import Sensing
from robot_bridge.sim.terminal import simulated_robot
from robot_bridge.sim.wire import Wire


def actions_from(folder, text):
    (folder / "actions.yaml").write_text(text)
    return load_actions(folder / "actions.yaml")


class Rig:
    def __init__(self, kind, *quirks, actions=None, robot=None, latency_s=None, **settings):
        self.robot = robot or simulated_robot(kind, quirks)
        if latency_s is not None:
            self.robot.latency_s = latency_s
        self.wire = Wire(self.robot)
        self.driver = driver_class(kind)(replace(driver_class(kind).defaults, **settings))
        self.keeper = Keeper(self.driver, 0.0)
        self.pilot = Pilot(actions or load_actions(), self_driving=self.driver.self_driving, armed=True)
        self.now, self.written = 0.0, b""
        self._tick_at = self._report_at = 0.0

    def ready(self):
        self.run_until(lambda: self.pilot.armed)
        return self

    def gesture(self, name):
        obeyed = self.pilot.on_gesture(name, ["skeleton"], self.now)
        self._pass_orders()
        return obeyed

    def perform(self, *names):
        for name in names:
            assert self.gesture(name), self.pilot.status.reason
            self.run_until(lambda: not self.pilot.moving, 90)
            self.run(0.3)

    def run(self, seconds):
        end = self.now + seconds
        self.run_until(lambda: self.now >= end, math.inf)

    def run_until(self, condition, seconds=10):
        """Return the seconds that it took."""
        began = self.now
        while not condition():
            assert self.now - began < seconds, f"gave up; the pilot says: {self.pilot.status}"
            self._step()
        return self.now - began

    def _step(self):
        due = min(self.wire.next_event_at, self.keeper.wake_at, self._tick_at, self._report_at)
        self.now = max(due, self.now + 0.0005)
        self.keeper.advance(self.now)
        for piece in self.wire.exchange(b"", self.now):
            self.driver.receive(piece)
        if self.now >= self._tick_at:
            self.pilot.on_sensing({"skeleton": Sensing("seen", live=True)}, self.now)
            self.pilot.tick(self.now)
            self._pass_orders()
        self.keeper.supervise()
        if self.now >= self._report_at:
            self._report_at = self.now + 0.047
            order = self.pilot.order
            self.pilot.on_condition(self.keeper.condition, self.now)
            if self.pilot.order != order:
                self._pass_orders()
            self.pilot.on_odometry(self.keeper.report().pose, self.now)
        output = self.driver.take_output()
        self.written += output
        self.wire.to_robot.put(output, self.now)

    def _pass_orders(self):
        for order in (self.pilot.order, self.pilot.outputs, *self.pilot.take_tunes()):
            self.keeper.obey(order, self.now)
        self._tick_at = self.pilot.next_tick_at
