import math
import re

import pytest

from robot_bridge.hardware import open_interface as oi
from robot_bridge.hazards import Hazard
from robot_bridge.sim.create import Mode, SimulatedCreate
from support.rig import Rig, actions_from

ACTIONS = """
self_driving_seconds: 60
gestures:
  go: {cruise: ahead}
  ahead: {drive: 1}
  back: {drive: -0.3}
  home: dock
  show: [{tool: on}, {lamp: red}, {tone: [440, 880]}]
  stop: stop
"""


@pytest.fixture(params=["create1", "create2"])
def start(request, tmp_path):
    return lambda *quirks: Rig(request.param, *quirks, actions=actions_from(tmp_path, ACTIONS))


@pytest.mark.parametrize(("generation", "checksum"), [(1, 182), (2, 163)])
def test_the_simulator_gives_the_frame_in_the_specification(generation, checksum):
    robot = SimulatedCreate(generation)
    robot._reading = {29: 537, 13: 0}.get
    robot.receive(bytes([128, 148, 2, 29, 13]))
    assert list(robot.run_until(0.001)) == [19, 5, 29, 2, 25, 13, 0, checksum]


def test_the_simulator_obeys_the_specifications_drive_command_only_in_safe_mode():
    robot, command = SimulatedCreate(1), bytes([137, 255, 56, 1, 244])
    robot.receive(bytes([128]) + command)
    assert not robot.driven
    robot.receive(bytes([131]) + command)
    robot.run_until(1.0)
    left, right = robot.wheels
    assert (left + right) / 2 == pytest.approx(-0.2)
    assert (left + right) / 2 / ((right - left) / 0.258) == pytest.approx(0.5, rel=0.01)


@pytest.mark.parametrize("quirks", [(), ("mode_one_too_high", "other_checksum", "deaf_after_mode_change")])
def test_it_starts_first_drives_in_safe_mode_and_leaves_passive(start, quirks):
    rig = start(*quirks, "start_leaves_wheels_turning").ready()
    assert (rig.written[0], rig.robot.mode) == (128, Mode.SAFE)
    rig.gesture("show")
    rig.gesture("go")
    rig.run(1)
    assert (rig.robot.tool, rig.robot.leds[1:], rig.robot.played[-1:] != []) == (0b111, (255, 255), True)
    assert rig.keeper.report().battery[:2] == (15.2, -0.6)
    rig.driver.halt_blindly()
    rig.driver.take_leave()
    for _ in range(3):
        rig.now += 0.03
        rig.driver.advance(rig.now)
        rig.wire.exchange(rig.driver.take_output(), rig.now)
    robot = rig.robot
    assert (robot.driven, robot.tool, robot.streaming, robot.mode) == (False, 0, False, Mode.PASSIVE)


def heard_at_twice_the_rate(data):
    """What a UART makes of bytes that come at half its baud rate."""
    line = "".join(2 * bit for byte in data for bit in f"0{f'{byte:08b}'[::-1]}1") + 10 * "1"
    return [int(found[::-1], 2) for found in re.findall(r"(?<!0)0(.{8}).", line)]


def test_a_create_2_that_is_mistaken_for_a_create_1_hears_no_command_to_move():
    rig = Rig("create1")
    rig.wire.to_robot.cut = True
    rig.run(1)
    assert 134 in heard_at_twice_the_rate(oi.stream(rig.driver.streams[0]))
    assert not {134, 135, 136, 137, 143, 145, 146} & set(heard_at_twice_the_rate(rig.written))


def test_a_tune_becomes_midi_notes(start):
    rig = start().ready()
    rig.run(1)
    rig.gesture("show")
    rig.run(0.1)
    assert rig.robot.played[-1] == [69, 81]


@pytest.mark.parametrize("quirks", [(), ("mode_one_too_high",)])
@pytest.mark.parametrize(
    ("world", "told"),
    [("cliff", Hazard.SAFE_TRIP), ("wheel_dropped", Hazard.WHEEL_DROP), ("on_charger", Hazard.CHARGER)],
)
def test_after_a_safe_trip_it_stays_still_until_armed_again(start, quirks, world, told):
    rig = start(*quirks).ready()
    rig.gesture("go")
    rig.run(1)
    setattr(rig.robot, world, True)
    rig.run(1)
    assert (rig.robot.driven, rig.pilot.armed, rig.pilot.status.reason) == (False, False, told.advice)
    setattr(rig.robot, world, False)
    rig.run(1)
    assert not rig.gesture("go")
    assert not rig.pilot.arm(rig.now)
    rig.gesture("go")
    rig.run_until(lambda: rig.robot.driven, 0.1)


