"""The node's end of a keeper: starts it, watches it, and halts the wheels if it dies or hangs."""

import contextlib
import math
import os
import pickle
import select
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Final

from robot_bridge.drivers import driver_class
from robot_bridge.hazards import Hazard
from robot_bridge.keeper.core import Report
from robot_bridge.keeper.pipes import Pipes
from robot_bridge.keeper.process import Job, halt_and_leave
from robot_bridge.motion import STILL, Pose, Speed
from robot_bridge.orders import Condition, Cycle, Order
from robot_bridge.ports.names import open_port
from robot_bridge.timing import FRESH_S, REFRESH_S

_IDLE_HANG_S: Final = 2.0
_CONNECTING_HANG_S: Final = 30.0  # opening a Bluetooth port blocks
_LEAVING_S: Final = 1.0
_RESTART_S: Final = 0.2


class KeeperHandle:
    """A keeper that ends is replaced. `on_report` is called from a thread of this object."""

    def __init__(self, job: Job, on_report: Callable[[Report], None]) -> None:
        self.failure = ""  # why there will be no robot
        self.report = Report()
        self._job, self._on_report = job, on_report
        self._driver_class = driver_class(job.robot)
        self._lock = threading.Lock()
        self._pipes: Pipes | None = None
        self._set_off_at = math.inf  # of a motion that the keeper has yet to report on
        self._origin = Pose()
        self._closing = threading.Event()
        self._watcher = threading.Thread(target=self._keep_a_keeper, daemon=True)
        self._watcher.start()

    def send(self, order: Order, given_at: float) -> None:
        with self._lock:
            if self._pipes:
                self._pipes.send((order, given_at))
                if isinstance(order, Speed | Cycle) and order != STILL:
                    self._set_off_at = min(self._set_off_at, time.monotonic())

    def close(self) -> None:
        self.send(STILL, time.monotonic())
        self._closing.set()
        self._watcher.join(3 * _LEAVING_S)

    def _keep_a_keeper(self) -> None:
        while not (self.failure or self._closing.is_set()):
            process, pipes = self._start()
            hung = False
            try:
                hung = self._watch(pipes)
            finally:
                with self._lock:
                    self._pipes = None
                pipes.close()
                self._end(process, hung=hung)
            if not self.report.identity and not self._closing.is_set():
                self.failure = (
                    self.failure or f"{self._job.port}: the keeper ended before the robot answered."
                )
            self._job, self._origin = self._job._replace(patience_s=math.inf), self.report.pose
            self._closing.wait(_RESTART_S)

    def _start(self) -> tuple[subprocess.Popen[bytes], Pipes]:
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        process = subprocess.Popen(
            [sys.executable, "-m", "robot_bridge.keeper", str(their_in), str(their_out)],
            stdin=subprocess.PIPE,
            pass_fds=(their_in, their_out),
        )
        os.close(their_in)
        os.close(their_out)
        assert process.stdin
        with contextlib.suppress(BrokenPipeError), process.stdin:
            pickle.dump(self._job, process.stdin)
        self._pipes = Pipes(our_in, our_out)
        return process, self._pipes

    def _watch(self, pipes: Pipes) -> bool:
        """Pass on reports until the keeper ends or is to end. Return whether it hangs."""
        heard_at = time.monotonic()
        while self.report.moving or not self._closing.is_set():
            remaining_s = self._hangs_at(heard_at) - time.monotonic()
            # Overdue, it gets a moment more: the whole computer may have stood still.
            if select.select([pipes], [], [], min(remaining_s, REFRESH_S) if remaining_s > 0 else 0.02)[0]:
                try:
                    newest = pipes.receive()[-1]
                except EOFError:
                    break
                if isinstance(newest, str):
                    self.failure = newest
                    break
                heard_at, self._set_off_at = time.monotonic(), math.inf
                identity = newest.identity or self.report.identity
                self._publish(newest._replace(pose=newest.pose.placed_at(self._origin), identity=identity))
            elif remaining_s <= 0:
                return True
        return False

    def _hangs_at(self, heard_at: float) -> float:
        if Hazard.NO_ROBOT in self.report.condition.hazards:
            return heard_at + _CONNECTING_HANG_S
        if self.report.moving:
            return heard_at + FRESH_S
        return min(heard_at + _IDLE_HANG_S, self._set_off_at + 2 * FRESH_S)

    def _end(self, process: subprocess.Popen[bytes], *, hung: bool) -> None:
        if not hung:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_LEAVING_S)
        process.kill()
        process.wait()
        if process.returncode and self.report.identity:
            with contextlib.suppress(OSError):  # out of reach; the next keeper tries again
                link = open_port(self._job.port, self._job.settings.baud)
                halt_and_leave(self._driver_class(self._job.settings), link)
        lost = Condition(tripped_at=time.monotonic())
        self._publish(self.report._replace(condition=lost, moving=False, speed=STILL))

    def _publish(self, report: Report) -> None:
        self.report = report
        if not self._closing.is_set():
            self._on_report(report)
