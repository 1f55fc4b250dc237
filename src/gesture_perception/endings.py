"""The signals that ask a process to end, noted so that it can end in order."""

import atexit
import signal
from typing import Final

# One list for the process: a child that is forked keeps the handlers, and so loses no early signal.
_RECEIVED: Final[list[int]] = []


def catch_endings() -> list[int]:
    """A list that is empty until Ctrl-C, a kill or a closed terminal."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: _RECEIVED.append(number))
    atexit.register(signal.signal, signal.SIGINT, signal.SIG_IGN)  # `ros2 launch` repeats Ctrl-C
    return _RECEIVED