def test_it_can_back_away_from_a_cliff_but_not_approach_it(start):
    rig = start()
    rig.robot.cliff = True
    assert not rig.ready().gesture("ahead")
    rig.perform("back")
    assert rig.robot.pose.x == pytest.approx(-0.3, abs=0.01)


def test_a_robot_on_its_charger_is_left_to_charge(start):
    rig = start()
    rig.robot.on_charger = True
    rig.run(2)
    assert (rig.robot.mode, rig.pilot.status.reason) == (Mode.PASSIVE, Hazard.CHARGER.advice)
    assert rig.keeper.report().battery.charging


def test_docking_is_asked_for_once_and_a_stop_takes_the_robot_back(start):
    rig = start("deaf_after_mode_change").ready()
    rig.gesture("home")
    rig.run(2)
    assert (rig.robot.cycle, rig.robot.driven) == (143, True)
    assert rig.keeper.report().pose.x == pytest.approx(rig.robot.pose.x, abs=0.11)
    rig.gesture("stop")
    assert rig.run_until(lambda: not rig.robot.driven) < 0.02
    rig.run(1)
    assert (rig.robot.mode, rig.pilot.armed) == (Mode.SAFE, True)


def test_a_robot_that_has_docked_is_left_to_charge(start):
    rig = start().ready()
    rig.gesture("home")
    rig.run(1)
    rig.robot.on_charger, rig.written = True, b""
    rig.run(2)
    assert (rig.pilot.status.reason, 131 in rig.written) == (Hazard.CHARGER.advice, False)


@pytest.mark.parametrize("seconds", [0.5, 1.0, 1.03, 1.06, 1.09, 3.0])
def test_with_its_link_cut_a_create_drives_on_and_halts_once_it_is_back(start, seconds):
    rig = start("start_leaves_wheels_turning", "deaf_after_mode_change").ready()
    rig.gesture("go")
    rig.run(1)
    rig.wire.to_host.cut = rig.wire.to_robot.cut = True
    rig.run(seconds)
    assert rig.robot.driven
    rig.wire.to_host.cut = rig.wire.to_robot.cut = False
    assert rig.run_until(lambda: not rig.robot.driven) < 0.3


def test_a_halt_gets_through_after_a_command_that_was_cut_short(start):
    rig = start().ready()
    rig.gesture("go")
    rig.run(1)
    rig.robot.receive(bytes([145, 0]))
    rig.gesture("stop")
    assert rig.run_until(lambda: not rig.robot.driven) < 0.02


def test_a_cycle_that_garbling_started_is_ended_although_half_a_command_is_pending(start):
    rig = start().ready()
    rig.perform("back")
    rig.robot.receive(bytes([135, 149, 200]))
    assert rig.run_until(lambda: not rig.robot.driven) < 0.3


def test_a_speed_that_the_robot_misheard_is_noticed_and_halted(start):
    rig = start().ready()
    rig.perform("back")
    rig.run(1)
    rig.robot.requested = (300, 300)
    assert rig.run_until(lambda: not rig.robot.driven) < 0.3


@pytest.mark.parametrize(("count", "gesture", "metres"), [(32700, "ahead", 1), (-32700, "back", -0.3)])
def test_encoders_may_wrap(tmp_path, count, gesture, metres):
    rig = Rig("create2", actions=actions_from(tmp_path, ACTIONS))
    rig.robot.encoders = [count, count + math.copysign(30, count)]
    rig.ready().perform(gesture)
    assert rig.robot.pose == pytest.approx((metres, 0, 0), abs=0.005)
    assert rig.keeper.report().pose == pytest.approx(rig.robot.pose, abs=0.003)


def test_a_reading_that_a_create_1_lost_on_the_way_does_not_lengthen_the_drive(tmp_path):
    rig = Rig("create1", actions=actions_from(tmp_path, ACTIONS)).ready()
    rig.gesture("ahead")
    rig.run(1)
    rig.run_until(lambda: 20 in rig.robot._streamed)
    rig.wire.to_host.garbled = 0.5
    rig.run(0.02)
    rig.wire.to_host.mend()
    rig.run_until(lambda: not rig.pilot.moving)
    assert rig.robot.pose.x == pytest.approx(1, abs=0.01)
