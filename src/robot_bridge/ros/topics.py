"""The topics between the pilot and a bridge, each converted once in both directions."""

import math
import time
from collections.abc import Mapping
from typing import Any, Final

from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node

from gesture_perception.messages import seconds_of
from gesture_perception.ros.keyed import Row
from gesture_perception.sender_clock import SettableClock
from robot_bridge.hazards import Hazard
from robot_bridge.motion import Pose, Speed
from robot_bridge.orders import CYCLES, FLOOR_COLORS, LAMPS, Condition, Cycle, Outputs, Tune

DRIVE: Final = "drive"
COMMANDS: Final = "robot/commands"
CONDITION: Final = "robot/condition"
ODOM_FRAME: Final = "odom"
BASE_FRAME: Final = "base_link"


def twist(speed: Speed) -> Twist:
    message = Twist()
    message.linear.x, message.angular.z = map(float, speed)
    return message


def stamped_twist(speed: Speed, stamp: Any) -> TwistStamped:
    message = TwistStamped(twist=twist(speed))
    message.header.stamp, message.header.frame_id = stamp, BASE_FRAME
    return message


def speed_of(message: Twist | TwistStamped) -> Speed:
    plain = message.twist if isinstance(message, TwistStamped) else message
    return Speed(plain.linear.x, plain.angular.z)


def odometry(pose: Pose, speed: Speed, stamp: Any) -> Odometry:
    message = Odometry(child_frame_id=BASE_FRAME)
    message.header.stamp, message.header.frame_id = stamp, ODOM_FRAME
    place, facing = message.pose.pose.position, message.pose.pose.orientation
    place.x, place.y = pose.x, pose.y
    facing.z, facing.w = math.sin(pose.heading / 2), math.cos(pose.heading / 2)
    message.twist.twist = twist(speed)
    return message


def pose_of(message: Odometry) -> Pose:
    place, q = message.pose.pose.position, message.pose.pose.orientation
    return Pose(place.x, place.y, math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z)))


def command_row(order: Cycle | Outputs | Tune) -> Row:
    if isinstance(order, Tune):
        return "tune", {"pitches": " ".join(map(str, order.pitches)), "seconds": order.seconds}
    return "cycle" if isinstance(order, Cycle) else "outputs", order._asdict()


def command_of(name: str, keys: Mapping[str, str]) -> Cycle | Outputs | Tune | None:
    """None for a row that the pilot would not write."""
    try:
        if name == "cycle" and keys["name"] in CYCLES:
            return Cycle(keys["name"])
        if name == "outputs" and keys["lamp"] in LAMPS and keys["fence_color"] in ("", *FLOOR_COLORS):
            return Outputs(keys["tool"] == "true", keys["lamp"], keys["fence_color"])
        tune = Tune(tuple(map(float, keys["pitches"].split()[:16])), float(keys["seconds"]))
    except (KeyError, ValueError):
        return None
    playable = tune.pitches and 0 < tune.seconds < 4 and all(20 < pitch < 20_000 for pitch in tune.pitches)
    return tune if playable else None


def condition_row(condition: Condition) -> Row:
    return "robot", {
        "hazards": " ".join(sorted(hazard.name for hazard in condition.hazards)),
        "refusal": condition.refusal and condition.refusal.name,
        "trip": condition.trip.name,
        "tripped_at": condition.tripped_at,
    }


def condition_of(keys: Mapping[str, str]) -> Condition:
    try:
        hazards = frozenset(Hazard[name] for name in keys["hazards"].split())
        refusal = Hazard[keys["refusal"]] if keys["refusal"] else None
        return Condition(hazards, refusal, Hazard[keys["trip"]], float(keys["tripped_at"]))
    except (KeyError, ValueError):
        return Condition()


def sent_at(info: Mapping[str, Any]) -> float:
    """When a message was published, by its sender's system clock, which simulated time does not touch."""
    return info["source_timestamp"] * 1e-9


def age_of(info: Mapping[str, Any], sender: SettableClock) -> float:
    return sender.lateness(sent_at(info), time.monotonic())


def held_for(message: Twist | TwistStamped, info: Mapping[str, Any]) -> float:
    """How old a speed was when it was published, as by a bag or a relay. Both times are the sender's."""
    stamp = seconds_of(message.header.stamp) if isinstance(message, TwistStamped) else 0.0
    return max(0.0, sent_at(info) - stamp) if stamp else 0.0


def is_replayed(node: Node, *topics: str) -> bool:
    """Whether `ros2 bag play` publishes on one of the topics. A publisher's name is discovered late."""
    for topic in topics:
        names = [each.node_name for each in node.get_publishers_info_by_topic(node.resolve_topic_name(topic))]
        if any(name.startswith("rosbag2_player") for name in names):
            return True
        if len(names) > 1 and "_NODE_NAME_UNKNOWN_" in names:
            return True
    return False
