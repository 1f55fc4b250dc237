"""Bytes to text, for every file that users write."""

import io
from pathlib import Path
from typing import Final

from gesture_perception.errors import InputError

MEGABYTE: Final = 1_000_000
MAX_TEXT_BYTES: Final = 16 * MEGABYTE


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES, errors: str = "strict") -> str:
    """The file as UTF-8, without a byte-order mark and with `\\n` for every kind of line end."""
    try:
        check_size(str(path), path.stat().st_size, max_bytes)
        with path.open("rb") as file:
            data = file.read(path.stat().st_size or max_bytes + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    check_size(str(path), len(data), max_bytes)
    return decode(data, str(path), errors)


def decode(data: bytes, name: str, errors: str = "strict") -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors).read()
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: is not UTF-8 text. Save it as UTF-8.") from error


def check_size(name: str, size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise InputError(f"{name}: is larger than the limit of {max_bytes / MEGABYTE:g} MB.")
