"""The fault matrix, judged by the simulated wheels. Its times are in benchmarks/bench_faults.py."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache

import pytest

from support.faults import FAULTS, ROBOTS, Stack, inflict
from support.ros import wait_until

pytestmark = pytest.mark.live
CASES = [(fault, robot) for fault in FAULTS for robot in fault.robots]


def suffer(stack, fault):
    """Return when the wheels started again after their halt, and the pilot's state once all is mended."""
    _, halted_at = inflict(stack, fault)
    if stack.kind not in fault.out_of_reach:
        fault.meanwhile(stack)
    stack.revive()
    if fault.disarms:
        stack.announce("push")
    time.sleep(0.4)  # for whatever was held up to arrive
    restarts = stack.sim.starts_after(halted_at)
    wait_until(lambda: restarts or stack.sim.still, "the robot to stand", 5)
    return restarts, stack.state()


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """Most of a case is waiting, so the three robots suffer each fault at the same time."""
    with ExitStack() as running:
        stacks = {
            robot: running.enter_context(Stack(robot, tmp_path_factory.mktemp(robot))) for robot in ROBOTS
        }

        @cache
        def outcomes(fault):
            with ThreadPoolExecutor(len(ROBOTS)) as pool:
                return {robot: pool.submit(suffer, stacks[robot], fault) for robot in fault.robots}

        yield outcomes


@pytest.mark.parametrize(("fault", "robot"), CASES, ids=[f"{fault.name}-{robot}" for fault, robot in CASES])
def test_the_wheels_halt_and_nothing_moves_afterwards(outcomes, fault, robot):
    restarts, state = outcomes(fault)[robot].result()
    assert restarts == []
    assert state["moving"] == "false"
    assert state["reason"]
    if fault.disarms is not None:
        assert state["armed"] == ("false" if fault.disarms else "true"), state["reason"]
