"""Everything that can go wrong, what it does to the robot, and what the operator is told."""

from collections.abc import Collection
from enum import Enum

from robot_bridge.motion import STILL, Speed


class Limit(Enum):
    NOT_AHEAD = "may turn or back up"
    REVERSE_ONLY = "may only back up"
    FORWARD_ONLY = "may only drive ahead"
    STOP = "halts"
    DISARM = "halts and disarms"

    def permits(self, speed: Speed) -> bool:
        return speed == STILL or {
            Limit.NOT_AHEAD: speed.forward <= 0,
            Limit.REVERSE_ONLY: speed.forward < 0,
            Limit.FORWARD_ONLY: speed.forward > 0,
        }.get(self, False)


class Hazard(Enum):
    """A new hazard is a new row. Where several hold, the operator is told of the first."""

    NO_ROBOT = Limit.DISARM, "The robot is not connected. Check its power and its link, then arm."
    BRIDGE_SILENT = Limit.DISARM, "The pilot lost touch with the bridge. Check the network, then arm again."
    WHEEL_DROP = Limit.DISARM, "A wheel is off the floor. Put the robot down, then arm again."
    CHARGER = Limit.DISARM, "The robot is on its charger. Take it off, then arm again."
    SAFE_TRIP = Limit.DISARM, "The robot stopped itself, as it does at an edge. Check it, then arm again."
    TEACHING = Limit.DISARM, "Gestures are being taught. Finish teaching, then arm again."
    NEW_OPERATOR = Limit.DISARM, "Somebody else has taken over the sensor. Arm again."
    OPERATOR_AWAY = Limit.DISARM, "The operator went away. Step into view or open the phone's page, then arm."

    LINK_QUIET = Limit.STOP, "The robot's replies are missing or garbled. Check the cable, or move closer."
    PILOT_SILENT = Limit.STOP, "The bridge does not hear the pilot."
    COMMAND_LATE = Limit.STOP, "The pilot's commands came late. Is the computer overloaded?"
    BAG_DRIVES = Limit.STOP, "A bag is playing on the drive topic. Play only its sensor topics."
    CLOCK_PAUSED = Limit.STOP, "Simulated time is paused."
    RECOGNIZER_SILENT = Limit.STOP, "The recognizer is not heard."
    SENSOR_SILENT = Limit.STOP, "The sensor's data stopped. Check the camera or the phone."
    OPERATOR_LOST = Limit.STOP, "The operator is gone. Step into view, or open the phone's page."
    INPUT_ENDED = Limit.STOP, "This motion lasts only while the sensor streams, and it has ended."
    GESTURE_LATE = Limit.STOP, "The gesture arrived too late to be obeyed. Make it again."
    TELEOP_SILENT = Limit.STOP, "Teleoperation has stopped."
    NOT_A_SPEED = Limit.STOP, "A speed that is not a finite number was refused."
    ODOMETRY_SILENT = Limit.STOP, "Odometry stopped during the motion."
    STALLED = Limit.STOP, "The robot does not move as told. Free it, or run `gesture calibrate`."
    TIME_IS_UP = Limit.STOP, "The robot drove by itself for as long as is allowed."
    FENCE = Limit.STOP, "The robot is at the fence. Turn or back away."
    FLOOR_UNSEEN = Limit.STOP, "The fence needs the colour sensor, which gives no reading. Check its port."

    CLIFF = Limit.REVERSE_ONLY, "There is an edge ahead. Back away."
    BUMP = Limit.REVERSE_ONLY, "The bumper is pressed. Back away."
    LINE_AHEAD = Limit.REVERSE_ONLY, "The robot has reached the fence's colour. Back away."
    LINE_BEHIND = Limit.FORWARD_ONLY, "The robot has backed onto the fence's colour. Drive ahead."
    OBSTACLE = Limit.NOT_AHEAD, "Something is close ahead. Turn or back away."

    def __init__(self, limit: Limit, advice: str) -> None:
        self.limit, self.advice = limit, advice


def objection(active: Collection[Hazard], speed: Speed) -> Hazard | None:
    """The first hazard that forbids this speed."""
    return first([hazard for hazard in active if not hazard.limit.permits(speed)])


def strictest(active: Collection[Hazard], *limits: Limit) -> Hazard | None:
    """The first hazard that has one of these limits."""
    return first([hazard for hazard in active if hazard.limit in limits])


def first(active: Collection[Hazard]) -> Hazard | None:
    return min(active, key=list(Hazard).index) if active else None
