"""The model file: a zip of `model.json` and `arrays.bin`. Nothing in it is ever executed."""

import json
import math
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, Final, TypeVar

import numpy as np
from numpy.typing import NDArray

from gesture_hmm.classifier import State
from gesture_perception.errors import InputError
from gesture_perception.files.archives import ZIP_DAMAGE, open_zip, read_member
from gesture_perception.files.atomic import atomic_write
from gesture_perception.files.text import MEGABYTE, check_size, is_plain

FORMAT: Final = 1
MAX_BYTES: Final = 128 * MEGABYTE  # the largest gesture folder gives about 90
MAX_JSON_BYTES: Final = 16 * MEGABYTE
MAX_STORED_TAKES: Final = 25_000  # a full folder's, and those of a model that it refines
MAX_NAMES: Final = 1000  # twice what a folder may hold, since a model may be refined
_LONGEST_NAME: Final = 255  # as of a folder
_INFINITY: Final = np.float16(np.inf).view(np.uint16)
_NOT_MODELS: Final = (".csv", ".tsv", ".yaml", ".mcap", ".db3", ".mp4", ".avi", ".mov")
_DAMAGE: Final = (*ZIP_DAMAGE, ArithmeticError, AttributeError, LookupError, MemoryError, TypeError)

Built = TypeVar("Built")
_Place = list[str | int]  # the keys that lead to an array


class NewerModelError(Exception):
    """Its message names what this version does not know."""


def write_state(path: Path, kind: str, state: State) -> None:
    """`kind` is the word by which messages call the model, such as `gesture` or `task`."""
    if path.suffix.lower() in _NOT_MODELS and path.exists():
        raise InputError(f"{path}: is no model, and would be overwritten. Give the model another name.")
    arrays: list[tuple[_Place, np.ndarray[Any, Any]]] = []
    plain = _without_arrays(state, [], arrays)
    index = [[place, array.dtype.str, array.shape] for place, array in arrays]
    head = {"format": FORMAT, "kind": kind, "state": plain, "arrays": index}
    members = {
        "model.json": json.dumps(head, separators=(",", ":")).encode(),
        "arrays.bin": b"".join(array.tobytes() for _, array in arrays),
    }
    check_size(f"{path} (model.json)", len(members["model.json"]), MAX_JSON_BYTES)
    check_size(str(path), sum(map(len, members.values())), MAX_BYTES)
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():  # undated, so that equal models are equal files
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)


def read_state(path: Path, kind: str, build: Callable[[State], Built]) -> Built:
    """`build` raises ValueError, or whatever its parts raise, for a state that no training gives."""
    try:
        with open_zip(path, MAX_BYTES) as archive:
            check_size(f"{path} (model.json)", archive.getinfo("model.json").file_size, MAX_JSON_BYTES)
            head = json.loads(read_member(archive, "model.json"))
            if head["format"] > FORMAT:
                raise NewerModelError(f"format {head['format']}, and this one reads {FORMAT}")
            if head["kind"] != kind:
                (other,) = checked_names([head["kind"][:40]])
                raise InputError(f"{path}: is a {other} model, but a {kind} model is needed here.")
            _restore_arrays(head["state"], head["arrays"], read_member(archive, "arrays.bin"))
        return build(head["state"])
    except NewerModelError as error:
        raise InputError(
            f"{path}: was written by a newer version ({error}). Upgrade gesture_bringup."
        ) from error
    except _DAMAGE as error:
        raise InputError(f"{path}: is not a {kind} model, or is cut short or damaged.") from error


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
        raise ValueError("these are not the names of gestures")
    return list(names)


def seed_of(state: State) -> int:
    if type(seed := state["seed"]) is not int or not 0 <= seed < 2**32:
        raise ValueError("this is no seed")
    return seed


def _without_arrays(value: Any, place: _Place, arrays: list[tuple[_Place, Any]]) -> Any:
    if isinstance(value, np.ndarray):
        _check_numeric(value.dtype)
        arrays.append((place, value))
        return None
    if isinstance(value, dict):
        return {str(key): _without_arrays(item, [*place, str(key)], arrays) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_arrays(item, [*place, index], arrays) for index, item in enumerate(value)]
    return value.item() if isinstance(value, np.generic) else value


def _restore_arrays(state: State, index: list[Any], content: bytes) -> None:
    offset = 0
    for (*parents, key), code, shape in index:
        _check_numeric(dtype := np.dtype(code[:3]))  # such as <f8; longer codes describe records
        if not all(type(length) is int and length >= 0 for length in shape):
            raise ValueError(f"no array has the shape {shape}")
        array = np.frombuffer(content, dtype, math.prod(shape), offset).reshape(shape)
        offset += array.nbytes
        holder: Any = state
        for parent in parents:
            holder = holder[parent]
        holder[key] = array.astype(dtype.newbyteorder("="))  # a copy, aligned and writable


def _check_numeric(dtype: np.dtype[Any]) -> None:
    if dtype.kind not in "biuf" or dtype.itemsize > 8:
        raise TypeError(f"a model holds arrays of numbers only, not {dtype}")
