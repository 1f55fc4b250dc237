"""What every simulated robot has: two wheels on a floor, and a byte stream."""

from abc import ABC, abstractmethod

from robot_bridge.motion import Pose


class SimulatedRobot(ABC):
    latency_s = 0.0  # of its usual link, each way
    baud = 0  # none, over a radio

    def __init__(self, track: float) -> None:
        self.track = track
        self.pose = Pose()
        self.wheels = (0.0, 0.0)  # true m/s, left and right
        self.blocked = False  # the wheels cannot turn
        self.now = 0.0

    @abstractmethod
    def receive(self, data: bytes) -> None: ...

    @abstractmethod
    def run_until(self, now: float) -> bytes:
        """Let time pass, and return what the robot sent meanwhile."""

    @property
    @abstractmethod
    def next_event_at(self) -> float: ...

    @property
    @abstractmethod
    def driven(self) -> bool:
        """Whether a motor is told to turn."""

    def roll(self, seconds: float) -> None:
        left, right = self.wheels
        self.pose = self.pose.after((left + right) / 2 * seconds, (right - left) / self.track * seconds)
