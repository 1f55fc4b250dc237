import math
from itertools import pairwise

import pytest
from nxt import motor, sensor
from nxt.brick import Brick
from nxt.sensor.generic import Ultrasonic

from robot_bridge.hardware import telegrams
from robot_bridge.hazards import Hazard
from robot_bridge.sim.create import SimulatedCreate
from robot_bridge.sim.nxt import SimulatedNxt
from support.rig import Rig, actions_from

ACTIONS = """
gestures:
  go: {cruise: ahead}
  reverse: {cruise: back}
  ahead: {drive: 0.5}
  back: {drive: -0.2}
  left: {turn: 90}
  slower: slower
  show: [{lamp: blue}, {tone: [440, 880]}]
  dark: {lamp: off}
"""


@pytest.fixture
def start(tmp_path):
    def start(*quirks, more="", **options):
        return Rig("nxt", *quirks, actions=actions_from(tmp_path, ACTIONS + more), **options).ready()

    return start


class Radio:
    """Lets nxt-python talk to the simulator directly, as a second opinion on its bytes."""

    type = "bluetooth"

    def __init__(self, robot):
        self.robot = robot

    def send(self, telegram):
        self.robot.receive(telegrams.framed(telegram))
        self.reply = self.robot.run_until(self.robot.now + 0.03)

    def recv(self):
        return self.reply[2:]

    def close(self):
        pass


def test_the_bytes_are_those_of_the_specification():
    assert telegrams.run_motor(1, 50, 360).hex() == "0c0080040132070100206801" + "0000"
    assert telegrams.run_motor(telegrams.ALL_MOTORS, 0, 0).hex() == "0c008004ff000701002000000000"
    assert telegrams.coast(telegrams.ALL_MOTORS).hex() == "0c008004ff000000000000000000"
    assert telegrams.reset_count(0, reply=True).hex() == "0300002100"
    robot = SimulatedNxt()
    robot.receive(bytes.fromhex("02000188 0200000b"))
    assert robot.run_until(0.01) == bytes.fromhex("0700 0288 00 7c011d01 0500 020b 00 401f")


def test_nxt_python_understands_the_simulator_whose_limits_pile_up():
    robot = SimulatedNxt(name="Ada")
    robot.echo_cm = 42
    brick = Brick(Radio(robot))
    assert brick.get_device_info()[0] == "Ada"
    assert brick.get_sensor(sensor.Port.S4, Ultrasonic, False).get_distance() == 42
    for _ in range(3):
        robot.receive(telegrams.run_motor(1, 20, 200))
    robot.run_until(robot.now + 5)
    *_, run_state, _, _, _, rotation = brick.get_output_state(motor.Port.B)
    assert (run_state, rotation) == (motor.RunState.IDLE, pytest.approx(600, abs=20))


@pytest.mark.parametrize("quirks", [(), ("old_firmware",), ("old_firmware", "weak_motors", "slow_radio")])
@pytest.mark.parametrize(
    "history",
    [
        [("go", 0.1)],
        [("go", 20)],
        [("go", 2), ("reverse", 0.5)],
        [("reverse", 2), ("go", 1.1), ("left", 0.6)],
        [("go", 2), ("slower", 0.05), ("slower", 0.05), ("slower", 0.2)],
        [("ahead", 2.75)],
    ],
    ids=str,
)
def test_with_its_link_cut_the_brick_halts_by_itself_within_a_second(start, quirks, history):
    rig = start(*quirks)
    for gesture, seconds in history:
        rig.gesture(gesture)
        rig.run(seconds)
    assert rig.robot.driven
    rig.wire.to_robot.cut = rig.wire.to_host.cut = True
    assert rig.run_until(lambda: not (rig.robot.driven or any(rig.robot.wheels))) < 1.0


@pytest.mark.parametrize("quirks", [(), ("old_firmware",)])
def test_the_leash_never_runs_out_while_the_link_holds(start, quirks):
    rig = start(*quirks)
    rig.gesture("go")
    rig.run(1)
    for _ in range(500):
        rig.run(0.01)
        assert min(rig.robot.wheels) > 0.19


def test_one_query_is_in_flight_and_a_motor_command_does_not_wait_for_it(start):
    rig = start("slow_radio")
    answer, asked = rig.robot._answer, []
    rig.robot._answer = lambda telegram: (
        asked.extend([rig.robot.now] * (telegram[0] < 0x80)) or answer(telegram)
    )
    for _ in range(5):
        rig.gesture("go")
        assert rig.run_until(lambda: rig.robot.driven) < 0.038 + 0.015
        rig.pilot.stop(rig.now)
        rig.run(0.63)
    assert min(b - a for a, b in pairwise(asked)) > 2 * 0.038


