"""The `gesture` command, as a user calls it."""

import json
import subprocess
import sys

GESTURE = [sys.executable, "-m", "gesture_bringup"]


def gesture(*arguments, **options):
    """In a session of its own, so that it takes none of the test's share of the cores."""
    command = [*GESTURE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, start_new_session=True, **options)


def gesture_json(*arguments):
    done = gesture(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def refusal(*arguments):
    """The one plain message with which the command refuses bad input."""
    done = gesture(*arguments)
    assert done.returncode == 1, done.stderr
    assert len(done.stderr.strip().splitlines()) == 1, done.stderr
    return done.stderr.strip()
