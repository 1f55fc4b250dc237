"""What every camera delivers. Optical axes: x right, y down, z away from the camera."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gesture_perception.recording import Floats

Pixels = NDArray[Any]  # bytes, (rows, columns, 3): red, green, blue
USUAL_VIEW_DEGREES: Final = 62.0  # across the longer side: a Kinect's, and near enough most webcams'


class Lens(NamedTuple):
    """A pinhole camera, in pixels."""

    fx: float
    fy: float
    cx: float
    cy: float

    @classmethod
    def usual(cls, colour: Pixels) -> Lens:
        rows, columns = colour.shape[:2]
        focal = max(rows, columns) / 2 / math.tan(math.radians(USUAL_VIEW_DEGREES / 2))
        return cls(focal, focal, (columns - 1) / 2, (rows - 1) / 2)

    def rays(self, pixels: Floats) -> Floats:
        """The points, one metre deep, that these pixels show."""
        across = (pixels - (self.cx, self.cy)) / (self.fx, self.fy)
        return np.column_stack([across, np.ones(len(pixels))])


class Depth(NamedTuple):
    """An image with the colour image's view, at any resolution. Only finite values above 0 are readings."""

    image: NDArray[Any]
    metres_per_unit: float


@dataclass(frozen=True, eq=False)
class Frame:
    t: float  # seconds, at capture
    colour: Pixels
    lens: Lens
    depth: Depth | None = None
