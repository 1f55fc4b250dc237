"""What every node shares: checked parameters, steady timers, diagnostics, and a clean way out."""

import gc
import json
import math
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import partial
from typing import Any, Final, NamedTuple, TypeVar

import rclpy
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.event_handler import PublisherEventCallbacks, SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSCompatibility, QoSProfile, qos_check_compatible
from rclpy.signals import SignalHandlerOptions

from gesture_perception.endings import catch_endings
from gesture_perception.errors import InputError
from gesture_perception.ros.dds import dds_environment
from gesture_perception.ros.keyed import status
from gesture_perception.ros.spinner import Spinner

LATCHED: Final = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_LOOK_AT_SIGNALS_S: Final = 0.1
_LEAVING_S: Final = 3
_SHORTLY_S: Final = 0.005

Value = TypeVar("Value", bool, int, float, str)


class Health(NamedTuple):
    """A node's line on `/diagnostics`. An empty `problem` means that all is well."""

    problem: str = ""
    values: Mapping[str, object] = {}


class StackNode(Node):
    nap_s = 0.0  # between rounds of work. Waking costs more than most callbacks, so a watcher takes several.

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.finished = False
        self.failure: Exception | None = None  # set by a thread, to end the node
        self._steady_clock = Clock(clock_type=ClockType.STEADY_TIME)
        self._inputs: list[Any] = []
        self._errands: deque[Callable[[], object]] = deque()
        self._put_off: deque[Callable[[], object]] = deque()
        self._bell = self.create_guard_condition(partial(_run_all, self._errands))
        self._reminder = self.every(_SHORTLY_S, self._catch_up)
        self._reminder.cancel()
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.every(1.0, self._report)

    # rclpy's warnings of a QoS mismatch would be more entities to wait on at every message. The diagnostics
    # report the same mismatches.
    def create_publisher(self, *arguments: Any, **options: Any) -> Any:
        options.setdefault("event_callbacks", PublisherEventCallbacks(use_default_callbacks=False))
        return super().create_publisher(*arguments, **options)

    def create_subscription(self, *arguments: Any, **options: Any) -> Any:
        options.setdefault("event_callbacks", SubscriptionEventCallbacks(use_default_callbacks=False))
        return super().create_subscription(*arguments, **options)

    def setting(
        self,
        name: str,
        default: Value,
        about: str,
        *,
        choices: Sequence[str] = (),
        within: tuple[float, float] = (-math.inf, math.inf),
    ) -> Value:
        """Declare a read-only parameter and return its checked value."""
        limits = ", ".join(choices) or (f"{within[0]} to {within[1]}" if math.isfinite(within[0]) else "")
        descriptor = ParameterDescriptor(
            description=f"{about} Default: {json.dumps(default)}.",
            additional_constraints=limits,
            read_only=True,
            dynamic_typing=True,
        )
        value = self.declare_parameter(name, default, descriptor).value
        if type(value) is int and type(default) in (float, str):  # YAML reads `1` as a whole number
            value = type(default)(value)
        if type(value) is not type(default):
            raise InputError(f"parameter {name} is {value!r}, but must be of type {type(default).__name__}")
        is_number = type(value) in (int, float)
        if (choices and value not in choices) or (is_number and not within[0] <= float(value) <= within[1]):
            raise InputError(f"parameter {name} is {value!r}, but must be {limits or 'a number'}")
        return value

    def refuse_misspelt_parameters(self) -> None:
        """Other unknown names may be meant for other nodes, under a wildcard."""
        declared = self.get_parameters_by_prefix("")
        for name in self._parameter_overrides.keys() - declared.keys():
            if meant := get_close_matches(name, declared, n=1, cutoff=0.87):
                raise InputError(f"{self.get_name()} has no parameter {name}. Did you mean {meant[0]}?")

    def every(self, period_s: float, callback: Callable[[], None]) -> Any:
        """A timer on the steady clock, which a paused bag does not stop."""
        return self.create_timer(period_s, callback, clock=self._steady_clock)

    def listen(
        self, kind: type, topic: str, callback: Callable[..., None], qos: Any = 10, *, raw: bool = False
    ) -> Any:
        """Subscribe, and report a publisher that cannot be heard."""
        self._inputs.append(self.create_subscription(kind, topic, callback, qos, raw=raw))
        return self._inputs[-1]

    def stop_listening(self, subscription: Any) -> None:
        self._inputs.remove(subscription)
        self.destroy_subscription(subscription)

    def soon(self, function: Callable[..., object], *arguments: object) -> None:
        """From any thread, have the thread that spins call `function`."""
        self._errands.append(partial(function, *arguments))
        self._bell.trigger()

    def shortly(self, function: Callable[..., object], *arguments: object) -> None:
        """For what can wait until an order has reached the robot. Each node that it wakes takes a core."""
        if not self._put_off:
            self._reminder.reset()
        self._put_off.append(partial(function, *arguments))

    def stamp(self) -> Time:
        return self.get_clock().now().to_msg()

    def now_s(self) -> float:
        """The ROS time, for stamps. Timeouts use `time.monotonic`."""
        return self.get_clock().now().nanoseconds * 1e-9

    def health(self) -> Health:
        return Health()

    def close(self) -> None:
        """Called on every way out, while publishing still works."""

    def _catch_up(self) -> None:
        self._reminder.cancel()
        _run_all(self._put_off)

    def _report(self) -> None:
        health = self.health()
        problems = [problem for problem in (health.problem, *self._input_problems()) if problem]
        level = DiagnosticStatus.WARN if problems else DiagnosticStatus.OK
        line = status(self.get_fully_qualified_name(), health.values, " ".join(problems) or "OK", level)
        report = DiagnosticArray(status=[line])
        report.header.stamp = self.stamp()
        self._diagnostics.publish(report)

    def _input_problems(self) -> list[str]:
        problems = []
        for subscription in self._inputs:
            topic, wanted = subscription.topic_name, type_name(subscription.msg_type)
            for publisher in self.get_publishers_info_by_topic(topic):
                fit, why = qos_check_compatible(publisher.qos_profile, subscription.qos_profile)
                if publisher.topic_type != wanted:
                    problems.append(
                        f"{publisher.node_name} sends {publisher.topic_type} on {topic}, not {wanted}."
                    )
                elif fit == QoSCompatibility.ERROR:
                    problems.append(f"The QoS of {publisher.node_name} on {topic} does not match: {why}")
        return problems


