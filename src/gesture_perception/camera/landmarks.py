"""BlazePose's 33 landmarks. Pairs are the person's left, then right."""

from typing import Final, NamedTuple

import numpy as np

from gesture_perception.recording import Floats

COUNT: Final = 33
EARS: Final = [7, 8]
SHOULDERS: Final = [11, 12]
ELBOWS: Final = [13, 14]
WRISTS: Final = [15, 16]
LITTLE_FINGERS: Final = [17, 18]
INDEX_FINGERS: Final = [19, 20]
HIPS: Final = [23, 24]
KNEES: Final = [25, 26]
ANKLES: Final = [27, 28]
HEELS: Final = [29, 30]
TOES: Final = [31, 32]

_TRUNK_GRID: Final = np.array(
    [
        np.kron((1 - down, down), (1 - across, across))
        for down in np.linspace(0.1, 0.8, 12)
        for across in np.linspace(0.15, 0.85, 8)
    ]
)


class Pose(NamedTuple):
    """One person in one image."""

    pixels: Floats  # (33, 2): column, row
    shape: Floats  # (33, 3): the network's estimate of the body, in metres from between the hips
    visibility: Floats  # (33,): 0 to 1, and 0 outside the image
    region: Floats  # (2, 2): the pixels of the body's centre, and of the top of a circle round it


def trunk_pixels(pose: Pose) -> Floats:
    """A grid of pixels over the chest and belly, clear of the silhouette's edge."""
    return _TRUNK_GRID @ pose.pixels[[*SHOULDERS, *HIPS]]
