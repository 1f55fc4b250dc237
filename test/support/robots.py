"""A simulated robot behind a real pseudo-terminal, watched from the robot's end."""

import math
import threading
import time
from collections import deque

from robot_bridge.sim.terminal import Terminal, simulated_robot
from robot_bridge.sim.wire import Wire
from support.ros import wait_until


class _WatchedWire(Wire):
    def __init__(self, robot):
        super().__init__(robot)
        self.delivered = deque(maxlen=1000)  # (time, bytes) as they reached the host

    def exchange(self, from_host, now):
        self.exchanged_at = time.monotonic()
        pieces = super().exchange(from_host, now)
        self.delivered.extend((time.monotonic(), piece) for piece in pieces)
        return pieces


class Simulator:
    """Use in a `with`, and give `port` to the stack. All times are `time.monotonic()`.

    `robot` is the body (bumped, cliff, tool, played...), `wire` the link (to_host.cut, to_robot.garbled...).
    """

    def __init__(self, kind, folder, *quirks, robot=None):
        self.robot = robot or simulated_robot(kind, quirks)
        self.wire = _WatchedWire(self.robot)
        self.port = folder / f"{kind}.port"
        self.chunks = []  # (time, bytes) as the host wrote them, before any radio delay
        self.changes = []  # (time, whether a motor is told to turn)
        self._terminal = Terminal(self.wire, self.port)
        self._done, self._unplugged = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)

    @property
    def received(self):
        return b"".join(data for _, data in list(self.chunks))

    @property
    def pose(self):
        """The true x and y in metres, and the heading in radians, counting whole turns."""
        return self.robot.pose

    @property
    def degrees(self):
        return math.degrees(self.pose.heading)

    @property
    def driven(self):
        return bool(self.changes) and self.changes[-1][1]

    @property
    def still(self):
        return not self.driven and not any(self.robot.wheels)

    def starts_after(self, moment):
        return [t for t, driven in list(self.changes) if driven and t > moment]

    def halts_after(self, moment):
        return [t for t, driven in list(self.changes) if not driven and t > moment]

    def wait_until_driven(self):
        wait_until(lambda: self.driven, "the wheels to turn")

    def wait_until_still(self):
        wait_until(lambda: self.still, "the wheels to halt")

    def unplug(self):
        """The device vanishes, as a USB cable's does, and the robot carries on."""
        self._unplugged.set()
        wait_until(lambda: not self.port.is_symlink(), "the port to vanish")

    def plug_in(self):
        self._unplugged.clear()
        wait_until(self.port.is_symlink, "the port to return")

    def _serve(self):
        while not self._done.is_set():
            if self._unplugged.is_set():
                self._terminal.close()
                began_at, robot_time = time.monotonic(), self.robot.now
                while self._unplugged.is_set() and not self._done.wait(0.005):
                    self.wire.exchange(b"", robot_time + time.monotonic() - began_at)
                    self._note_change()
                self._terminal = Terminal(self.wire, self.port)
            if data := self._terminal.serve():
                self.chunks.append((self.wire.exchanged_at, data))
            self._note_change()

    def _note_change(self):
        if self.robot.driven != self.driven:
            self.changes.append((time.monotonic(), self.robot.driven))

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()
        self._terminal.close()
