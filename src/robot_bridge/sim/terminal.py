"""A simulated robot behind a pseudo-terminal, which a driver cannot tell from a serial port."""

import contextlib
import os
import select
import termios
import time
import tty
from collections.abc import Collection
from dataclasses import fields
from pathlib import Path
from typing import Final

from gesture_perception.errors import InputError
from robot_bridge.sim.body import SimulatedRobot
from robot_bridge.sim.create import CreateQuirks, SimulatedCreate
from robot_bridge.sim.nxt import NxtQuirks, SimulatedNxt
from robot_bridge.sim.wire import Wire

SIMULATED: Final = ("create1", "create2", "nxt")


def simulated_robot(robot: str, quirks: Collection[str] = ()) -> SimulatedRobot:
    known = [field.name for field in fields(NxtQuirks if robot == "nxt" else CreateQuirks)]
    if unknown := set(quirks) - set(known):
        raise InputError(f"The {robot} has no quirk {min(unknown)}. Choose from: {', '.join(known)}.")
    chosen = dict.fromkeys(quirks, True)
    if robot == "nxt":
        return SimulatedNxt(NxtQuirks(**chosen))
    return SimulatedCreate(2 if robot == "create2" else 1, CreateQuirks(**chosen))


class Terminal:
    """`link` becomes a symbolic link to the pseudo-terminal."""

    def __init__(self, wire: Wire, link: Path) -> None:
        if link.exists() and not link.is_symlink():
            raise InputError(f"{link}: exists already, and is not a link.")
        self.wire, self._link = wire, link
        self._began_at = time.monotonic() - wire.robot.now
        # Holding the host's end open too lets hosts come and go.
        self._robot_end, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        os.set_blocking(self._robot_end, False)
        try:
            link.unlink(missing_ok=True)
            link.symlink_to(os.ttyname(self._host_end))
        except OSError as error:
            raise InputError(f"{link}: cannot be made: {error.strerror}.") from error

    def serve(self) -> bytes:
        """Wait for the next thing to happen, and return what the host sent."""
        sleep_s = max(0.0, self._began_at + self.wire.next_event_at - time.monotonic())
        data = (
            os.read(self._robot_end, 65536) if select.select([self._robot_end], [], [], sleep_s)[0] else b""
        )
        understood = self._bauds_agree()
        for piece in self.wire.exchange(data * understood, time.monotonic() - self._began_at) * understood:
            with contextlib.suppress(BlockingIOError):  # nobody is reading
                os.write(self._robot_end, piece)
        return data

    def close(self) -> None:
        self._link.unlink(missing_ok=True)
        os.close(self._robot_end)
        os.close(self._host_end)

    def _bauds_agree(self) -> bool:
        baud = self.wire.robot.baud
        return not baud or termios.tcgetattr(self._host_end)[tty.OSPEED] == getattr(termios, f"B{baud}")
