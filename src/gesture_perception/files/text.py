"""Bytes to text, for every file that users write."""

import io
import re
from pathlib import Path
from typing import Final

from gesture_perception.errors import InputError

MEGABYTE: Final = 1_000_000
MAX_TEXT_BYTES: Final = 16 * MEGABYTE
_UNPRINTABLE: Final = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        check_size(str(path), size := path.stat().st_size, max_bytes)
        with path.open("rb") as file:
            data = file.read(size or max_bytes + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    check_size(str(path), len(data), max_bytes)
    return data


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES, errors: str = "strict") -> str:
    return decode(read_bytes(path, max_bytes), str(path), errors)


def decode(data: bytes, name: str, errors: str = "strict") -> str:
    """As UTF-8, without a byte-order mark and with `\\n` for every kind of line end."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors).read()
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: is not UTF-8 text. Save it as UTF-8.") from error


def is_plain(name: str) -> bool:
    """Can this name be printed and published? Control characters and undecoded bytes cannot."""
    return not _UNPRINTABLE.search(name)


def check_size(name: str, size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise InputError(f"{name}: is larger than the limit of {max_bytes / MEGABYTE:g} MB.")
