"""The pilot node. It converts messages and reads the clock; `Pilot` makes every decision."""

import math
import time
from pathlib import Path
from typing import Any, Final

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.clock import Clock, JumpThreshold
from rclpy.duration import Duration
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Joy
from std_msgs.msg import Empty, String
from std_srvs.srv import Trigger

from gesture_perception.errors import InputError
from gesture_perception.messages import BUTTONS_TOPIC, buttons_of, rows_of
from gesture_perception.ros.audience import Listeners
from gesture_perception.ros.keyed import keyed
from gesture_perception.ros.node import LATCHED, Health, StackNode, run_node
from gesture_perception.sender_clock import SettableClock
from robot_bridge.actions.files import load_actions
from robot_bridge.drivers import ROBOTS, driver_class
from robot_bridge.hazards import Hazard
from robot_bridge.motion import STILL, Speed
from robot_bridge.orders import Cycle, Outputs, Tune
from robot_bridge.pilot.core import IDLE_TICK_S, Pilot, Status
from robot_bridge.pilot.operators import Sensing
from robot_bridge.ros import topics
from robot_bridge.ros.teachers import Teachers
from robot_bridge.timing import FRESH_S

_EVENTS: Final = "gesture/events"
_SENSING: Final = "gesture/sensing"
_NEWEST: Final = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)  # hears any publisher
_HEARTBEAT_S: Final = 0.45
_STATE_EVERY_S: Final = 0.09
_HALTS_REPEATED_S: Final = 0.25  # after that another base's `cmd_vel` is left to others


