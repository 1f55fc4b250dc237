"""The colours on a person's trunk, by which the operator is told from somebody else in the same place."""

from typing import Final

import numpy as np

from gesture_perception.camera.frames import Pixels
from gesture_perception.camera.landmarks import Pose, trunk_pixels
from gesture_perception.recording import Floats

_FEWEST_PIXELS: Final = 16
# Brightness changes with shade and exposure, so its bins are wider than those of the two tints.
_RGB_TO_BINS: Final = np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [0.5, 0.5, -1]]) / [[64], [24], [24]]
_BINS: Final = np.array([np.arange(-1, 6), np.arange(-3, 4), np.arange(-3, 4)])


def look_of(pose: Pose, colour: Pixels) -> Floats | None:
    """A histogram that sums to 1, or None if too little of the trunk is in the image."""
    pixels = np.floor(trunk_pixels(pose)).astype(int)
    columns, rows = pixels[((pixels >= 0) & (pixels < colour.shape[1::-1])).all(axis=1)].T
    if len(rows) < _FEWEST_PIXELS:
        return None
    shades = (colour[rows, columns] @ _RGB_TO_BINS.T).clip(_BINS[:, 0], _BINS[:, -1])
    shares = (1 - abs(shades[:, :, None] - _BINS)).clip(0)  # each pixel is split between its nearest bins
    return np.einsum("pi,pj,pk->ijk", *shares.swapaxes(0, 1)).ravel() / len(rows)


def likeness(look: Floats, other: Floats) -> float:
    """1 for the same colours, 0 for none in common (the Bhattacharyya coefficient)."""
    return float(np.sqrt(look * other).sum())
