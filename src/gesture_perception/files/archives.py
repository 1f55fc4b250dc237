"""Zip files from anywhere, opened in bounded time and memory."""

import io
import zipfile
import zlib
from pathlib import Path
from typing import Final

from gesture_perception.errors import InputError
from gesture_perception.files.text import check_size, read_bytes

MAX_MEMBERS: Final = 10_000
ZIP_DAMAGE: Final = (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError)


def open_zip(path: Path, max_bytes: int) -> zipfile.ZipFile:
    """The limit holds for the file, and again for its members together."""
    data = read_bytes(path, max_bytes)
    if data.count(b"PK\1\2") > MAX_MEMBERS:  # each member's mark: zipfile would first list them all
        raise InputError(f"{path}: holds more than the limit of {MAX_MEMBERS:,} files.")
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_size(f"{path}, unpacked", sum(member.file_size for member in archive.infolist()), max_bytes)
    return archive


def read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than the member's stated size."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("zipfile bounds the output of these two methods alone")
    with archive.open(member) as file:
        return file.read(member.file_size)
