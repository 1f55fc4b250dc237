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
from typing import Any, Final

from gesture_hmm.live.memory import recall_models
from gesture_hmm.live.models import Models
from gesture_hmm.spotting.judge import Judge
from gesture_perception.errors import InputError

_LEARN: Final = b"l"
_PREPARE: Final = b"p"


class Learner:
    """`names` are the arguments of `recall_models`. Callbacks are called on another thread."""

    def __init__(self, names: Sequence[str], on_prepared: Callable[[Judge], None]) -> None:
        self._names, self._on_prepared = names, on_prepared
        self._jobs = ThreadPoolExecutor(max_workers=1)  # so models come in the order asked
        self._process: subprocess.Popen[bytes] | None = None
        self._asked = 0

    def start(self) -> subprocess.Popen[bytes]:
        """Called ahead, this spares the first take the wait for Python's imports."""
        if not self._process or self._process.poll() is not None:
            command = [sys.executable, "-m", __name__, *self._names]
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # Linux shares the cores out by session
            )
        return self._process

    def learn(self, on_learnt: Callable[[Models | InputError], None]) -> None:
        """The models come as soon as they work; `on_prepared` gets a judge that keeps no clip waiting."""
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


def _ask(process: subprocess.Popen[bytes], request: bytes) -> Any:
    assert process.stdin and process.stdout
    try:
        os.write(process.stdin.fileno(), request)
        return pickle.load(process.stdout)
    except (BrokenPipeError, EOFError, pickle.UnpicklingError):
        process.kill()
        return InputError("Learning broke off. Is the computer out of memory?")


def _serve(names: Sequence[str]) -> None:
    """Until the node closes the pipe, or dies."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # no traceback
    if sys.platform == "linux":  # any node that wakes gets the core at once
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get into the answers
    answer: Models | Judge | InputError
    while request := sys.stdin.buffer.read(1):
        try:
            if request == _LEARN:
                answer, keep = recall_models(*names)
                model, _ = answer
                model.prepare_chains()
            else:
                (answer := model.judge).prepare()
        except InputError as error:
            answer = error
        pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()
        if request == _PREPARE:
            keep()


if __name__ == "__main__":
    _serve(sys.argv[1:])
