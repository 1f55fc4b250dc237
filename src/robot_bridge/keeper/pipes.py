"""Messages between a node and the keeper that it started. Neither can make the other wait."""

import contextlib
import io
import os
import pickle
from typing import Any


class Pipes:
    """Each message is one small write, which a pipe delivers whole or not at all."""

    def __init__(self, reading: int, writing: int) -> None:
        self._reading, self._writing = reading, writing
        os.set_blocking(writing, False)

    def fileno(self) -> int:
        return self._reading

    def send(self, message: object) -> None:
        """A message to a frozen or dead process is dropped: the silence that follows halts the robot."""
        with contextlib.suppress(BlockingIOError, BrokenPipeError):
            os.write(self._writing, pickle.dumps(message))

    def receive(self) -> list[Any]:
        """Call when `select` has found it readable. Raises `EOFError` once the other end is gone."""
        data = os.read(self._reading, 1 << 20)
        if not data:
            raise EOFError
        stream, messages = io.BytesIO(data), []
        while stream.tell() < len(data):
            messages.append(pickle.load(stream))
        return messages

    def close(self) -> None:
        os.close(self._reading)
        os.close(self._writing)
