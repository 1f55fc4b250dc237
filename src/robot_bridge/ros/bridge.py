"""The bridge node: passes the pilot's orders to its keeper, and publishes what the robot reports."""

import math
import time
from dataclasses import fields
from typing import Any, Final

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import TransformStamped, TwistStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import BatteryState, Range
from std_msgs.msg import String

from gesture_perception.errors import InputError
from gesture_perception.messages import rows_of
from gesture_perception.ros.keyed import keyed
from gesture_perception.ros.node import Health, StackNode, run_node
from gesture_perception.sender_clock import SettableClock
from robot_bridge.drivers import ROBOTS, driver_class
from robot_bridge.hardware.driver import Battery
from robot_bridge.hardware.settings import Settings
from robot_bridge.hardware.settings_file import saved_settings
from robot_bridge.hazards import Hazard, first
from robot_bridge.keeper.core import Report
from robot_bridge.keeper.handle import KeeperHandle
from robot_bridge.keeper.process import Job
from robot_bridge.motion import STILL, Speed
from robot_bridge.orders import Condition, Cycle, Order
from robot_bridge.ports.names import find_port
from robot_bridge.ros import topics

try:
    from tf2_msgs.msg import TFMessage
except ImportError:  # the ROS wheels lack it
    TFMessage = None

_CONDITION_EVERY_S: Final = 0.2
_BATTERY_EVERY_S: Final = 1.0
_SONAR_RANGE: Final = (0.03, 2.54)
_SONAR_CONE: Final = math.radians(30)


class BridgeNode(StackNode):
    def __init__(self) -> None:
        super().__init__("bridge")
        job = self._job()
        self._pilot_clock = SettableClock()
        self._newest_motion = -math.inf
        self._moving = self._replayed = False
        self._told: Condition | None = None
        self._told_at = self._battery_at = -math.inf
        self._odom = self.create_publisher(Odometry, "odom", 10)
        self._condition = self.create_publisher(DiagnosticArray, topics.CONDITION, 10)
        self._battery = self.create_publisher(BatteryState, "battery", 10)
        self._tf = self.create_publisher(TFMessage, "tf", 10) if TFMessage else None
        sees = driver_class(job.robot).sees_floor
        self._color = self.create_publisher(String, "color", 10) if sees else None
        self._range = self.create_publisher(Range, "range", 10) if sees else None
        self.listen(TwistStamped, topics.DRIVE, self._on_drive)
        self.listen(DiagnosticArray, topics.COMMANDS, self._on_commands)
        self._keeper = KeeperHandle(job, self._on_report)
        self.every(0.5, self._look_around)

    def health(self) -> Health:
        report = self._keeper.report
        hazard = first(report.condition.hazards)
        return Health(
            hazard.advice if hazard else "", {"robot": report.identity, "volts": report.battery.volts}
        )

    def close(self) -> None:
        self._keeper.close()

    def _job(self) -> Job:
        robot = self.setting("robot", "create2", "The kind of robot.", choices=ROBOTS)
        port = self.setting("port", "", "A serial device, a Bluetooth address or name, or usb.")
        wait_s = self.setting(
            "wait_for_port_s", 0.0, "Seconds that the port may take to appear.", within=(0, 600)
        )
        patience_s = self.setting("answer_s", 5.0, "Seconds for the robot's first answer.", within=(0.5, 600))
        # The keeper tries a port again and again, so one that is yet to appear is left to it.
        found, saved = port if wait_s else find_port(robot, port), saved_settings(robot, port)
        values = {
            f.name: self.setting(f.name, getattr(saved, f.name), **f.metadata) for f in fields(Settings)
        }
        return Job(robot, found, Settings(**values), patience_s + wait_s)

    def _on_drive(self, message: TwistStamped, info: dict[str, Any]) -> None:
        self._pass_on(topics.speed_of(message), info, topics.held_for(message, info))

    def _on_commands(self, message: DiagnosticArray, info: dict[str, Any]) -> None:
        for row in rows_of(message):
            if (order := topics.command_of(*row)) is not None:
                self._pass_on(order, info)

    def _pass_on(self, order: Order, info: dict[str, Any], held_s: float = 0.0) -> None:
        age = held_s + topics.age_of(info, self._pilot_clock)
        if isinstance(order, Speed | Cycle):
            # The two come on different topics, so an older cycle could overtake the halt that ended it.
            overtaken = 0 < self._newest_motion - topics.sent_at(info) < 1
            if overtaken and order != STILL:
                return
            self._newest_motion = topics.sent_at(info)
            if order != STILL and not self._moving:
                topic = topics.DRIVE if isinstance(order, Speed) else topics.COMMANDS
                self._replayed |= topics.is_replayed(self, topic)
            self._moving = order != STILL
        self._keeper.send(STILL if self._replayed else order, time.monotonic() - age)

    def _look_around(self) -> None:
        if self._keeper.failure:
            raise InputError(self._keeper.failure)
        self._replayed = topics.is_replayed(self, topics.DRIVE, topics.COMMANDS)

    def _on_report(self, report: Report) -> None:
        now, stamp = time.monotonic(), self.stamp()
        condition = report.condition
        if self._replayed:
            condition = condition._replace(hazards=condition.hazards | {Hazard.BAG_DRIVES})
        due = condition != self._told or now - self._told_at >= _CONDITION_EVERY_S
        if due:
            self._condition.publish(keyed(stamp, [topics.condition_row(condition)]))
            self._told, self._told_at = condition, now
        if Hazard.NO_ROBOT in condition.hazards:
            return
        self._publish_pose(topics.odometry(report.pose, report.speed, stamp))
        if due and self._color and report.floor_color:
            self._color.publish(String(data=report.floor_color))
        if due and self._range and not math.isnan(report.range):
            self._range.publish(_range_message(report.range, stamp))
        if now - self._battery_at >= _BATTERY_EVERY_S and not math.isnan(report.battery.volts):
            self._battery.publish(_battery_message(report.battery, stamp))
            self._battery_at = now

    def _publish_pose(self, odometry: Odometry) -> None:
        self._odom.publish(odometry)
        if self._tf:
            link = TransformStamped(header=odometry.header, child_frame_id=odometry.child_frame_id)
            place, shift = odometry.pose.pose.position, link.transform.translation
            shift.x, shift.y, link.transform.rotation = place.x, place.y, odometry.pose.pose.orientation
            self._tf.publish(TFMessage(transforms=[link]))


def _battery_message(battery: Battery, stamp: Any) -> BatteryState:
    message = BatteryState(
        voltage=battery.volts,
        current=battery.amps,
        temperature=float(battery.celsius),
        charge=battery.charge_ah,
        capacity=battery.capacity_ah,
        design_capacity=math.nan,
        percentage=min(battery.charge_ah / battery.capacity_ah, 1.0) if battery.capacity_ah else math.nan,
        power_supply_status=(
            BatteryState.POWER_SUPPLY_STATUS_CHARGING
            if battery.charging
            else BatteryState.POWER_SUPPLY_STATUS_DISCHARGING
        ),
        present=True,
    )
    message.header.stamp = stamp
    return message


def _range_message(metres: float, stamp: Any) -> Range:
    nearest, farthest = _SONAR_RANGE
    message = Range(
        radiation_type=Range.ULTRASOUND,
        field_of_view=_SONAR_CONE,
        min_range=nearest,
        max_range=farthest,
        range=metres,
    )
    message.header.stamp, message.header.frame_id = stamp, topics.BASE_FRAME
    return message


def main() -> None:
    run_node(BridgeNode)


if __name__ == "__main__":
    main()
