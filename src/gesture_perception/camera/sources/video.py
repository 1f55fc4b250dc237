"""A video file's frames, on the file's own clock."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Final

import cv2

from gesture_perception.camera.frames import Frame, Lens
from gesture_perception.errors import InputError

_USUAL_RATE_HZ: Final = 30.0


class Video:
    def __init__(self, path: Path) -> None:
        self.frames_read, self.seconds_read = 0, 0.0
        try:
            path.open("rb").close()
            # Absolute, so that FFmpeg takes no part of it for a protocol. OpenCV crashes unless it is UTF-8.
            name = str(path.absolute()).encode().decode()
        except UnicodeError as error:
            raise InputError(f"{path}: OpenCV cannot open a name that is not UTF-8. Rename it.") from error
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from error
        self._capture = cv2.VideoCapture(name, cv2.CAP_FFMPEG)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # phones store an upright video on its side
        if not self._capture.grab():
            raise InputError(f"{path}: is not a video that OpenCV can read, or has no frames.")
        self.stated_frames = max(0, int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)))  # may be an estimate
        rate_hz = self._capture.get(cv2.CAP_PROP_FPS)
        self._period_s = 1 / (rate_hz if rate_hz > 0 else _USUAL_RATE_HZ)
        self.stated_seconds = self.stated_frames * self._period_s

    def __iter__(self) -> Iterator[Frame]:
        """Can be run through once."""
        t = -math.inf
        try:
            found, image = self._capture.retrieve()
            while found:
                stated = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000  # phones vary their rate
                t = stated if stated > t else t + self._period_s
                colour = cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
                self.frames_read, self.seconds_read = self.frames_read + 1, t + self._period_s
                yield Frame(t, colour, Lens.usual(colour))
                found, image = self._capture.read()
        finally:
            self._capture.release()
