"""The pilot alone, on a clock that only counts, with a robot that does exactly as it is told."""

import math
from itertools import pairwise
from pathlib import Path

import pytest

from robot_bridge.hazards import Hazard, Limit, objection
from robot_bridge.motion import STILL, Pose, Speed
from robot_bridge.orders import Condition, Cycle
from robot_bridge.pilot import signals
from robot_bridge.pilot.core import PLAYED, Pilot
from robot_bridge.pilot.offline import OfflinePilot
from robot_bridge.pilot.operators import Sensing
from support.rig import actions_from

ACTIONS = """
self_driving_seconds: 3
profiles: {cleaning: {tool: on, lamp: blue}, transporting: {speed: 0.1, max_speed: 0.1}}
gestures:
  ahead: {drive: 1}
  back: {drive: -0.3}
  left: {turn: 90}
  go: {cruise: ahead}
  dance: [{tone: 440}, {drive: 0.2}, {wait: 1}, {turn: -90}, {lamp: red}]
  vacuum: {tool: toggle}
  home: dock
  faster: faster
  slower: slower
  arm: arm
  disarm: disarm
  stop: stop
"""
WELL = Condition(frozenset())
SEEN = Sensing("seen", live=True, operator="1")


class Flight:
    def __init__(self, actions, armed=True, **options):
        self.pilot = Pilot(actions, armed=armed, self_driving=True, **options)
        self.now, self.pose, self.orders = 0.0, Pose(), []
        self.sensing, self.condition, self.teleop = SEEN, WELL, None
        self.slip = None  # the share of the speed that the wheels reach; None for no odometry
        self.run(0.1)

    def run(self, seconds):
        for _ in range(round(seconds / 0.05)):
            self.now += 0.05
            if isinstance(order := self.pilot.order, Speed):
                self.pose = self.pose.after(
                    *(0.05 * part * (1 if self.slip is None else self.slip) for part in order)
                )
            if self.slip is not None:
                self.pilot.on_odometry(self.pose, self.now)
            if self.sensing:
                self.pilot.on_sensing({"phone": self.sensing}, self.now)
            if self.condition:
                self.pilot.on_condition(self.condition, self.now)
            if self.teleop:
                self.pilot.on_teleop(self.teleop, self.now)
            self.pilot.tick(self.now)
            self.orders.append(self.pilot.order)
        return self.pilot.status

    def gesture(self, name, seconds=0.0, **details):
        self.pilot.on_gesture(name, ["phone"], self.now, **details)
        return self.run(seconds)


@pytest.fixture
def fly(tmp_path):
    return lambda more="", **options: Flight(actions_from(tmp_path, ACTIONS + more), **options)


def test_a_robot_starts_disarmed(fly):
    flight = fly(armed=False)
    flight.teleop = Speed(0.1, 0)
    assert "Disarmed" in flight.gesture("ahead", 1).reason
    assert set(flight.orders) == {STILL}


def test_armed_at_start_waits_for_the_robot_and_arms_only_once(fly):
    pilot = Pilot(fly().pilot.actions, armed=True)
    pilot.tick(0.0)
    assert not pilot.armed
    pilot.on_condition(WELL, 30.0)
    assert pilot.armed
    pilot.on_condition(WELL._replace(tripped_at=31.0), 31.0)
    pilot.tick(31.1)
    assert not pilot.armed


@pytest.mark.parametrize(
    ("live", "replayed", "simulated", "arms"),
    [
        (True, False, False, True),
        (False, False, False, False),
        (True, True, False, False),
        (False, True, True, True),
    ],
)
def test_a_recording_arms_only_a_simulator(fly, live, replayed, simulated, arms):
    flight = fly(armed=False, simulated=simulated)
    flight.sensing = SEEN._replace(live=live)
    flight.run(0.1)
    status = flight.gesture("arm", replayed=replayed)
    assert (status.armed, status.reason) == (arms, "" if arms else PLAYED)


