"""Writes that either happen whole or leave the old file alone."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gesture_perception.errors import InputError


@contextmanager
def atomic_write(path: Path, permissions: int = 0o666) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once it is safely on disk."""
    target = Path(os.path.realpath(path))
    partial = target.parent / f".{os.urandom(8).hex()}.partial"
    try:
        if os.path.lexists(target) and not target.is_file():  # a rename would replace even /dev/null
            raise InputError(f"{path}: cannot be written: it is a folder or a device, not a file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, permissions), "wb") as file:
            try:
                if target.exists():  # a private file stays private
                    with suppress(OSError):  # some file systems have no permissions
                        partial.chmod(target.stat().st_mode & permissions)
                yield file
                file.flush()
                os.fsync(file.fileno())
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error
