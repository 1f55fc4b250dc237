"""Learns from new takes in a process of its own.

A thread would share Python's lock with the live path, and hold up every sample while it learns.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Final

from gesture_hmm.live.models import Models, load_models
from gesture_perception.errors import InputError

_LEARN: Final = b"l"
_PREPARE: Final = b"p"
_NICENESS: Final = 5


class Learner:
    """`names` are the arguments of `load_models`. Callbacks are called on another thread."""

    def __init__(self, names: Sequence[str], on_prepared: Callable[[Models], None]) -> None:
        self._names, self._on_prepared = names, on_prepared
        self._jobs = ThreadPoolExecutor(max_workers=1)  # so models come in the order asked
        self._process: subprocess.Popen[bytes] | None = None
        self._asked = 0

    def start(self) -> subprocess.Popen[bytes]:
        """Called ahead, this spares the first take the wait for Python's imports."""
        if not self._process or self._process.poll() is not None:
            command = [sys.executable, "-m", __name__, *self._names]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        return self._process

    def learn(self, on_learnt: Callable[[Models | InputError], None]) -> None:
        """The models are given as soon as they work, and to `on_prepared` once no clip would wait."""
        self._asked += 1
        self._jobs.submit(self._learn, self.start(), self._asked, on_learnt)

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
        self._jobs.shutdown()

    def _learn(
        self, process: subprocess.Popen[bytes], number: int, on_learnt: Callable[[Models | InputError], None]
    ) -> None:
        on_learnt(learnt := _ask(process, _LEARN))
        worth_preparing = number == self._asked and not isinstance(learnt, InputError)
        if worth_preparing and not isinstance(prepared := _ask(process, _PREPARE), InputError):
            self._on_prepared(prepared)


def _ask(process: subprocess.Popen[bytes], request: bytes) -> Models | InputError:
    assert process.stdin and process.stdout
    try:
        os.write(process.stdin.fileno(), request)
        return pickle.load(process.stdout)
    except (BrokenPipeError, EOFError, pickle.UnpicklingError):
        return InputError("Learning broke off. Is the computer out of memory?")


def _serve(names: Sequence[str]) -> None:
    """Until the node closes the pipe, or dies."""
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)  # no traceback
    os.nice(_NICENESS)
    answer: Models | InputError
    while request := sys.stdin.buffer.read(1):
        try:
            if request == _LEARN:
                model, _ = answer = load_models(*names)
                model.prepare_chains()
            else:
                model.prepare()
        except InputError as error:
            answer = error
        pickle.dump(answer, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(sys.argv[1:])