def test_a_gesture_moves_the_robot_without_waiting_for_a_tick(fly):
    flight = fly()
    flight.gesture("ahead")
    assert flight.pilot.order.forward > 0


@pytest.mark.parametrize("slip", [None, 1.0, 0.6, 1.3])
def test_a_move_goes_by_odometry_where_there_is_some_and_by_time_where_not(fly, slip):
    flight = fly()
    flight.slip = slip
    flight.run(0.1)
    flight.gesture("ahead", 12)
    assert not flight.gesture("left", 6).moving
    assert flight.pose == pytest.approx((1, 0, math.pi / 2), abs=0.015)


@pytest.mark.parametrize("slip", [0.0, -1.0])
def test_odometry_that_is_stuck_or_backwards_ends_the_move(fly, slip):
    flight = fly()
    flight.slip = slip
    assert flight.gesture("ahead", 2).reason == Hazard.STALLED.advice


def test_odometry_that_stops_ends_the_move(fly):
    flight = fly()
    flight.slip = 1.0
    flight.run(0.1)
    flight.gesture("ahead", 0.5)
    flight.slip = None
    assert flight.run(1.5).reason == Hazard.ODOMETRY_SILENT.advice


def test_a_new_gesture_replaces_the_motion_within_the_limits_and_none_queue(fly):
    flight = fly()
    flight.gesture("ahead", 1)
    turned_at = flight.pose.x
    flight.gesture("back", 10)
    assert flight.pose.x == pytest.approx(turned_at - 0.3, abs=0.01)
    speeds = [order.forward for order in flight.orders if order != STILL]
    assert max(map(abs, speeds)) == pytest.approx(0.2)
    assert max(abs(b - a) for a, b in pairwise(speeds)) <= 0.6 * 0.05 + 0.001


def test_a_sequence_runs_in_order(fly):
    flight = fly()
    flight.pilot.take_tunes()
    flight.gesture("dance", 1.8)
    assert [tune.pitches for tune in flight.pilot.take_tunes()] == [(440,)]
    assert (flight.pilot.order, flight.pilot.outputs.lamp) == (STILL, "off")
    flight.run(4)
    assert flight.pose == pytest.approx((0.2, 0, -math.pi / 2), abs=0.01)
    assert flight.pilot.outputs.lamp == "red"


def test_faster_and_slower_change_the_motion_under_way_up_to_the_maximum(fly):
    flight = fly()
    flight.gesture("go", 1)
    speeds = []
    for gesture in ("slower", "faster", "faster", "faster", "faster"):
        flight.gesture(gesture, 1)
        speeds.append(flight.pilot.order.forward)
    assert speeds == pytest.approx([0.2 / 1.4, 0.2, 0.28, 0.392, 0.4])


@pytest.mark.parametrize(
    ("state", "bounded_goes_on"), [("ended", True), ("released", True), ("silent", False), ("lost", False)]
)
def test_only_a_clean_end_lets_a_motion_finish_and_only_a_bounded_one(fly, state, bounded_goes_on):
    for gesture, goes_on in (("ahead", bounded_goes_on), ("go", False)):
        flight = fly()
        flight.gesture(gesture, 0.5)
        flight.sensing = SEEN._replace(state=state)
        assert flight.run(0.05).moving == goes_on


@pytest.mark.parametrize("hiccup", ["recognizer", "pilot"])
def test_a_hiccup_halts_but_does_not_disarm(fly, hiccup):
    flight = fly()
    flight.gesture("ahead", 0.5)
    if hiccup == "pilot":
        flight.now += 0.3
    flight.sensing = None
    flight.run(0.25)
    flight.sensing = SEEN
    status = flight.run(1)
    assert (status.moving, status.armed) == (False, True)
    assert flight.gesture("ahead", 0.5).moving


@pytest.mark.parametrize(("seconds", "armed"), [(0.5, True), (2.0, False)])
def test_losing_the_bridge_for_long_is_a_reconnection(fly, seconds, armed):
    flight = fly()
    flight.condition = None
    flight.run(seconds)
    flight.condition = WELL
    assert flight.run(0.1).armed == armed


