"""BlazePose's 33 landmarks. Pairs are the person's left, then right."""

from typing import Final, NamedTuple

from gesture_perception.recording import Floats

COUNT: Final = 33
NOSE: Final = 0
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


class Pose(NamedTuple):
    """One person in one image."""

    pixels: Floats  # (33, 2): column, row
    shape: Floats  # (33, 3): the network's estimate of the body, in metres from between the hips
    visibility: Floats  # (33,): 0 to 1, and 0 outside the image
    region: Floats  # (2, 2): the pixels of the body's centre, and of the top of a circle round it
