"""The model file: a zip of `model.json` and `arrays.bin`. Nothing in it is ever executed."""

import json
import math
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Final, TypeVar

import numpy as np

from gesture_hmm.classifier import State
from gesture_perception.errors import InputError
from gesture_perception.files.atomic import atomic_write

FORMAT: Final = 1
MAX_BYTES: Final = {"model.json": 16 * 2**20, "arrays.bin": 512 * 2**20}
_NOT_MODELS: Final = (".csv", ".tsv", ".yaml", ".mcap", ".db3", ".mp4", ".avi", ".mov")
_DAMAGE: Final = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    MemoryError,
    RuntimeError,
    TypeError,
    ValueError,
)

Built = TypeVar("Built")
_Place = list[str | int]  # the keys that lead to an array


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
    for name, content in members.items():
        _check_size(path, name, len(content))
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():  # undated, so that equal models are equal files
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)


def read_state(path: Path, kind: str, build: Callable[[State], Built]) -> Built:
    try:
        with zipfile.ZipFile(path) as archive:
            head = json.loads(_member(path, archive, "model.json"))
            if head["format"] > FORMAT:
                raise InputError(
                    f"{path}: was written by a newer version (format {head['format']}; this one reads "
                    f"{FORMAT}). Upgrade gesture_bringup."
                )
            if head["kind"] != kind:
                raise InputError(f"{path}: is a {head['kind']} model, but a {kind} model is needed here.")
            _restore_arrays(head["state"], head["arrays"], _member(path, archive, "arrays.bin"))
        return build(head["state"])
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error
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
        _check_numeric(dtype := np.dtype(code))
        if not all(type(length) is int and length >= 0 for length in shape):
            raise ValueError(f"no array has the shape {shape}")
        array = np.frombuffer(content, dtype, math.prod(shape), offset).reshape(shape)
        offset += array.nbytes
        holder: Any = state
        for parent in parents:
            holder = holder[parent]
        holder[key] = array.copy()  # aligned and writable


def _member(path: Path, archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    _check_size(path, name, member.file_size)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("zipfile bounds the output of these two methods alone")
    with archive.open(member) as file:
        return file.read(member.file_size)


def _check_size(path: Path, name: str, size: int) -> None:
    if size > MAX_BYTES[name]:
        raise InputError(f"{path}: its {name} is larger than the limit of {MAX_BYTES[name] // 2**20} MB.")


def _check_numeric(dtype: np.dtype[Any]) -> None:
    if dtype.kind not in "biuf":
        raise TypeError(f"a model holds arrays of numbers only, not {dtype}")