def test_a_late_gesture_starts_nothing_but_a_late_stop_still_stops(fly):
    flight = fly()
    assert flight.gesture("ahead", age=0.8).reason == Hazard.GESTURE_LATE.advice
    flight.gesture("ahead", 0.5)
    assert not flight.gesture("stop", age=9).moving


def test_the_gesture_that_a_thawing_recognizer_sends_starts_nothing(fly):
    flight = fly()
    flight.sensing = None
    flight.run(2)
    assert not flight.gesture("ahead").moving
    flight.sensing = SEEN
    flight.run(0.05)
    assert not flight.gesture("ahead").moving


def test_a_gesture_that_ended_before_a_stop_starts_nothing(fly):
    flight = fly()
    flight.pilot.stop(flight.now)
    flight.run(1)
    assert not flight.gesture("ahead", lag=1.1).moving
    assert flight.gesture("ahead", lag=0.1).moving


@pytest.mark.parametrize(
    ("sensing", "hazard"),
    [(SEEN._replace(operator="2"), Hazard.NEW_OPERATOR), (SEEN._replace(state="lost"), Hazard.OPERATOR_AWAY)],
)
def test_the_next_person_must_arm_for_themselves(fly, sensing, hazard):
    flight = fly()
    flight.sensing = sensing
    status = flight.run(5)
    assert (status.armed, status.reason) == (False, hazard.advice)
    assert not flight.pilot.arm(flight.now)
    assert flight.run(5).armed


@pytest.mark.parametrize("hazard", list(Hazard))
def test_each_hazard_does_what_its_row_says(fly, hazard):
    allowed = {
        Limit.NOT_AHEAD: {"back", "left"},
        Limit.REVERSE_ONLY: {"back"},
        Limit.FORWARD_ONLY: {"ahead"},
    }.get(hazard.limit, set())
    for gesture in ("ahead", "back", "left"):
        flight = fly()
        flight.gesture(gesture, 0.3)
        flight.condition = WELL._replace(hazards=frozenset({hazard}))
        status = flight.run(0.05)
        assert status.moving == (gesture in allowed)
        assert status.reason == ("" if status.moving else hazard.advice)
        flight.condition = WELL
        assert flight.run(0.2)[:3] == (hazard.limit is not Limit.DISARM, True, gesture in allowed)


def test_another_hazard_never_permits_more():
    for speed in (Speed(1, 0), Speed(-1, 0), Speed(0, 1)):
        for one in Hazard:
            assert not objection([one], speed) or all(objection([one, other], speed) for other in Hazard)


def test_teleoperation_is_limited_and_lapses(fly):
    flight = fly()
    flight.sensing, flight.teleop = None, Speed(1e300, 0)
    flight.run(2)
    assert flight.pilot.order == pytest.approx((0.4, 0))
    flight.teleop = None
    assert flight.run(0.3).reason == Hazard.TELEOP_SILENT.advice


@pytest.mark.parametrize("speed", [Speed(math.nan, 0), Speed(0.1, math.inf), Speed(-math.inf, math.nan)])
def test_a_speed_that_is_not_finite_halts(fly, speed):
    flight = fly()
    flight.gesture("ahead", 0.5)
    flight.teleop = speed
    assert flight.run(0.05).reason == Hazard.NOT_A_SPEED.advice
    assert flight.pilot.order == STILL


def test_a_key_held_through_a_stop_moves_nothing_until_it_is_pressed_again(fly):
    flight = fly()
    flight.teleop = Speed(0.1, 0)
    assert flight.run(1).moving
    flight.pilot.stop(flight.now)
    assert not flight.run(2).moving
    flight.teleop = None
    flight.run(0.3)
    flight.teleop = Speed(0.1, 0)
    assert flight.run(0.05).moving


