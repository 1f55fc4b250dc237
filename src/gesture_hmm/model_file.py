"""The model file: a zip of `model.json` and `arrays.bin`. Nothing in it is ever executed."""

import json
import math
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, Final, TypeVar

import numpy as np

from gesture_hmm.classifier import State
from gesture_hmm.model_checks import checked_names
from gesture_perception.errors import InputError
from gesture_perception.files.archives import ZIP_DAMAGE, open_zip, read_member
from gesture_perception.files.atomic import atomic_write
from gesture_perception.files.text import MEGABYTE, check_size

FORMAT: Final = 1
MAX_BYTES: Final = 128 * MEGABYTE  # 20,000 takes of both sensors need 65
MAX_JSON_BYTES: Final = 16 * MEGABYTE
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
