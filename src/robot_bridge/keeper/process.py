"""The keeper's loop: the only place where a robot's port, the clock and the node meet."""

import contextlib
import math
import select
import time
from typing import Final, NamedTuple

from gesture_perception.endings import catch_endings
from robot_bridge.drivers import driver_class
from robot_bridge.hardware.driver import Driver
from robot_bridge.hardware.settings import Settings
from robot_bridge.keeper.core import Keeper
from robot_bridge.keeper.pipes import Pipes
from robot_bridge.ports.links import Link
from robot_bridge.ports.names import open_port, why_not
from robot_bridge.timing import REFRESH_S

_IDLE_REPORT_S: Final = 0.25
_LONGEST_SLEEP_S: Final = 0.1
_REOPEN_S: Final = 0.05


class Job(NamedTuple):
    robot: str
    port: str
    settings: Settings
    patience_s: float  # for the robot's first answer


def keep(job: Job, node: Pipes) -> None:
    """Serve the node until it is gone or a signal comes. A failure is sent to it as text."""
    loop = _Loop(job, node)
    endings = catch_endings()
    try:
        with contextlib.suppress(EOFError):
            loop.run(endings)
    finally:
        if loop.link:
            halt_and_leave(loop.keeper.driver, loop.link)


def halt_and_leave(driver: Driver, link: Link) -> None:
    """Halt the robot, whatever its state, and close the link."""
    driver.discard_output()
    driver.halt_blindly()
    driver.take_leave()
    with contextlib.suppress(OSError):
        while driver.output_due_at < math.inf:
            time.sleep(max(0.0, driver.output_due_at - time.monotonic()))
            driver.advance(time.monotonic())
            link.write(driver.take_output())
    link.close()


class _Loop:
    def __init__(self, job: Job, node: Pipes) -> None:
        self._job, self._node = job, node
        self.keeper = Keeper(driver_class(job.robot)(job.settings), time.monotonic())
        self.link: Link | None = None
        self._give_up_at = time.monotonic() + job.patience_s
        self._open_at = self._reported_at = -math.inf
        self._reported: object = None
        self._failure = ""

    def run(self, endings: list[int]) -> None:
        while not endings:
            if self.link is None and time.monotonic() >= self._open_at:
                self._open()
            self._exchange()
            self._report()
            if self.keeper.driver.connected:
                self._give_up_at = math.inf
            elif time.monotonic() > self._give_up_at:
                self._node.send(self._failure)
                return

    def _open(self) -> None:
        job, driver, began_at = self._job, self.keeper.driver, time.monotonic()
        try:
            self.link = open_port(job.port, job.settings.baud)
        except OSError as error:
            self._failure, self._open_at = why_not(job.port, error), time.monotonic() + _REOPEN_S
        else:
            self._failure = f"{job.port}: no {driver.title} answers. {driver.advice}"
            self._give_up_at += time.monotonic() - began_at  # Bluetooth takes seconds to connect
            self.keeper.lose_link()

    def _exchange(self) -> None:
        keeper, link = self.keeper, self.link
        wake_at = min(keeper.wake_at if link else self._open_at, self._report_due_at())
        sleep_s = max(0.0, min(wake_at - time.monotonic(), _LONGEST_SLEEP_S))
        sources: list[Pipes | Link] = [self._node, link] if link else [self._node]
        readable = select.select(sources, [], [], sleep_s)[0]
        keeper.advance(time.monotonic())
        try:
            if link and link in readable:
                keeper.driver.receive(link.read())
            if self._node in readable:
                for order, given_at in self._node.receive():
                    keeper.obey(order, given_at)
            keeper.supervise()
            output = keeper.driver.take_output()
            if link:
                link.write(output)
        except OSError:
            keeper.lose_link()
            self.link, self._open_at = None, time.monotonic() + _REOPEN_S
            if link:
                link.close()

    def _report_due_at(self) -> float:
        return self._reported_at + (REFRESH_S if self.keeper.moving else _IDLE_REPORT_S)

    def _report(self) -> None:
        news, now = (self.keeper.condition, self.keeper.moving), time.monotonic()
        if news != self._reported or now >= self._report_due_at():
            self._node.send(self.keeper.report())
            self._reported, self._reported_at = news, now
