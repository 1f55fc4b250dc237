"""`gesture doctor` and `gesture calibrate`."""

import math
import signal
import subprocess
from dataclasses import asdict, replace

import pytest

from gesture_bringup.doctor import computer
from gesture_perception.errors import InputError
from robot_bridge.hardware.settings import Settings
from robot_bridge.hardware.settings_file import save_settings, saved_settings, settings_path
from robot_bridge.sim.create import Mode
from robot_bridge.sim.nxt import SimulatedNxt
from robot_bridge.workshop.calibration import calibrate
from support.command import GESTURE, gesture, gesture_json, refusal
from support.rig import Rig
from support.robots import Simulator


@pytest.mark.live
@pytest.mark.parametrize(
    ("robot", "quirks", "baud", "said"),
    [
        ("create1", (), None, "--robot create1"),
        ("create2", (), 19200, "baud: 19200"),
        ("nxt", ("old_firmware",), None, "update it to 1.29"),
    ],
)
def test_the_doctor_names_the_robot_and_moves_nothing(tmp_path, robot, quirks, baud, said):
    with Simulator(robot, tmp_path, *quirks) as sim:
        sim.robot.baud = baud or sim.robot.baud
        if robot != "nxt":
            sim.robot.mode = Mode.PASSIVE  # in which a brick's requests would set it cleaning
        findings = gesture_json("doctor", "--port", sim.port)
    assert f"gesture run --phone --robot {robot}" in findings[0]["advice"]
    assert said in findings[-1]["advice"]
    assert sim.changes == []


def test_the_doctor_refuses_a_port_that_does_not_exist(tmp_path):
    assert "no such port" in refusal("doctor", "--port", tmp_path / "tty")


def test_the_doctor_finds_ros_and_cameras(tmp_path):
    files = {
        "dev/video0": "",
        "sys/class/video4linux/video0/name": "Good Cam\n",
        "sys/class/video4linux/video1/index": "1\n",
        "sys/class/video4linux/video2/name": "Locked Cam\n",
        "sys/bus/usb/devices/1-1/idVendor": "045e\n",
        "sys/bus/usb/devices/1-1/idProduct": "02ae\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    good, locked, kinect, _ = computer.check_cameras(tmp_path)
    assert (good.ok, good.advice) == (True, "To use it: gesture run --camera 0")
    assert (locked.ok, "usermod -aG video" in locked.advice, "Kinect" in kinect.what) == (False, True, True)
    assert [finding.ok for finding in computer.check_ros()] == [True]


@pytest.mark.parametrize(("address", "ok"), [("127.0.0.1", False), ("192.0.2.7", True)])
def test_the_doctor_says_whether_a_phone_can_reach_the_computer(monkeypatch, address, ok):
    monkeypatch.setattr(computer, "public_name", lambda _: address)
    assert [finding.ok for finding in computer.check_network()] == [ok]


class Pupil:
    """Answers from what the simulated robot really did."""

    def __init__(self, robot):
        self.robot = robot

    def move(self, settings, speed, seconds):
        self.robot.now, self.start = 0.0, self.robot.pose
        rig = Rig("nxt", robot=self.robot, **asdict(settings)).ready()
        for _ in range(round(seconds / 0.05)):
            rig.pilot.on_teleop(speed, rig.now)
            rig.run(0.05)
        self.wheels = self.robot.wheels
        rig.run(1)
        return rig.keeper.report().pose

    def wait(self, instruction):
        pass

    def choose(self, question, answers):
        if "Which way" in question:
            return "ahead" if sum(self.wheels) > 0 else "back"
        return "left" if self.wheels[0] else "right" if self.wheels[1] else "none"

    def measure(self, question, low, high):
        moved = self.robot.pose.seen_from(self.start)
        return 100 * moved.x if "centimetres" in question else math.degrees(moved.heading)


def test_calibration_finds_how_a_brick_is_built():
    pupil = Pupil(SimulatedNxt(wheel_diameter=0.056, track=0.16, wheel_motors=((2, -1), (0, 1))))
    found = calibrate(Settings(), pupil, pupil.move, find_motors=True)
    assert (found.wheel_diameter, found.track) == pytest.approx((0.056, 0.16), rel=0.01)
    assert (found.left_motor, found.left_reversed, found.right_motor, found.right_reversed) == (
        "C",
        True,
        "A",
        False,
    )


@pytest.mark.live
def test_calibrating_from_the_command_line_saves_what_the_ruler_said(tmp_path):
    with Simulator("create2", tmp_path) as sim:
        call = [*GESTURE, "calibrate", "--robot", "create2", "--port", sim.port]
        done = subprocess.run(
            call, input="\n0.5\n55 m\n55,0 cm\n\n360°\n", capture_output=True, text=True, timeout=90
        )
    assert done.returncode == 0, done.stderr
    assert "that should be from" in done.stdout + done.stderr
    found = saved_settings("create2", str(sim.port))
    assert found.wheel_diameter == pytest.approx(0.072 * 0.55 / sim.pose.x, rel=0.01)
    assert found.track == pytest.approx(0.235 * found.wheel_diameter / 0.072 * sim.degrees / 360, rel=0.01)


@pytest.mark.live
def test_a_bricks_motors_are_named_by_first_letters(tmp_path):
    with Simulator("nxt", tmp_path) as sim:
        done = gesture("calibrate", "--robot", "nxt", "--port", sim.port, input="\nup\nL\na\n\nr\nb\n")
    assert "type left or right or none" in done.stdout + done.stderr
    assert "Put the robot on the floor" in done.stdout


@pytest.mark.live
def test_ctrl_c_during_calibration_halts_the_robot_and_saves_nothing(tmp_path):
    with Simulator("create2", tmp_path) as sim:
        call = [*GESTURE, "calibrate", "--robot", "create2", "--port", sim.port]
        with subprocess.Popen(call, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
            process.stdin.write(b"\n")
            process.stdin.flush()
            sim.wait_until_driven()
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 1
        sim.wait_until_still()
    assert sim.pose.x < 0.45
    assert not settings_path().exists()


def test_settings_are_kept_by_robot_and_port():
    ada = replace(Settings(), track=0.15, left_motor="A", left_reversed=True, touch_port=0)
    save_settings("nxt", "Ada", ada)
    save_settings("nxt", "00:16:53:01:02:03", replace(ada, track=0.2))
    assert saved_settings("nxt", "ada") == ada
    assert saved_settings("nxt", "00:16:53:01:02:03").track == 0.2
    assert saved_settings("nxt", "Grace") == Settings()
    settings_path().write_text("nxt: {Ada: {left_motor: C}}")
    with pytest.raises(InputError, match=r"robots\.yaml: left_motor and right_motor are both C"):
        saved_settings("nxt", "Ada")