class PilotNode(StackNode):
    def __init__(self) -> None:
        super().__init__("pilot")
        robot = self.setting("robot", "create2", "The kind of robot.", choices=(*ROBOTS, "none"))
        simulated = self.setting("simulated", False, "The robot is a simulator, so recordings may arm it.")
        armed = self.setting("armed", False, "Arm as soon as the robot is ready.")
        actions = self.setting("actions", "", "The actions file. Empty for the one that ships.")
        taught = self.setting("taught_actions", "", "Actions chosen while teaching. They override.")
        stamped = self.setting("stamped", False, "cmd_vel and cmd_vel_in are TwistStamped, not Twist.")
        self._robot, self._bridged = robot, robot != "none"
        self._file, self._taught = Path(actions) if actions else None, Path(taught) if taught else None
        self._has_vocabulary, self._problem = False, ""
        self._pilot = Pilot(
            load_actions(self._file, None, self._taught, robot=robot),
            bridged=self._bridged,
            self_driving=self._bridged and driver_class(robot).self_driving,
            simulated=simulated,
            armed=armed,
        )
        self._recognizer_clock, self._teleop_clock = SettableClock(), SettableClock()
        self._ordered: Speed | Cycle = STILL
        self._was_moving = False
        self._outputs: Outputs | None = None
        self._status: Status | None = None
        self._ordered_at = self._moved_at = self._outputs_at = self._status_at = -math.inf
        # A clock that has yet to start is not paused: a player starts it once the robot is ready.
        self._clock_moved_at = math.inf
        self._clock_started = False
        any_step = JumpThreshold(
            min_forward=Duration(nanoseconds=1), min_backward=None, on_clock_change=False
        )
        self._clock_watch = self.get_clock().create_jump_callback(any_step, post_callback=self._on_clock)

        kind = TwistStamped if stamped else Twist
        self._stamps = self._bridged or stamped
        # A bridge judges a speed's age by its stamp, and its robot lives in real time.
        self._drive_clock = Clock() if self._bridged else self.get_clock()
        self._drive = self.create_publisher(
            *((TwistStamped, topics.DRIVE) if self._bridged else (kind, "cmd_vel")), 10
        )
        self._commands = self.create_publisher(DiagnosticArray, topics.COMMANDS, 10)
        self._state = self.create_publisher(DiagnosticArray, "pilot/state", 10)
        self._motions = self.create_publisher(DiagnosticArray, "pilot/motions", 50)
        self._listeners = Listeners(self, self._motions)
        self.listen(Empty, "stop", lambda _: self._stop())
        self.listen(Joy, BUTTONS_TOPIC, self._on_buttons)
        self.listen(DiagnosticArray, _SENSING, self._on_sensing)
        self._events = self.listen(DiagnosticArray, _EVENTS, self._on_events)
        self.listen(DiagnosticArray, "gesture/vocabulary", self._on_vocabulary, LATCHED)
        self.listen(String, "task/name", lambda message: self._pilot.on_task(message.data))
        self.listen(kind, "cmd_vel_in", self._on_teleop, _NEWEST)
        self.listen(Odometry, "odom", self._on_odometry, _NEWEST)
        if self._bridged:
            self.listen(DiagnosticArray, topics.CONDITION, self._on_condition)
        self._teachers = Teachers(self, self._on_teaching)
        self.create_service(Trigger, "arm", self._on_arm)
        self.create_service(Trigger, "disarm", self._on_disarm)
        self._timer = self.every(IDLE_TICK_S, self._tick)

    def health(self) -> Health:
        status = self._pilot.status
        return Health(self._problem or ("" if status.ready else status.reason), status._asdict())

    def close(self) -> None:
        self._pilot.disarm(time.monotonic())
        self._pilot.take_tunes()
        self._publish(ticked=True)

    def _on_events(self, message: DiagnosticArray, info: dict[str, Any]) -> None:
        age = topics.age_of(info, self._recognizer_clock)
        replayed = not self._pilot.armed and topics.is_replayed(self, _EVENTS, _SENSING)
        for gesture, keys in rows_of(message):
            sensors = keys.get("sensors", "").split()
            action = self._pilot.on_gesture(
                gesture, sensors, time.monotonic(), age=age, lag=_lag_of(keys), replayed=replayed
            )
            self._publish()
            if action:
                row = {"gesture": gesture, "action": action.text, "fired": keys.get("fired")}
                self.shortly(self._publish_motion, gesture, row)

    def _on_sensing(self, message: DiagnosticArray, info: dict[str, Any]) -> None:
        sensors = {
            name: Sensing(keys["state"], keys.get("live") == "true", keys.get("operator", ""))
            for name, keys in rows_of(message)
            if "state" in keys
        }
        self._pilot.on_sensing(sensors, time.monotonic(), age=topics.age_of(info, self._recognizer_clock))
        self._publish()

    def _on_vocabulary(self, message: DiagnosticArray) -> None:
        """A file that goes bad while the robot is in use leaves the actions as they were."""
        gestures = {name: keys.get("sensors", "").split() for name, keys in rows_of(message)}
        at_start, self._has_vocabulary, self._problem = not self._has_vocabulary, True, ""
        self._pilot.on_vocabulary(gestures)
        try:
            self._pilot.actions = load_actions(
                self._file, gestures, self._taught, robot=self._robot, strict=at_start
            )
        except InputError as error:
            if at_start:
                raise
            self._problem = str(error)
            self.get_logger().warning(f"{error} The actions stay as they were.")

    def _on_buttons(self, message: Joy) -> None:
        if buttons_of(message, 0.0).stop:
            self._stop()

    def _on_teleop(self, message: Twist | TwistStamped, info: dict[str, Any]) -> None:
        age = topics.age_of(info, self._teleop_clock)
        age += 0.0 if self.get_clock().ros_time_is_active else topics.held_for(message, info)
        self._pilot.on_teleop(topics.speed_of(message), time.monotonic(), age=age)
        self._publish()

    def _on_odometry(self, message: Odometry) -> None:
        self._pilot.on_odometry(topics.pose_of(message), time.monotonic())

    def _on_condition(self, message: DiagnosticArray) -> None:
        for _, keys in rows_of(message):
            self._pilot.on_condition(topics.condition_of(keys), time.monotonic())
        self._publish()

    def _on_teaching(self, teaching: bool) -> None:
        self._pilot.set_hazard(Hazard.TEACHING, teaching, time.monotonic())
        self._publish()

    def _on_clock(self, _: object) -> None:
        if self._clock_started:
            self._clock_moved_at = time.monotonic()
        self._clock_started = True

    def _on_arm(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        refusal = self._pilot.arm(time.monotonic())
        self._publish()
        response.success, response.message = not refusal, refusal or "Armed."
        return response

    def _on_disarm(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._pilot.disarm(time.monotonic())
        self._publish()
        response.success, response.message = True, "Disarmed."
        return response

    def _stop(self) -> None:
        self._pilot.stop(time.monotonic())
        self._publish()

    def _tick(self) -> None:
        now = time.monotonic()
        paused = now - self._clock_moved_at > FRESH_S
        self._pilot.set_hazard(Hazard.CLOCK_PAUSED, paused, now)
        self._pilot.tick(now)
        self._publish(ticked=True)

    def _publish(self, *, ticked: bool = False) -> None:
        """The motion goes first, and a change of it goes alone, since it is what cannot wait."""
        changed = self._pilot.order != self._ordered
        self._publish_order(changed=changed, ticked=ticked)
        if ticked or (self._pilot.moving and not self._was_moving):
            self._timer.timer_period_ns = round(1e9 * max(0.001, self._pilot.next_tick_at - time.monotonic()))
            self._timer.reset()
        self._was_moving = self._pilot.moving
        if changed and not ticked:
            self.shortly(self._publish_rest)
        else:
            self._publish_rest(ticked=ticked)

    def _publish_rest(self, *, ticked: bool = False) -> None:
        now, status = time.monotonic(), self._pilot.status
        commands: list[Outputs | Tune] = list(self._pilot.take_tunes())
        if self._pilot.outputs != self._outputs or (ticked and now - self._outputs_at > 2 * _HEARTBEAT_S):
            self._outputs, self._outputs_at = self._pilot.outputs, now
            commands.append(self._outputs)
        if commands:
            self._commands.publish(keyed(self.stamp(), map(topics.command_row, commands)))
        status = status._replace(hearing=status.hearing and self._events.get_publisher_count() > 0)
        if status != self._status or (ticked and now - self._status_at > _STATE_EVERY_S):
            self._status, self._status_at = status, now
            row = {**status._asdict(), "heard_by": self._listeners.names()}
            self._state.publish(keyed(self.stamp(), [("pilot", row)]))

    def _publish_order(self, *, changed: bool, ticked: bool) -> None:
        now, order = time.monotonic(), self._pilot.order
        if self._pilot.moving:
            self._moved_at = now
        if not (changed or (ticked and self._is_due_again(now))):
            return
        if isinstance(order, Cycle):
            self._commands.publish(keyed(self.stamp(), [topics.command_row(order)]))
        else:
            self._drive.publish(
                topics.stamped_twist(order, self._drive_clock.now().to_msg())
                if self._stamps
                else topics.twist(order)
            )
        self._ordered, self._ordered_at = order, now

    def _publish_motion(self, gesture: str, row: dict[str, object]) -> None:
        self._motions.publish(keyed(self.stamp(), [(gesture, row)]))

    def _is_due_again(self, now: float) -> bool:
        # At rest, a bridge still needs to know that the pilot is there, and what its clock says.
        heartbeat = self._bridged and (not self._pilot.status.ready or now - self._ordered_at > _HEARTBEAT_S)
        return heartbeat or now - self._moved_at < _HALTS_REPEATED_S


def _lag_of(event: dict[str, str]) -> float:
    """How long after a gesture's end the recognizer decided on it."""
    try:
        return max(0.0, float(event["fired"]) - float(event["end"]))
    except (KeyError, ValueError):
        return 0.0


def main() -> None:
    run_node(PilotNode)


if __name__ == "__main__":
    main()
