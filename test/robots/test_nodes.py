"""The pilot and the bridge as other nodes meet them."""

import itertools
import math
import re
import signal
import subprocess
import time

import psutil
import pytest
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import BatteryState, Joy, Range
from std_msgs.msg import Bool, String

from gesture_bringup.graph.supervisor import is_alive
from gesture_perception.messages import rows_of
from gesture_perception.ros.keyed import keyed
from gesture_perception.ros.node import LATCHED
from gesture_perception.ros.sensors import buttons_message, stamp_at
from robot_bridge.actions.taught import write_action
from robot_bridge.hazards import Hazard
from robot_bridge.motion import STILL, Pose, Speed
from robot_bridge.pilot.core import PLAYED
from robot_bridge.ros import topics
from robot_bridge.sim.create import Mode
from support.command import GESTURE
from support.robots import Simulator
from support.ros import wait_until

pytestmark = pytest.mark.live
PILOT, BRIDGE = "robot_bridge.ros.pilot", "robot_bridge.ros.bridge"
ANOTHER_HOSTS_TIME = stamp_at(12345.0)


class Cockpit:
    """Plays a recognizer whose operator is always in view, and reads the pilot's state."""

    def __init__(self, ros):
        self._states = ros.collect(DiagnosticArray, "pilot/state")
        self._events = ros.publisher(DiagnosticArray, "gesture/events")
        sensing = ros.publisher(DiagnosticArray, "gesture/sensing")
        heartbeat = keyed(ANOTHER_HOSTS_TIME, [("phone", {"state": "seen", "live": True})])
        ros.node.create_timer(0.05, lambda: sensing.publish(heartbeat))
        self.wait_for(hearing="true", ready="true")

    @property
    def state(self):
        return rows_of(self._states[-1])[0][1] if self._states else {}

    def wait_for(self, **values):
        wait_until(lambda: values.items() <= self.state.items(), f"the pilot to say {values}")

    def gesture(self, name, publisher=None):
        done = int(self.state["done"]) + 1
        event = keyed(ANOTHER_HOSTS_TIME, [(name, {"sensors": "phone", "fired": 1.5})])
        (publisher or self._events).publish(event)
        self.wait_for(done=str(done))


def other_node(ros, name):
    return rclpy.create_node(name, namespace=ros.namespace, context=ros.node.context)


@pytest.mark.parametrize("stamped", [False, True])
def test_any_ros_base_is_driven_by_its_odometry_and_by_the_keyboard(ros, stamped):
    ros.start(PILOT, robot="none", armed=True, stamped=stamped)
    kind = TwistStamped if stamped else Twist
    commands, motions = ros.collect(kind, "cmd_vel"), ros.collect(DiagnosticArray, "pilot/motions")
    odom, base = ros.publisher(Odometry, "odom"), {"pose": Pose(3, 4, 3), "at": time.monotonic()}

    def roll_with_slip():
        speed, now = topics.speed_of(commands[-1]) if commands else STILL, time.monotonic()
        base.update(pose=base["pose"].after(*(0.7 * part * (now - base["at"]) for part in speed)), at=now)
        odom.publish(topics.odometry(base["pose"], speed, ANOTHER_HOSTS_TIME))

    ros.node.create_timer(0.03, roll_with_slip)
    cockpit = Cockpit(ros)
    assert commands == []
    cockpit.gesture("swipe_left")
    cockpit.wait_for(moving="false")
    assert base["pose"].heading == pytest.approx(3 + math.pi / 2, abs=0.05)
    wait_until(lambda: motions, "word of the motion")
    assert rows_of(motions[0])[0][1] == {"gesture": "swipe_left", "action": "turn 90 deg", "fired": "1.5"}

    keys, fast = ros.publisher(kind, "cmd_vel_in"), Speed(5.0, 0.0)
    key = topics.stamped_twist(fast, stamp_at(0)) if stamped else topics.twist(fast)
    wait_until(lambda: keys.publish(key) or topics.speed_of(commands[-1]).forward > 0.399, "full speed")
    wait_until(lambda: topics.speed_of(commands[-1]) == STILL, "the halt after the last key")
    assert max(topics.speed_of(command).forward for command in commands) == pytest.approx(0.4)


def test_a_bridge_publishes_what_its_robot_senses_and_cmd_vel_stays_untouched(ros, tmp_path):
    kinds = {"odom": Odometry, "battery": BatteryState, "color": String, "range": Range}
    heard = {topic: ros.collect(kind, topic) for topic, kind in kinds.items()}
    with Simulator("nxt", tmp_path) as sim:
        sim.robot.floor_color, sim.robot.echo_cm = "green", 80
        ros.start(PILOT, robot="nxt", armed=True)
        ros.start(BRIDGE, robot="nxt", port=sim.port)
        buttons, cockpit = ros.publisher(Joy, "phone/buttons"), Cockpit(ros)
        cockpit.gesture("push")
        wait_until(lambda: sim.pose.x > 0.02, "the robot to drive")
        buttons.publish(buttons_message(1.0, hold=False, stop=True))
        sim.wait_until_still()
        wait_until(
            lambda: all(heard.values()) and abs(topics.pose_of(heard["odom"][-1]).x - sim.pose.x) < 0.002
        )
    assert sim.pose.x < 0.45
    assert (heard["battery"][-1].voltage, heard["color"][-1].data) == (8.0, "green")
    assert heard["range"][-1].range == pytest.approx(0.8)
    assert ros.node.count_publishers("cmd_vel") == 0


