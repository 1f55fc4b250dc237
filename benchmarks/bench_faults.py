"""Time from a fault to halted wheels

Each fault strikes once while a simulated robot drives under the real recognizer, pilot, bridge and
keeper. The time ends when the robot has cut its motors, so for the NXT it includes 30 ms of radio. A bump
is timed from when the host hears of it. With its link cut, garbled both ways or unplugged a Create
drives on, and is timed from the link's return (marked *), against 0.3 s; 0 means that garbled bytes
happened to halt it sooner. The NXT halts by itself. The three robots are tried at the same time.
The ratio is the slowest robot's time over its goal.
"""

import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from support.isolation import claim_domain

_PRESSED_REPLY = bytes.fromhex("1000 020700 00 01 00 01 20 b400 b400 0100")


def heard_of_bump(stack, began_at):
    for at, piece in list(stack.sim.wire.delivered):
        if at > began_at and (_PRESSED_REPLY in piece if stack.kind == "nxt" else piece[2:4] == b"\x07\x03"):
            return at
    return began_at


def times_of(robot):
    from support.faults import FAULTS, Stack, inflict

    times = {}
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"XDG_CONFIG_HOME": folder, "ROS_LOG_DIR": folder, "ROS_DOMAIN_ID": str(claim_domain())}
        with Stack(robot, Path(folder)) as stack:
            for fault in (fault for fault in FAULTS if robot in fault.robots):
                began_at, halted_at = inflict(stack, fault)
                seconds = halted_at - (heard_of_bump(stack, began_at) if fault.name == "bump" else began_at)
                mark = "*" if robot in fault.out_of_reach else ""
                times[fault.name] = (
                    max(0.0, seconds) if mark else seconds,
                    0.3 if mark else fault.goal_s,
                    mark,
                )
                if (fault.disarms or "killed" in fault.name) and not mark:
                    fault.meanwhile(stack)
    return times


def main():
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    with ProcessPoolExecutor(3) as pool:
        columns = list(pool.map(times_of, ("create1", "create2", "nxt")))
    print("| Fault | Create 1 | Create 2 | NXT | Goal | Ratio |\n|---|--:|--:|--:|--:|--:|")
    for name in columns[1]:
        found = [times[name] for times in columns if name in times]
        cells = [
            f"{1000 * times[name][0]:.0f} ms{times[name][2]}" if name in times else "" for times in columns
        ]
        ratio = max(seconds / goal_s for seconds, goal_s, _ in found)
        print(f"| {name} | {' | '.join(cells)} | {1000 * found[-1][1]:.0f} ms | {ratio:.2f} |")


if __name__ == "__main__":
    main()
