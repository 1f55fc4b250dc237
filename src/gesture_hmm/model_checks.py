"""What a stranger's model must look like. Each check raises ValueError, or returns what it checked."""

from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from gesture_hmm.classifier import State
from gesture_perception.files.text import is_plain

MAX_STORED_TAKES: Final = 25_000  # a full folder's, and those of a model that it refines
MAX_NAMES: Final = 1000  # twice what a folder may hold, since a model may be refined
_LONGEST_NAME: Final = 255  # as of a folder
_INFINITY: Final = np.float16(np.inf).view(np.uint16)


def checked(
    array: Any,
    shape: tuple[int | range, ...],
    low: float = -1e15,
    high: float = 1e15,
    *,
    kinds: str = "f",
) -> Any:
    """The array, if it has this shape, one of these kinds of dtype, and no value outside the bounds.

    Arrays that merely broadcast together could ask for any amount of memory, so shapes must be exact.
    """
    sizes = zip(array.shape, shape, strict=True)
    if not all(size in want if isinstance(want, range) else size == want for size, want in sizes):
        raise ValueError(f"an array has the shape {array.shape}, not {shape}")
    if array.dtype.kind not in kinds or not low <= float(array.min()) <= float(array.max()) <= high:
        raise ValueError(f"an array holds other than {kinds!r} from {low} to {high}")
    return array


def measured_vectors(array: Any, shape: tuple[int | range, ...]) -> NDArray[np.bool_]:
    """Which vectors of stored motion are there: each is three half-precision numbers, or three NaNs."""
    # NumPy is slow with half precision, so the bits are compared: past infinity's lie those of NaN.
    sizes = checked(array.view(np.uint16) & 0x7FFF, (*shape, 3), kinds="u")
    x, y, z = np.moveaxis(sizes < _INFINITY, -1, 0)
    if array.dtype != np.float16 or (sizes == _INFINITY).any() or ((x ^ y) | (x ^ z)).any():
        raise ValueError("this is not stored motion")
    return x


def checked_names(names: Any) -> list[str]:
    """The names, if they differ and can be printed and published."""
    is_list = isinstance(names, list | tuple) and 0 < len(set(names)) == len(names) <= MAX_NAMES
    if not (is_list and all(0 < len(name) <= _LONGEST_NAME and is_plain(name) for name in names)):
        raise ValueError(f"gestures need different, printable names, and at most {MAX_NAMES}")
    return list(names)


def seed_of(state: State) -> int:
    if type(seed := state["seed"]) is not int or not 0 <= seed < 2**32:
        raise ValueError("this is no seed")
    return seed
