"""The fault matrix: real nodes and a simulated robot, and everything that is done to them while it drives."""

import contextlib
import queue
import signal
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import psutil
from diagnostic_msgs.msg import DiagnosticArray
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Empty

from gesture_perception.messages import rows_of
from gesture_perception.performer import Performer
from gesture_perception.ros.keyed import keyed
from gesture_perception.ros.sensors import Source, stamp_at
from support.robots import Simulator
from support.ros import Ros, wait_until

ROBOTS = ("create1", "create2", "nxt")
CREATES = ROBOTS[:2]
ACTIONS = "self_driving_seconds: 600\ngestures: {push: {drive: 10}, clap: dock, wave: arm}"
MODULES = {
    "recognizer": "gesture_hmm.ros.recognizer",
    "pilot": "robot_bridge.ros.pilot",
    "bridge": "robot_bridge.ros.bridge",
}


class Camera(threading.Thread):
    """A live skeleton at 30 Hz, and the simulated clock."""

    def __init__(self, node):
        super().__init__(daemon=True)
        self.in_view = self.delivers = self.clock_runs = True
        self.done = threading.Event()
        self._source = Source(node, "skeleton", live=True, max_silence_s=0.2)
        self._clock = node.create_publisher(Clock, "clock", 1)
        self._performer, self._frames = Performer(0), queue.SimpleQueue()
        self._resting = self._performer.still(1.0, "skeleton").tracks["skeleton"].values[0]

    def perform(self, gesture):
        for frame in self._performer.take(gesture, "skeleton").tracks["skeleton"].values:
            self._frames.put(frame)
        wait_until(self._frames.empty, "the gesture to be made")

    def run(self):
        backlog = []
        while not self.done.wait(1 / 30 - time.time() % (1 / 30)):
            frame = self._resting if self._frames.empty() else self._frames.get()
            backlog.append((time.time(), frame if self.in_view else np.full_like(frame, np.nan)))
            while self.delivers and backlog:
                self._source.publish(*backlog.pop(0))
            if self.clock_runs:
                self._clock.publish(Clock(clock=stamp_at(time.time())))


class Stack(contextlib.ExitStack):
    """Cases share one stack. Each starts again whatever the one before it ended."""

    def __init__(self, kind, folder):
        super().__init__()
        self.kind, self.nodes, self.sim_time = kind, {}, False
        self.sim = self.enter_context(Simulator(kind, folder))
        self.ros = self.enter_context(Ros(folder))
        (folder / "actions.yaml").write_text(ACTIONS)
        self._parameters = {"robot": kind, "port": self.sim.port, "actions": folder / "actions.yaml"}
        self._states = self.ros.collect(DiagnosticArray, "pilot/state")
        self._events = self.ros.node.create_publisher(DiagnosticArray, "gesture/events", 10)
        self.stop_button = self.ros.node.create_publisher(Empty, "stop", 10)
        self.camera = Camera(self.ros.node)
        self.camera.start()
        self.callback(self.camera.join)
        self.callback(self.camera.done.set)

    def state(self):
        """The pilot's next word."""
        self._states.clear()
        return rows_of(wait_until(lambda: self._states[-1:], "the pilot's state")[0])[0][1]

    def process(self, name):
        if name != "keeper":
            return psutil.Process(self.nodes[name].pid)
        return wait_until(lambda: self.process("bridge").children(), "a keeper")[0]

    def revive(self):
        """Undo every fault, and wait until the robot could be driven."""
        robot, wire = self.sim.robot, self.sim.wire
        robot.bumped = robot.cliff = robot.wheel_dropped = False
        wire.to_host.mend()
        wire.to_robot.mend()
        self.sim.plug_in()
        self.camera.in_view = self.camera.delivers = self.camera.clock_runs = True
        for name, module in MODULES.items():
            if name not in self.nodes or self.nodes[name].poll() is not None:
                remap = ["-r", "/clock:=clock"]
                self.nodes[name] = self.ros.start(
                    module, *remap, use_sim_time=self.sim_time, **self._parameters
                )
            self.nodes[name].send_signal(signal.SIGCONT)
        wait_until(lambda: (s := self.state())["ready"] == s["hearing"] == "true", "the stack to be ready")

    def follow_simulated_time(self, wanted):
        if wanted != self.sim_time:
            self.sim_time = wanted
            for name in list(self.nodes):
                self.nodes[name].terminate()
            for name in list(self.nodes):
                self.nodes.pop(name).wait(10)

    def announce(self, gesture):
        """An event as the recognizer sends it, which is quicker than making the gesture."""
        self._events.publish(keyed(stamp_at(time.time()), [(gesture, {"sensors": "skeleton"})]))

    def set_off(self, fault):
        """Tries again where a busy machine has caused a halt of its own."""
        self.follow_simulated_time(fault.sim_time)
        for _ in range(30):
            self.revive()
            if self.state()["armed"] == "true" or self.ros.call("arm").success:
                (self.camera.perform if fault.by_gesture else self.announce)(fault.gesture)
                with contextlib.suppress(AssertionError):
                    wait_until(lambda: self.sim.driven, seconds=1.5 if fault.by_gesture else 0.3)
                time.sleep(0.3)  # longer than any timeout that may be running
                if self.sim.driven:
                    return
        raise AssertionError(f"the robot did not set off: {self.state()}")


