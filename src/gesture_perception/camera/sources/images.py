"""ROS `Image` and `CameraInfo` messages as frames. Only attributes are read, so this needs no ROS."""

from collections import deque
from typing import Any, Final

import cv2
import numpy as np
from numpy.typing import NDArray

from gesture_perception.camera.frames import Depth, Lens, Pixels
from gesture_perception.errors import InputError
from gesture_perception.messages import seconds_of

# Channels, and the conversion to RGB. OpenCV names a Bayer pattern by its second row, ROS by its first.
_COLOURS: Final = {
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "8UC3": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "mono8": (1, cv2.COLOR_GRAY2RGB),
    "8UC1": (1, cv2.COLOR_GRAY2RGB),
    "uyvy": (2, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422": (2, cv2.COLOR_YUV2RGB_UYVY),
    "yuyv": (2, cv2.COLOR_YUV2RGB_YUY2),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2RGB_YUY2),
    "bayer_rggb8": (1, cv2.COLOR_BayerBG2RGB),
    "bayer_bggr8": (1, cv2.COLOR_BayerRG2RGB),
    "bayer_gbrg8": (1, cv2.COLOR_BayerGR2RGB),
    "bayer_grbg8": (1, cv2.COLOR_BayerGB2RGB),
}
_DEPTHS: Final = {"16UC1": ("u2", 0.001), "mono16": ("u2", 0.001), "32FC1": ("f4", 1.0)}  # REP 118
_SAME_STAMP_S: Final = 0.005
_SAME_MOMENT_S: Final = 0.1
_KEPT_IMAGES: Final = 8


def colour_of(image: Any) -> Pixels:
    channels, conversion = _known(_COLOURS, image, "colour")
    pixels = _pixels(image, "u1", channels)
    if channels == 2 and image.width % 2:
        raise InputError(f"An image in {image.encoding} must have an even width, not {image.width}.")
    return (
        np.ascontiguousarray(pixels) if conversion is None else np.asarray(cv2.cvtColor(pixels, conversion))
    )


def depth_of(image: Any) -> Depth:
    kind, metres_per_unit = _known(_DEPTHS, image, "depth")
    return Depth(_pixels(image, (">" if image.is_bigendian else "<") + kind, 1)[..., 0], metres_per_unit)


def lens_of(info: Any, colour: Pixels) -> Lens:
    """The calibrated lens at the image's resolution. An uncalibrated driver sends zeros."""
    fx, fy, cx, cy = (float(info.k[index]) for index in (0, 4, 2, 5)) if info else (0, 0, 0, 0)
    if not (fx > 0 and fy > 0 and np.isfinite([fx, fy, cx, cy]).all()):
        return Lens.usual(colour)
    rows, columns = colour.shape[:2]
    across = columns / (info.roi.width or info.width or columns)
    down = rows / (info.roi.height or info.height or rows)
    cx, cy = cx - info.roi.x_offset, cy - info.roi.y_offset
    return Lens(fx * across, fy * down, (cx + 0.5) * across - 0.5, (cy + 0.5) * down - 0.5)


class ImagePairs:
    """Pairs each colour image with the depth image nearest in time, whichever arrives first."""

    def __init__(self) -> None:
        self.colours: deque[Any] = deque(maxlen=_KEPT_IMAGES)
        self.depths: deque[Any] = deque(maxlen=_KEPT_IMAGES)

    def take(self) -> tuple[Any, Any] | None:
        """The newest pair that no later depth image could better. Older colour images are dropped."""
        for colour in reversed(self.colours):
            t = _seconds(colour)
            if not self.depths or _seconds(self.depths[-1]) < t - _SAME_STAMP_S:
                continue
            depth = min(reversed(self.depths), key=lambda depth: abs(_seconds(depth) - t))
            if abs(_seconds(depth) - t) <= _SAME_MOMENT_S:
                while self.colours.popleft() is not colour:
                    pass
                return colour, depth
        return None


def _seconds(image: Any) -> float:
    return seconds_of(image.header.stamp)


def _known(encodings: dict[str, Any], image: Any, what: str) -> Any:
    if image.encoding not in encodings:
        raise InputError(f"The {what} image is in {image.encoding!r}, not one of {', '.join(encodings)}.")
    return encodings[image.encoding]


def _pixels(image: Any, kind: str, channels: int) -> NDArray[Any]:
    """A view of the message's bytes, without the padding at the end of each row."""
    size = np.dtype(kind).itemsize
    row_fits = 0 < image.width * channels * size <= image.step
    if not (row_fits and 0 < image.height * image.step <= len(image.data)):
        raise InputError(
            f"An image claims {image.width}x{image.height} pixels of {image.encoding} in rows of "
            f"{image.step} bytes, but holds {len(image.data)} bytes."
        )
    shape, strides = (image.height, image.width, channels), (image.step, channels * size, size)
    return np.ndarray(shape, kind, image.data, strides=strides)
