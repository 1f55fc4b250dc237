"""From gestures to wheels on every simulator, in every way that a robot may differ from its specification."""

import math
from dataclasses import fields

import pytest

from robot_bridge.hazards import Hazard
from robot_bridge.motion import STILL, Speed
from robot_bridge.sim.create import CreateQuirks
from robot_bridge.sim.nxt import NxtQuirks
from support.rig import Rig, actions_from

ROBOTS = ("create1", "create2", "nxt")
VARIANTS = [
    *((robot, (), None) for robot in ROBOTS),
    ("create1", ("truncates", "other_checksum"), None),
    ("create1", ("keeps_remainder", "mode_one_too_high"), None),
    ("create1", ("stepped_speed",), 0.03),
    ("create2", tuple(quirk.name for quirk in fields(CreateQuirks)), 0.03),
    *(("nxt", (quirk.name,), None) for quirk in fields(NxtQuirks)),
    ("nxt", (), 0.0),
]
ACTIONS = """
gestures:
  side: {drive: 1}
  corner: {turn: 90}
  nudge: {drive: -0.1}
  glance: {turn: -30}
  curve: {arc: 90, radius: 0.3}
  go: {cruise: ahead}
"""


@pytest.fixture
def actions(tmp_path):
    return actions_from(tmp_path, ACTIONS)


@pytest.mark.parametrize(("robot", "quirks", "latency_s"), VARIANTS, ids=str)
def test_a_square_closes_and_each_move_is_what_was_asked(actions, robot, quirks, latency_s):
    rig = Rig(robot, *quirks, actions=actions, latency_s=latency_s).ready()

    def made(gesture):
        start = rig.robot.pose
        rig.perform(gesture)
        x, y, heading = rig.robot.pose.seen_from(start)
        return x, y, math.degrees(heading)

    for _ in range(4):
        assert made("side")[0] == pytest.approx(1, rel=0.02)
        assert made("corner")[2] == pytest.approx(90, rel=0.04)
    assert math.hypot(*rig.robot.pose[:2]) < 0.05
    assert math.degrees(rig.robot.pose.heading) == pytest.approx(360, abs=5)
    assert made("nudge")[0] == pytest.approx(-0.1, rel=0.07)
    assert made("glance")[2] == pytest.approx(-30, rel=0.07)
    assert made("curve") == pytest.approx((0.3, 0.3, 90), rel=0.06)


@pytest.mark.parametrize("robot", ROBOTS)
def test_a_link_that_delivers_single_bytes_at_full_rate_changes_nothing(actions, robot):
    rig = Rig(robot, actions=actions).ready()
    rig.wire.to_host.byte_s = rig.wire.to_robot.byte_s = 0.0002
    rig.perform("side")
    assert rig.robot.pose.x == pytest.approx(1, rel=0.02)


@pytest.mark.parametrize("robot", ROBOTS)
def test_a_bump_halts_and_allows_only_backing_away(actions, robot):
    rig = Rig(robot, actions=actions).ready()
    rig.gesture("go")
    rig.run(1)
    rig.robot.bumped = True
    rig.run_until(lambda: Hazard.BUMP in rig.driver.hazards, 0.35)
    assert not rig.keeper.moving
    rig.run_until(lambda: not rig.pilot.moving, 0.6)
    assert not rig.gesture("go")
    assert rig.pilot.status.reason == Hazard.BUMP.advice
    rig.run(0.3)
    bumped_at = rig.robot.pose.x
    rig.perform("nudge")
    assert rig.robot.pose.x == pytest.approx(bumped_at - 0.1, abs=0.01)


@pytest.mark.parametrize("robot", ROBOTS)
def test_blocked_wheels_end_the_move(actions, robot):
    rig = Rig(robot, actions=actions).ready()
    rig.robot.blocked = True
    rig.gesture("side")
    rig.run_until(lambda: not rig.pilot.moving, 3.5)
    assert rig.pilot.status.reason == Hazard.STALLED.advice


@pytest.mark.parametrize("robot", ROBOTS)
@pytest.mark.parametrize(("seconds", "armed"), [(0.4, True), (2.0, False)])
def test_a_short_silence_halts_and_a_long_one_disarms(actions, robot, seconds, armed):
    rig = Rig(robot, actions=actions).ready()
    rig.gesture("go")
    rig.run(1)
    rig.wire.to_host.cut = True
    assert rig.run_until(lambda: not rig.robot.driven) < 0.3
    rig.run(seconds - 0.2)
    rig.wire.to_host.mend()
    rig.run(2)
    assert rig.pilot.status[:3] == (armed, True, False)
    assert not rig.robot.driven


@pytest.mark.parametrize("robot", ROBOTS)
@pytest.mark.parametrize("share", [0.02, 0.1, 0.5])
def test_after_any_garbling_the_robot_comes_to_rest_and_is_ready_again(actions, robot, share):
    quirks = () if robot == "nxt" else ("unknown_opcode_eats_a_byte", "start_leaves_wheels_turning")
    rig = Rig(robot, *quirks, actions=actions).ready()
    for attempt in range(8):
        rig.pilot.arm(rig.now)
        assert rig.gesture("go"), rig.pilot.status.reason
        rig.run(0.2)
        rig.wire.to_robot.garbled, rig.wire.to_host.garbled = share, share * (attempt % 2)
        rig.run(1.3)
        rig.pilot.stop(rig.now)
        rig.run(0.1)
        rig.wire.to_robot.mend()
        rig.wire.to_host.mend()
        rig.run(3)
        assert not rig.robot.driven


@pytest.mark.parametrize("robot", ROBOTS)
def test_the_keeper_passes_no_speed_that_is_old_or_not_finite_and_stays_halted_until_told_to_halt(robot):
    rig = Rig(robot).ready()
    keeper, now = rig.keeper, rig.now
    keeper.obey(Speed(0.1, 0), now - 0.3)
    assert not keeper.moving
    keeper.obey(Speed(math.nan, 0), now)
    keeper.obey(Speed(0.1, 0), now)
    assert (keeper.moving, keeper.condition.refusal) == (False, Hazard.NOT_A_SPEED)
    keeper.obey(STILL, now)
    keeper.obey(Speed(1e308, 1e308), now)
    assert max(abs(rig.driver.left.speed), abs(rig.driver.right.speed)) <= rig.driver.top_speed + 1e-9
