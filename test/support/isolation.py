"""Keeps a test process apart from others on this machine: a DDS domain, and a share of the cores."""

import fcntl
import os
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path


def claim_domain():
    for domain in range(60, 101):  # higher ones collide with Linux's ephemeral ports
        lock = os.open(Path(tempfile.gettempdir()) / f"gesture-test-domain-{domain}", os.O_CREAT, 0o644)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)  # held until this process ends
        except BlockingIOError:
            os.close(lock)
        else:
            return domain
    raise RuntimeError("every test domain is taken")


@cache
def claim_priority():
    """This process plays the robot and the sensors, and a pause of 0.2 s in those rightly halts the stack.

    Linux shares the cores out by session, and every node has one. Only root may ask for a larger share.
    """
    with suppress(OSError):
        os.setsid()
        Path("/proc/self/autogroup").write_text("-10")