class Fault(NamedTuple):
    name: str
    strike: Callable
    meanwhile: Callable = lambda stack: None  # after the halt, while the fault lasts
    disarms: bool | None = False  # None: that depends on how long it lasts
    robots: tuple = ROBOTS
    goal_s: float = 0.3
    gesture: str = "push"
    by_gesture: bool = False
    sim_time: bool = False
    out_of_reach: tuple = ()  # robots that drive on until the link is back


def _signal(name, number):
    return lambda stack: stack.process(name).send_signal(number)


def _ended(name):
    return lambda stack: stack.nodes[name].wait(10)


def _set(part, **values):
    def strike(stack):
        robot, wire = stack.sim.robot, stack.sim.wire
        parts = {"robot": [robot], "camera": [stack.camera], "replies": [wire.to_host]}
        for target in parts.get(part, [wire.to_host, wire.to_robot]):
            vars(target).update(values)

    return strike


def _gesture_unheard(stack):
    """It is delivered when the fault ends, by when it is old."""
    stack.camera.perform("push")
    time.sleep(1.0)


def _event_unheard(stack):
    stack.announce("push")
    time.sleep(0.8)


def _disarmed(stack):
    wait_until(lambda: stack.state()["armed"] == "false", "the pilot to disarm")


def _not_hearing(stack):
    stack.nodes["recognizer"].wait(10)
    wait_until(lambda: stack.state()["hearing"] == "false", "the pilot to miss the recognizer")


def _not_ready(stack):
    stack.nodes["bridge"].wait(10)
    wait_until(lambda: stack.state()["ready"] == "false", "the pilot to miss the bridge")


def _freeze_keeper_and_kill_bridge(stack):
    keeper = stack.process("keeper")
    keeper.suspend()
    wait_until(lambda: not keeper.is_running() or keeper.status() == psutil.STATUS_STOPPED)
    stack.nodes["bridge"].kill()


def _stop(stack):
    stack.stop_button.publish(Empty())


FAULTS = [
    Fault("stop", _stop, goal_s=0.05),
    Fault("stop while docking", _stop, robots=CREATES, goal_s=0.05, gesture="clap"),
    Fault("bump", _set("robot", bumped=True), goal_s=0.05),
    Fault("cliff", _set("robot", cliff=True), _disarmed, True, CREATES),
    Fault("wheel drop", _set("robot", wheel_dropped=True), _disarmed, True, CREATES),
    Fault("operator leaves", _set("camera", in_view=False), by_gesture=True),
    Fault("sensor silent, then its backlog", _set("camera", delivers=False), _gesture_unheard),
    Fault("replies cut", _set("replies", cut=True), _disarmed, True),
    Fault("replies garbled", _set("replies", garbled=0.7), _disarmed, None),
    Fault("replies a byte at a time", _set("replies", byte_s=0.05), disarms=None),
    Fault("link cut", _set("link", cut=True), _disarmed, True, goal_s=1.0, out_of_reach=CREATES),
    Fault("link garbled", _set("link", garbled=1.0), _disarmed, True, goal_s=1.0, out_of_reach=CREATES),
    Fault("port unplugged", lambda s: s.sim.unplug(), _disarmed, True, goal_s=1.0, out_of_reach=CREATES),
    Fault("keeper killed", _signal("keeper", signal.SIGKILL), _disarmed, True),
    Fault("keeper frozen", _signal("keeper", signal.SIGSTOP), _disarmed, True),
    Fault("keeper gets SIGTERM", _signal("keeper", signal.SIGTERM), _disarmed, True),
    Fault("recognizer frozen", _signal("recognizer", signal.SIGSTOP), _gesture_unheard),
    Fault("recognizer killed", _signal("recognizer", signal.SIGKILL), _not_hearing),
    Fault("pilot frozen", _signal("pilot", signal.SIGSTOP), _event_unheard, None),
    Fault("pilot frozen while docking", _signal("pilot", signal.SIGSTOP), robots=CREATES, gesture="clap"),
    Fault("pilot killed", _signal("pilot", signal.SIGKILL), _ended("pilot"), True),
    Fault("pilot gets SIGINT", _signal("pilot", signal.SIGINT), _ended("pilot"), True),
    Fault("bridge frozen", _signal("bridge", signal.SIGSTOP), lambda _: time.sleep(0.3)),
    Fault("bridge killed", _signal("bridge", signal.SIGKILL), _not_ready, True),
    Fault("bridge killed, its keeper frozen", _freeze_keeper_and_kill_bridge, _not_ready, True, ("create2",)),
    Fault("bridge gets SIGTERM", _signal("bridge", signal.SIGTERM), _not_ready, True),
    Fault("simulated time paused", _set("camera", clock_runs=False), sim_time=True),
]


def inflict(stack, fault):
    """Return when the fault began, or when the robot was back in reach, and when the wheels halted."""
    stack.set_off(fault)
    began_at = time.monotonic()
    fault.strike(stack)
    if stack.kind in fault.out_of_reach:
        fault.meanwhile(stack)
        began_at = time.monotonic()
        stack.revive()
    wait_until(lambda: not stack.sim.driven, "the wheels to halt", 10)
    return began_at, stack.sim.halts_after(0)[-1]
