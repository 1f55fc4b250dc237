"""A Kinect v1 through libfreenect's C interface (`libfreenect.h`).

Its simpler `sync` interface is of no use here: that waits for ever once the Kinect is unplugged.
"""

import ctypes
import time
from ctypes import byref, c_double, c_int8, c_int16, c_int32, c_long, c_uint32, c_void_p
from ctypes.util import find_library
from typing import Any, Final

import cv2
import numpy as np
from numpy.typing import NDArray

from gesture_perception.camera.frames import Depth, Frame, Lens
from gesture_perception.camera.sources.capture import Frames
from gesture_perception.errors import InputError

COLOUR_LENS: Final = Lens(525.0, 525.0, 319.5, 239.5)  # typical; each unit differs a little
_INFRARED_FOCAL: Final = 594.21
_ROWS, _COLUMNS = 480, 640
_RESOLUTION_MEDIUM, _VIDEO_RGB, _DEPTH_11BIT, _DEPTH_REGISTERED = 1, 0, 0, 4
_LOG_FATAL: Final = 0
_STALLED_AFTER_S: Final = 5.0
_SAME_MOMENT_S: Final = 0.1

_Callback: Final = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_uint32)


class _FrameMode(ctypes.Structure):
    _fields_ = (
        ("reserved", c_uint32),
        ("resolution", c_int32),
        ("format", c_int32),
        ("bytes", c_int32),
        ("width", c_int16),
        ("height", c_int16),
        ("data_bits_per_pixel", c_int8),
        ("padding_bits_per_pixel", c_int8),
        ("framerate", c_int8),
        ("is_valid", c_int8),
    )


class _Stream:
    """Keeps a copy of the newest image, since the library reuses its buffer."""

    def __init__(self, shape: tuple[int, ...], dtype: type) -> None:
        self.image: NDArray[Any] = np.zeros(shape, dtype)
        self.t = -np.inf
        self.callback = _Callback(self._copy)

    def _copy(self, _device: int, pixels: int, _ticks: int) -> None:
        self.image, self.t = np.empty_like(self.image), time.monotonic()
        ctypes.memmove(self.image.ctypes.data, pixels, self.image.nbytes)


class Kinect:
    def __init__(self, tilt_degrees: float, *, raw_depth: bool) -> None:
        name = find_library("freenect")
        if name is None:
            raise InputError(
                "A Kinect needs libfreenect. Install it with `sudo apt install libfreenect-dev`."
            )
        self._library = ctypes.CDLL(name)
        self._library.freenect_find_video_mode.restype = _FrameMode
        self._library.freenect_find_depth_mode.restype = _FrameMode
        self._tilt_degrees, self._raw_depth = tilt_degrees, raw_depth

    def frames(self) -> Frames:
        """A frame for each colour image, with the newest depth."""
        colour, depth = _Stream((_ROWS, _COLUMNS, 3), np.uint8), _Stream((_ROWS, _COLUMNS), np.uint16)
        library, context, device = self._library, c_void_p(), c_void_p()
        if library.freenect_init(byref(context), None) < 0:
            raise InputError("The Kinect cannot be opened: libfreenect has no access to USB.")
        try:
            library.freenect_set_log_level(context, _LOG_FATAL)
            if library.freenect_open_device(context, byref(device), 0) < 0 or not self._start(
                device, colour, depth
            ):
                raise InputError("The Kinect cannot be opened. Are its USB cable and its power plugged in?")
            sent_t = time.monotonic()
            while time.monotonic() - sent_t < _STALLED_AFTER_S:
                if library.freenect_process_events_timeout(context, (c_long * 2)(0, 100_000)) < 0:
                    break
                if colour.t > sent_t and abs(colour.t - depth.t) < _SAME_MOMENT_S:
                    sent_t = colour.t
                    metric = depth_of_raw(depth.image) if self._raw_depth else Depth(depth.image, 0.001)
                    yield Frame(colour.t, colour.image, COLOUR_LENS, metric)
            raise InputError("The Kinect has stopped. Is it unplugged?")
        finally:
            if device:
                library.freenect_stop_video(device)
                library.freenect_stop_depth(device)
            library.freenect_shutdown(context)  # closes the device too

    def _start(self, device: c_void_p, colour: _Stream, depth: _Stream) -> bool:
        library = self._library
        library.freenect_set_tilt_degs(device, c_double(self._tilt_degrees))  # some models have no motor
        library.freenect_set_video_callback(device, colour.callback)
        library.freenect_set_depth_callback(device, depth.callback)
        depth_format = _DEPTH_11BIT if self._raw_depth else _DEPTH_REGISTERED
        video_mode = library.freenect_find_video_mode(_RESOLUTION_MEDIUM, _VIDEO_RGB)
        depth_mode = library.freenect_find_depth_mode(_RESOLUTION_MEDIUM, depth_format)
        return (
            library.freenect_set_video_mode(device, video_mode) >= 0
            and library.freenect_set_depth_mode(device, depth_mode) >= 0
            and library.freenect_start_video(device) >= 0
            and library.freenect_start_depth(device) >= 0
        )


def depth_of_raw(raw: NDArray[np.uint16]) -> Depth:
    """11-bit disparities as metres, shrunk to the colour camera's wider view: a rough alignment."""
    metres = 1 / (3.3309495 - 0.0030711 * raw.astype(np.float32))  # 2047, no reading, comes out negative
    view = cv2.getRotationMatrix2D((COLOUR_LENS.cx, COLOUR_LENS.cy), 0, COLOUR_LENS.fx / _INFRARED_FOCAL)
    return Depth(cv2.warpAffine(metres, view, (_COLUMNS, _ROWS), flags=cv2.INTER_NEAREST), 1.0)
