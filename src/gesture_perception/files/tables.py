"""Tables as people and spreadsheets save them: any usual separator, a title above, empty rows."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Final

from gesture_perception.errors import InputError
from gesture_perception.files.text import read_text

DELIMITERS: Final = ",;\t"
MAX_TITLE_LINES: Final = 100
MAX_LINE_LENGTH: Final = 100_000
MAX_COLUMNS: Final = 2000
BLOCK_LENGTH: Final = 250_000
_PADDED_QUOTE: Final = re.compile(r'" +(?=[,;\t]|$)')


@dataclass(frozen=True)
class Block:
    """Some whole lines of a table."""

    first_line: int
    lines: list[str]


@dataclass(frozen=True)
class Table:
    name: str  # for messages
    header: list[str]  # as written
    delimiter: str
    text: str  # the whole file
    body_start: int  # where in `text` the line below the header starts

    def records(self, *names: str) -> Iterator[tuple[int, list[str]]]:
        """The line number and the cells of these columns, for each row. An absent column gives ""."""
        keys = [key_of(cell) for cell in self.header]
        if twice := [name for name in names if keys.count(name) > 1]:
            raise InputError(f"{self.name}: has two columns named {twice[0]}.")
        for block in self.blocks():
            for line, cells in self.rows(block):
                by_name = dict(zip(keys, cells, strict=False))
                yield line, [unicodedata.normalize("NFC", by_name.get(name, "")) for name in names]

    def blocks(self) -> Iterator[Block]:
        """The lines below the header, a piece at a time, never cut inside a quoted cell."""
        start, line = self.body_start, self.text.count("\n", 0, self.body_start) + 1
        while start < len(self.text):
            end = self._line_end(start + BLOCK_LENGTH)
            if self.text.find('"', start, end) >= 0 and self.text.count('"', start, end) % 2:
                end = self._quote_end(end)
            if end - start > BLOCK_LENGTH + 2 * MAX_LINE_LENGTH:
                raise InputError(f"{self.name}: has a line of more than {MAX_LINE_LENGTH:,} characters.")
            block = Block(line, self.text[start:end].removesuffix("\n").split("\n"))
            start, line = end, line + len(block.lines)
            yield block

    def rows(self, block: Block) -> Iterator[tuple[int, list[str]]]:
        """The line number and trimmed cells of each row that is neither empty nor the header again."""
        # A strict reader sees a quote that is never closed, but minds spaces after one that is.
        lines = (_PADDED_QUOTE.sub('"', line) + "\n" for line in block.lines)
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        line = block.first_line
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                if any(cells[len(self.header) :]):
                    raise InputError(
                        f"{self.name}: line {line} has {len(cells)} cells, but the header has "
                        f"{len(self.header)}. Is there a stray {self.delimiter!r}, or a decimal comma?"
                    )
                if any(cells) and [cells[0].lstrip("\ufeff"), *cells[1:]] != self.header:
                    yield line, cells
                line = block.first_line + reader.line_num
        except csv.Error as error:
            raise InputError(
                f"{self.name}: line {line} has a stray quote or an overlong cell ({error})."
            ) from error

    def _line_end(self, position: int) -> int:
        return self.text.find("\n", position) + 1 or len(self.text)

    def _quote_end(self, position: int) -> int:
        closing = self.text.find('"', position, position + MAX_LINE_LENGTH)
        return position if closing < 0 else self._line_end(closing)


def key_of(cell: str) -> str:
    """A column's name, whatever its letter case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


def find_table(text: str, name: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table that starts at the first line whose cells pass `is_header`."""
    start = 0
    for _ in range(MAX_TITLE_LINES + 1):
        end = text.find("\n", start) + 1 or len(text)
        line = text[start : min(end, start + MAX_LINE_LENGTH)].rstrip("\n").replace("\0", "\ufffd")
        for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
            cells = [
                cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            ]
            if len(cells) <= MAX_COLUMNS and is_header(cells):
                return Table(name, cells, delimiter, text, end)
        if (start := end) == len(text):
            break
    return None


def read_table(path: Path, required: Sequence[str]) -> Table:
    """The table in a file, whose header has at least these lower-case names."""

    def is_header(cells: list[str], fewest: int) -> bool:
        return sum(map(bool, cells)) >= fewest and set(required) <= set(map(key_of, cells))

    text = read_text(path)
    for fewest in (2, 1):  # a lone "Gestures" above a wider header is a title
        if table := find_table(text, str(path), partial(is_header, fewest=fewest)):
            return table
    cause = f"has no header row with {' and '.join(required)}" if text.strip() else "is empty"
    raise InputError(f"{path}: {cause}.")
