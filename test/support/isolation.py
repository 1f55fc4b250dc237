"""A DDS domain that no other test run on this machine is using."""

import fcntl
import os
import tempfile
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