def test_a_keyboards_zero_stops_a_gesture_but_a_resting_joystick_does_not(fly):
    flight = fly()
    flight.gesture("ahead", 0.5)
    flight.teleop = STILL
    assert not flight.run(0.5).moving
    assert flight.gesture("ahead", 1).moving


def test_the_task_switches_the_profile_and_a_stop_silences_the_vacuum(fly):
    flight = fly()
    flight.pilot.on_task("Cleaning")
    assert flight.pilot.outputs[:2] == (True, "blue")
    flight.gesture("stop")
    assert not flight.pilot.outputs.tool
    flight.gesture("go", 1)
    assert flight.pilot.outputs.tool
    flight.pilot.on_task("transporting")
    flight.gesture("faster", 1)
    assert (flight.pilot.outputs.tool, flight.pilot.order.forward) == (False, pytest.approx(0.1))


def test_the_tool_leaves_a_motion_alone_and_ends_with_disarming(fly):
    flight = fly()
    flight.gesture("go", 0.5)
    assert flight.gesture("vacuum", 0.5).moving
    assert flight.pilot.outputs.tool
    flight.gesture("disarm")
    flight.gesture("arm")
    assert flight.pilot.armed
    assert not flight.pilot.outputs.tool


def test_a_gesture_is_acknowledged_by_sound_or_by_light(fly):
    flight = fly()
    assert flight.pilot.take_tunes() == [signals.ARMED]
    flight.gesture("left")
    assert flight.pilot.take_tunes() == [signals.OBEYED]
    flight = fly("acknowledge: light")
    flight.run(1)
    flight.gesture("left")
    assert (flight.pilot.take_tunes(), flight.pilot.outputs.lamp) == ([], "green")
    flight.run(1)
    assert flight.pilot.outputs.lamp == "off"


def test_docking_has_a_time_limit(fly):
    flight = fly()
    flight.gesture("home", 2.9)
    assert flight.pilot.order == Cycle("dock")
    assert flight.run(0.2).reason == Hazard.TIME_IS_UP.advice


def test_the_fence_holds_on_every_side_and_lets_the_robot_turn_away(fly):
    flight = fly("fence: {ahead: 0.6, behind: 0.1, left: 0.3, right: 0.2}")
    reached = []
    for _ in range(4):
        assert flight.gesture("go", 10).reason == Hazard.FENCE.advice
        reached.append(flight.pose)
        flight.gesture("left", 3)
    margins = [0.6 - reached[0].x, 0.3 - reached[1].y, 0.1 + reached[2].x, 0.2 + reached[3].y]
    assert all(0 < margin < 0.06 for margin in margins)


def test_the_offline_pilot_follows_gestures_across_any_gap(fly):
    pilot = OfflinePilot(fly().pilot.actions, armed=False)
    assert pilot.gesture("ahead", 0.0) is None
    pilot.set_armed(True, 1.0)
    assert pilot.gesture("ahead", 1.0).action == "drive 1 m"
    assert pilot.gesture("left", 1.7e9).pose.x == pytest.approx(1, abs=0.005)
    assert pilot.finish().heading == pytest.approx(math.pi / 2, abs=0.01)


def test_the_manual_has_a_row_for_each_hazard():
    manual = (Path(__file__).parents[2] / "docs" / "safety.md").read_text(encoding="utf-8")
    assert [hazard for hazard in Hazard if f"| {hazard.limit.value} | {hazard.advice} |" not in manual] == []


def test_it_names_the_arming_gestures_that_the_sensor_in_use_can_make(tmp_path):
    pilot = Flight(actions_from(tmp_path, "gestures: {wave: arm, triangle: arm}"), armed=False).pilot
    assert pilot.status.reason == "Disarmed. To drive, press Arm."
    pilot.on_vocabulary({"wave": ["skeleton"], "triangle": ["skeleton", "phone"]})
    assert pilot.status.reason == "Disarmed. To drive, press Arm, or make the gesture triangle."