def _run_all(calls: deque[Callable[[], object]]) -> None:
    while calls:
        calls.popleft()()


def type_name(kind: type) -> str:
    return f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"


def start_ros(arguments: list[str] | None = None) -> None:
    """Without rclpy's signal handlers, which would close the context before a halt could be published."""
    os.environ.update(dds_environment(os.environ, rclpy.get_rmw_implementation_identifier()))
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)


def run_node(make_node: Callable[[], StackNode]) -> None:
    """Spin a node until it has finished or is told to end. Bad input ends it with one message."""
    endings = catch_endings()
    try:
        start_ros()
    except RuntimeError as error:
        sys.exit(f"Error: ROS refuses the node's arguments: {' '.join(str(error).split())}")
    try:
        node = make_node()
        spinner = Spinner(node)
        try:
            node.refuse_misspelt_parameters()
            gc.freeze()  # a collection that walked every imported module would hold up a message
            while not (endings or node.finished):
                if node.nap_s:
                    time.sleep(node.nap_s)
                    spinner.catch_up()
                else:
                    spinner.spin_once(_LOOK_AT_SIGNALS_S)
                if node.failure:
                    raise node.failure
        finally:
            node.close()
            # Fast DDS 2.14 can spin for ever here, holding Python's lock, if another node leaves just then.
            signal.alarm(_LEAVING_S)
            node.destroy_node()
            signal.alarm(0)
    except InputError as error:
        sys.exit(f"Error: {error}")
    except BrokenPipeError:  # the reader of our output has left, as `head` does
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.raise_signal(signal.SIGPIPE)
    finally:
        rclpy.shutdown()
