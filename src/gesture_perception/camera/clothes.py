"""The colours of a person's clothes, by which the operator is told from somebody else in the same place."""

import math
from typing import Final

import numpy as np

from gesture_perception.camera.body import SEEN_FROM
from gesture_perception.camera.frames import Pixels
from gesture_perception.camera.landmarks import (
    ELBOWS,
    HIPS,
    INDEX_FINGERS,
    KNEES,
    SHOULDERS,
    Pose,
    trunk_pixels,
)
from gesture_perception.recording import Floats

_FEWEST_PIXELS: Final = 16
_DOWN_THE_THIGH: Final = np.linspace(0.2, 0.9, 16)[:, None, None]
_ALONG_THE_FOREARM: Final = np.linspace(0, 1.1, 7)[:, None, None]
_ARM_RADIUS: Final = 0.18  # in shoulder widths
# Brightness changes with shade and exposure, so its bins are wider than those of the two tints.
_RGB_TO_BINS: Final = np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [0.5, 0.5, -1]]) / [[48], [12], [12]]
_BINS: Final = np.array([np.arange(7), np.arange(-3, 4), np.arange(-3, 4)])


def look_of(pose: Pose, colour: Pixels) -> Floats:
    """Histograms of the trunk and of the thighs. Each sums to 1, or is all 0 if that part is out of view."""
    hips, knees = pose.pixels[HIPS], pose.pixels[KNEES]
    thighs = (hips + _DOWN_THE_THIGH * (knees - hips))[:, pose.visibility[KNEES] >= SEEN_FROM]
    trunk = _clear_of_arms(pose, trunk_pixels(pose))
    return np.array([_histogram(colour, trunk), _histogram(colour, thighs.reshape(-1, 2))])


def likeness(look: Floats | None, other: Floats | None) -> float | None:
    """From 0 to 1 for the same colours (Bhattacharyya's coefficient); None if no part is in both."""
    if look is None or other is None or not (shared := (look.any(axis=1) & other.any(axis=1)).sum()):
        return None
    return float(np.sqrt(look * other).sum() / shared)


def blended(look: Floats, newer: Floats, share: float) -> Floats:
    mix = (1 - share) * look + share * newer
    return mix / np.maximum(mix.sum(axis=1, keepdims=True), 1e-12)


def _clear_of_arms(pose: Pose, pixels: Floats) -> Floats:
    """Bare arms crossed over the chest are not a change of clothes."""
    elbows, fingers = pose.pixels[ELBOWS], pose.pixels[INDEX_FINGERS]
    forearms = (elbows + _ALONG_THE_FOREARM * (fingers - elbows)).reshape(-1, 2)
    nearest = np.linalg.norm(pixels[:, None] - forearms, axis=2).min(axis=1)
    return pixels[nearest > _ARM_RADIUS * math.dist(*pose.pixels[SHOULDERS])]


def _histogram(colour: Pixels, pixels: Floats) -> Floats:
    columns, rows = pixels[((pixels >= 0) & (pixels < colour.shape[1::-1])).all(axis=1)].astype(int).T
    if len(rows) < _FEWEST_PIXELS:
        return np.zeros(_BINS.shape[1] ** 3)
    shades = (colour[rows, columns] @ _RGB_TO_BINS.T).clip(_BINS[:, 0], _BINS[:, -1])
    shares = (1 - abs(shades[:, :, None] - _BINS)).clip(0)  # each pixel is split between its nearest bins
    brightness, tint, other_tint = shares.swapaxes(0, 1)
    tints = (tint[:, :, None] * other_tint[:, None]).reshape(len(rows), -1)
    return (brightness.T @ tints).ravel() / len(rows)