def test_motor_ports_directions_and_geometry_are_settings(start):
    robot = SimulatedNxt(wheel_diameter=0.056, track=0.15, wheel_motors=((2, -1), (0, 1)))
    rig = start(
        robot=robot, wheel_diameter=0.056, track=0.15, left_motor="C", right_motor="A", left_reversed=True
    )
    rig.perform("ahead", "left")
    assert robot.pose == pytest.approx((0.5, 0, math.pi / 2), abs=0.03)


def test_the_colour_sensor_is_an_eye_or_a_lamp_and_tones_play_in_turn(start):
    rig = start()
    rig.robot.floor_color = "yellow"
    rig.run(2)
    assert rig.keeper.report()[5:] == ("yellow", math.inf, "NXT 'NXT', firmware 1.29")
    assert rig.keeper.report().battery.volts == 8.0
    rig.gesture("show")
    rig.run(1)
    assert (rig.robot.sensors[2][0], rig.robot.played[-2:], rig.driver.floor_color) == (0x10, [440, 880], "")
    rig.gesture("dark")
    rig.run_until(lambda: rig.driver.floor_color == "yellow")


def test_a_near_echo_stops_the_robot_but_lets_it_turn(start):
    rig = start()
    rig.gesture("go")
    rig.run(1)
    rig.robot.echo_cm = 20
    rig.run_until(lambda: not rig.pilot.moving, 1.0)
    assert (rig.pilot.status.reason, rig.driver.range) == (Hazard.OBSTACLE.advice, 0.2)
    rig.perform("left")
    assert rig.robot.pose.heading == pytest.approx(math.pi / 2, abs=0.05)


@pytest.mark.parametrize(("towards", "away", "side"), [("go", "reverse", 1), ("reverse", "go", -1)])
@pytest.mark.parametrize("tape_from", [0.3, 0.305, 0.31, 0.315])
def test_a_strip_of_tape_holds_the_robot_even_after_it_has_rolled_past(start, towards, away, side, tape_from):
    rig = start("slow_radio", more="fence: {color: black}")

    def look_down():
        rig.robot.floor_color = (
            "black" if tape_from < side * rig.robot.pose.x < tape_from + 0.025 else "white"
        )
        return not rig.pilot.moving

    rig.run_until(lambda: rig.pilot.status.ready and rig.driver.floor_color)
    rig.run(1)
    assert rig.gesture(towards)
    rig.run_until(look_down, 5)
    rig.robot.floor_color = "white"
    rig.run(1)
    assert side * rig.robot.pose.x < tape_from + 0.05
    assert not rig.gesture(towards)
    assert rig.gesture(away)
    rig.run_until(lambda: look_down() or side * rig.robot.pose.x < 0.1)
    assert rig.gesture(towards)


def test_a_fence_of_colour_without_a_sensor_lets_nothing_move(tmp_path):
    rig = Rig("nxt", "no_sensors", actions=actions_from(tmp_path, ACTIONS + "fence: {color: black}"))
    rig.run(2)
    assert not rig.gesture("go")
    assert rig.pilot.status.reason == Hazard.FLOOR_UNSEEN.advice


def test_the_brick_is_kept_awake(start):
    rig = start()
    rig.robot.sleeps_at = rig.now + 15
    rig.run(30)
    assert rig.pilot.armed


def test_a_program_started_on_the_brick_upsets_neither_odometry_nor_the_bumper(start):
    rig = start()
    rig.perform("ahead")
    for each in rig.robot.motors:
        each.rotation = 0.0
    rig.robot.sensors, rig.robot.bumped = [(0, 0, 0.0)] * 4, True
    rig.run(2)
    assert rig.keeper.report().pose == pytest.approx(rig.robot.pose, abs=0.01)
    assert rig.driver.hazards == {Hazard.BUMP}


@pytest.mark.parametrize("generation", [1, 2])
def test_a_create_that_is_mistaken_for_a_brick_does_not_move(generation):
    rig = Rig("nxt", robot=SimulatedCreate(generation))
    rig.robot.receive(bytes([128]))
    rig.run(3)
    assert (rig.driver.connected, rig.robot.pose) == (False, (0, 0, 0))
