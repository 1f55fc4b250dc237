"""A webcam through OpenCV."""

import time
from typing import Final

import cv2

from gesture_perception.camera.frames import Frame, Lens
from gesture_perception.camera.sources.capture import Frames
from gesture_perception.errors import InputError

_OLDEST_S: Final = 5.0


def webcam_frames(device: str) -> Frames:
    """`device` is the camera's number, or its path in /dev."""
    capture = cv2.VideoCapture(int(device)) if device.isdecimal() else cv2.VideoCapture(device)
    try:
        if not capture.isOpened():
            raise InputError(f"Camera {device} cannot be opened. Is it plugged in, and not in use elsewhere?")
        # The network sees 256 pixels of the person, and over USB 2 larger frames come more slowly.
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 640)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 480)
        capture.set(cv2.CAP_PROP_FPS, 30)
        while (result := capture.read())[0]:
            t = capture_time(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, time.monotonic())
            colour = cv2.cvtColor(result[1], cv2.COLOR_BGR2RGB)
            yield Frame(t, colour, Lens.usual(colour))
        raise InputError(f"Camera {device} has stopped. Is it unplugged?")
    finally:
        capture.release()


def capture_time(stated_s: float, read_s: float) -> float:
    """Video4Linux stamps each frame on the monotonic clock. Other back ends give 0, or another clock."""
    return stated_s if 0 <= read_s - stated_s < _OLDEST_S else read_s
