"""The fault matrix, judged by the simulated wheels. Its times are in benchmarks/bench_faults.py."""

import time

import pytest

from support.faults import FAULTS, ROBOTS, Stack, inflict
from support.ros import wait_until

pytestmark = pytest.mark.live
CASES = [(robot, fault) for robot in ROBOTS for fault in FAULTS if robot in fault.robots]


@pytest.fixture(scope="module")
def stack_for(tmp_path_factory):
    running = []

    def stack_for(robot):
        if running and running[0].kind != robot:
            running.pop().close()
        if not running:
            running.append(Stack(robot, tmp_path_factory.mktemp(robot)))
        return running[0]

    yield stack_for
    running.pop().close()


@pytest.mark.parametrize(("robot", "fault"), CASES, ids=[f"{robot}-{fault.name}" for robot, fault in CASES])
def test_the_wheels_halt_and_nothing_moves_afterwards(stack_for, robot, fault):
    stack = stack_for(robot)
    _, halted_at = inflict(stack, fault)
    if robot not in fault.out_of_reach:
        fault.meanwhile(stack)
    stack.revive()
    if fault.disarms:
        assert stack.state()["armed"] == "false"
        stack.announce("push")
    time.sleep(0.4)  # for whatever was held up to arrive
    wait_until(lambda: stack.sim.still, "the robot to stand", 5)

    assert stack.sim.starts_after(halted_at) == []
    state = stack.state()
    assert state["moving"] == "false"
    assert state["reason"]
    if fault.disarms is False:
        assert state["armed"] == "true", state["reason"]