def test_a_playing_bag_neither_arms_nor_drives_a_real_robot(ros, tmp_path):
    with Simulator("create2", tmp_path) as sim:
        ros.start(PILOT, robot="create2")
        ros.start(BRIDGE, robot="create2", port=sim.port)
        cockpit, player = Cockpit(ros), other_node(ros, "rosbag2_player")
        relay = ros.publisher(TwistStamped, "drive")
        relay.publish(topics.stamped_twist(Speed(0.2, 0), stamp_at(time.time() - 1)))
        time.sleep(0.3)
        played = player.create_publisher(DiagnosticArray, "gesture/events", 10)
        drive = player.create_publisher(TwistStamped, "drive", 10)
        cockpit.wait_for(reason=Hazard.BAG_DRIVES.advice)
        for _ in range(10):
            drive.publish(topics.stamped_twist(Speed(0.2, 0), stamp_at(time.time())))
            time.sleep(0.03)
        time.sleep(0.3)
        player.destroy_publisher(drive)
        cockpit.wait_for(ready="true")
        wait_until(played.get_subscription_count)
        wait_until(lambda: cockpit.gesture("wave", played) or cockpit.state["reason"] == PLAYED, "a refusal")
        cockpit.gesture("wave")
        assert (cockpit.state["armed"], cockpit.state["reason"], sim.changes) == ("false", PLAYED, [])
        player.destroy_node()
        wait_until(
            lambda: cockpit.gesture("wave") or cockpit.state["armed"] == "true", "a live gesture to arm"
        )


def test_teaching_disarms_until_the_last_teacher_has_finished_or_gone(ros, tmp_path):
    taught = tmp_path / "taught.yaml"
    ros.start(PILOT, robot="none", armed=True, taught_actions=taught)
    cockpit, visitor = Cockpit(ros), other_node(ros, "visitor")
    phone, console = (
        ros.publisher(Bool, "teaching", LATCHED),
        visitor.create_publisher(Bool, "teaching", LATCHED),
    )
    wait_until(console.get_subscription_count)
    console.publish(Bool(data=True))
    cockpit.wait_for(armed="false", reason=Hazard.TEACHING.advice)
    time.sleep(0.6)
    phone.publish(Bool(data=False))
    time.sleep(1.2)
    assert not ros.call("arm").success
    visitor.destroy_node()
    cockpit.wait_for(ready="true", armed="false")
    assert ros.call("arm").success

    write_action(taught, "salute", "{turn: 720}")
    ros.publisher(DiagnosticArray, "gesture/vocabulary", LATCHED).publish(
        keyed(stamp_at(0), [("salute", {})])
    )
    wait_until(lambda: cockpit.gesture("salute") or cockpit.state["action"] == "turn 720 deg")
    assert ros.call("disarm").success
    cockpit.wait_for(armed="false", moving="false")


def test_a_robot_that_never_answers_gets_one_message_and_ctrl_c_does_not_wait_for_it(ros, tmp_path, capfd):
    with (
        Simulator("create1", tmp_path) as a,
        Simulator("create2", tmp_path) as b,
        Simulator("nxt", tmp_path) as c,
    ):
        a.robot.baud = 19200
        b.wire.to_host.cut = c.wire.to_host.cut = True
        impatient = [ros.start(BRIDGE, robot=sim.port.stem, port=sim.port, answer_s=1.0) for sim in (a, b, c)]
        assert [bridge.wait(30) for bridge in impatient] == [1, 1, 1]
        errors = capfd.readouterr().err
        assert sorted(re.findall(r"\.port: no (.*?) answers", errors)) == ["Create 1", "Create 2", "NXT"]
        assert (errors.count("Error:"), "Traceback" in errors) == (3, False)
        asked, patient = len(c.chunks), ros.start(BRIDGE, robot="nxt", port=c.port, answer_s=600.0)
        wait_until(lambda: len(c.chunks) > asked)
        patient.send_signal(signal.SIGINT)
        assert patient.wait(30) == 0
    assert a.changes == b.changes == c.changes == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_however_a_run_ends_it_leaves_no_wheel_turning_and_no_process(ros, tmp_path, number):
    with Simulator("create2", tmp_path) as sim:
        call = ["run", "--robot", "create2", "--port", sim.port, "--armed", "--nodes", "pilot,bridge"]
        run = ros.spawn([*GESTURE, *call, "--namespace", ros.namespace], stdout=subprocess.DEVNULL)
        keys = ros.publisher(Twist, "cmd_vel_in")
        # A key that is down through a hiccup of the start moves nothing until it is let go.
        presses = itertools.cycle([Speed(0.2, 0)] * 40 + [STILL])
        ros.node.create_timer(0.05, lambda: keys.publish(topics.twist(next(presses))))
        sim.wait_until_driven()
        family = psutil.Process(run.pid).children(recursive=True)
        assert any("robot_bridge.keeper" in process.cmdline() for process in family)
        run.send_signal(number)
        wait_until(lambda: not any(map(is_alive, family)), "every process to end")
        sim.wait_until_still()
        wait_until(
            lambda: sim.robot.mode == Mode.PASSIVE and not sim.robot.streaming, "the robot to be let go"
        )
