"""rosbag2 on disk, through `rosbags`: whole bags, and bags whose recorder crashed."""

from __future__ import annotations

import os
import re
import struct
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

from gesture_perception.errors import InputError

STORAGE_SUFFIXES: Final = (".mcap", ".db3")
_MCAP_MAGIC: Final = b"\x89MCAP0\r\n"
_MCAP_RECORD: Final = struct.Struct("<BQ")  # opcode and length
_MCAP_DATA_END: Final = 0x0F
# Data End, then a Footer that points to no summary: readers then scan the records.
_MCAP_ENDING: Final = (
    _MCAP_RECORD.pack(_MCAP_DATA_END, 4) + bytes(4) + _MCAP_RECORD.pack(0x02, 20) + bytes(20) + _MCAP_MAGIC
)


@cache
def typestore() -> Any:
    """The messages that we use have had one layout since before Humble."""
    from rosbags.typesys import Stores, get_typestore

    return get_typestore(Stores.ROS2_JAZZY)


class Storage:
    def __init__(self, path: Path, readers: list[Any]) -> None:
        self._path, self._readers = path, readers
        self.types: dict[str, str] = {c.topic: c.msgtype for reader in readers for c in reader.connections}

    def count(self, topic: str) -> int:
        return sum(c.msgcount for reader in self._readers for c in reader.connections if c.topic == topic)

    def messages(self, wanted: Mapping[str, str]) -> Iterator[tuple[str, float, Any]]:
        """The topic, log time and content of each message whose topic and type are wanted."""
        decode = typestore().deserialize_cdr
        with _damage_named(self._path):
            for reader in self._readers:
                connections = [c for c in reader.connections if wanted.get(c.topic) == c.msgtype]
                for connection, nanoseconds, data in reader.messages(connections) if connections else ():
                    yield connection.topic, nanoseconds * 1e-9, decode(data, connection.msgtype)


@contextmanager
def open_storage(path: Path) -> Iterator[Storage]:
    if not path.exists():
        raise InputError(f"{path}: there is no such bag.")
    with ExitStack() as stack:
        with _damage_named(path):
            readers = _readers(path, stack)
        yield Storage(path, readers)


def storage_files(path: Path) -> list[Path]:
    """Those in a folder, in the order of their numbers, or the one file that is named."""
    files = [file for file in path.iterdir() if not file.name.startswith(".")] if path.is_dir() else [path]
    files = [file for file in files if file.suffix in STORAGE_SUFFIXES]
    return sorted(files, key=lambda file: [int(number) for number in re.findall(r"\d+", file.stem)])


def _readers(path: Path, stack: ExitStack) -> list[Any]:
    from rosbags.rosbag2 import Reader

    files = storage_files(path)
    if (path / "metadata.yaml").exists():
        try:
            return [stack.enter_context(Reader(path))]
        except Exception:  # a kill or a full disk may have cut metadata.yaml short, and spared the rest
            if not files:
                raise
    if not files:
        raise InputError(f"{path}: is not a bag: it has no metadata.yaml, .mcap or .db3 file.")
    return [stack.enter_context(Reader(_finished(file, stack))) for file in files]


def _finished(part: Path, stack: ExitStack) -> Path:
    """The part itself or, for an MCAP file that was never closed, a copy of its whole records that is."""
    if part.suffix != ".mcap" or part.is_dir():
        return part
    size = part.stat().st_size
    with part.open("rb") as file:
        begins_well = file.read(len(_MCAP_MAGIC)) == _MCAP_MAGIC
        file.seek(max(0, size - len(_MCAP_MAGIC)))
        if not begins_well or file.read() == _MCAP_MAGIC:
            return part
        copy = Path(stack.enter_context(TemporaryDirectory())) / part.name
        with copy.open("wb") as out:
            out.write(_MCAP_MAGIC)
            file.seek(len(_MCAP_MAGIC), os.SEEK_SET)
            while len(head := file.read(_MCAP_RECORD.size)) == _MCAP_RECORD.size:
                opcode, length = _MCAP_RECORD.unpack(head)
                if opcode in (0, _MCAP_DATA_END) or file.tell() + length > size:
                    break
                out.write(head + file.read(length))
            out.write(_MCAP_ENDING)
    return copy


@contextmanager
def _damage_named(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # rosbags passes on whatever its parsers and SQLite raise
        cause = " ".join(str(error).split()) or type(error).__name__
        raise InputError(f"{path}: cannot be read as a bag: {cause}") from error
