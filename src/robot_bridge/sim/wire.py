"""The cable or radio between a host and a simulated robot, with what can go wrong on it."""

import math
import random
from collections import deque

from robot_bridge.sim.body import SimulatedRobot


class Lane:
    """One direction. `garbled` is the share of bytes that change; `byte_s` delivers them one at a time."""

    def __init__(self, latency_s: float) -> None:
        self.latency_s = latency_s
        self.cut, self.garbled, self.byte_s = False, 0.0, 0.0
        self._random = random.Random(0)
        self._under_way: deque[tuple[float, bytes]] = deque()

    @property
    def next_due_at(self) -> float:
        return self._under_way[0][0] if self._under_way else math.inf

    def put(self, data: bytes, now: float) -> None:
        if self.cut or not data:
            return
        if self.garbled:
            data = bytes(
                self._random.randrange(256) if self._random.random() < self.garbled else b for b in data
            )
        for piece in [bytes([byte]) for byte in data] if self.byte_s else [data]:
            free_at = self._under_way[-1][0] if self._under_way else now
            self._under_way.append((max(now + self.latency_s, free_at + self.byte_s), piece))

    def take(self) -> bytes:
        return self._under_way.popleft()[1]

    def mend(self) -> None:
        """What was held up arrives at once."""
        self.cut, self.garbled, self.byte_s = False, 0.0, 0.0
        self._under_way = deque((min(due_at, self.next_due_at), data) for due_at, data in self._under_way)


class Wire:
    """Times are seconds since the robot was switched on."""

    def __init__(self, robot: SimulatedRobot) -> None:
        self.robot = robot
        self.to_robot, self.to_host = Lane(robot.latency_s), Lane(robot.latency_s)

    @property
    def next_event_at(self) -> float:
        return min(self.to_robot.next_due_at, self.to_host.next_due_at, self.robot.next_event_at)

    def exchange(self, from_host: bytes, now: float) -> list[bytes]:
        """Let time pass, and return the pieces that reach the host."""
        self.to_robot.put(from_host, now)
        while (due_at := self.to_robot.next_due_at) <= now:
            self.to_host.put(self.robot.run_until(due_at), due_at)
            self.robot.receive(self.to_robot.take())
        self.to_host.put(self.robot.run_until(now), now)
        pieces = []
        while self.to_host.next_due_at <= now:
            pieces.append(self.to_host.take())
        return pieces
