"""Reads a camera in a thread of its own, so that only the newest frame waits and no backlog can form."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import replace
from threading import Event, Thread
from typing import Final

from gesture_perception.camera.frames import Frame
from gesture_perception.errors import InputError

# Stamped on `time.monotonic`. An InputError says that the camera is gone.
Frames = Generator[Frame, None, None]
_RETRY_S: Final = 1.0
_CLOSE_WITHIN_S: Final = 2.0


class Capture:
    """`on_news` is called, in the thread, after each frame and each change of the attributes."""

    def __init__(self, open_camera: Callable[[], Frames], on_news: Callable[[], None]) -> None:
        self.problem = ""  # why there is no camera; it is opened again until there is
        self.ended = False
        self.failure: Exception | None = None
        self._open_camera, self._on_news = open_camera, on_news
        self._newest: deque[Frame] = deque(maxlen=1)
        self._closing = Event()
        self._thread = Thread(target=self._run, daemon=True)  # a driver can hang
        self._thread.start()

    def take(self) -> Frame | None:
        return self._newest.pop() if self._newest else None

    def close(self) -> None:
        self._closing.set()
        self._thread.join(_CLOSE_WITHIN_S)

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                self._read()
            except InputError as error:
                self.problem = str(error)
            except Exception as error:
                self.failure = error
            self._on_news()
            if self.ended or self.failure:
                return
            self._closing.wait(_RETRY_S)

    def _read(self) -> None:
        with closing(self._open_camera()) as frames:
            for frame in frames:
                if self._closing.is_set():
                    return
                self.problem = ""
                self._newest.append(frame)
                self._on_news()
        self.ended = True


def in_real_time(frames: Iterable[Frame]) -> Frames:
    """A file's frames, as if a camera were taking them now."""
    shift_s = None
    for frame in frames:
        if shift_s is None:
            shift_s = time.monotonic() - frame.t
        time.sleep(max(0.0, frame.t + shift_s - time.monotonic()))
        yield replace(frame, t=frame.t + shift_s)
