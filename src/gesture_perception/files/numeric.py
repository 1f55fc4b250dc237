"""A table's columns as numbers. NumPy reads the clean blocks, and the rest is read cell by cell."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import Final

import numpy as np

from gesture_perception.errors import InputError
from gesture_perception.files.tables import Block, Table
from gesture_perception.recording import Floats

NO_VALUE: Final = frozenset({"", "-", "na", "n/a", "#n/a", "null", "none"})
_USUAL_GAPS: Final = ("", "NA", "N/A", "n/a", "#N/A", "null", "None")  # any other is read cell by cell
_SAMPLE_ROWS: Final = 50
_UNFINISHED: Final = re.compile(r"[-+\d.,:]*[eE]?[-+]?")
_TIME_OF_DAY: Final = re.compile(
    r"(?:(\d{4}-\d\d-\d\d)[ T])?(\d?\d):(\d\d):(\d\d)(?:[.,](\d+)|:(\d{1,3}))?(?:Z|[+-]\d\d:?\d\d)?"
)


def read_numbers(table: Table, columns: Sequence[int]) -> Floats:
    """(rows, columns), with NaN where a cell is empty. Times of day become seconds."""
    reader = _Reader(table, columns)
    return np.concatenate([np.empty((0, len(columns))), *map(reader.read, reader.blocks())])


class _Reader:
    def __init__(self, table: Table, columns: Sequence[int]) -> None:
        self._table, self._columns = table, list(columns)
        self._decimal_comma = False

    def blocks(self) -> Iterator[Block]:
        """The table's blocks, less a last line that was cut short."""
        blocks = self._table.blocks()
        if (block := next(blocks, None)) is None:
            return
        # A file has one decimal mark. The other one would part thousands, and is not taken for a fraction.
        rows = (
            "".join(cell for cell in self._wanted(row) if ":" not in cell) for _, row in self._rows(block)
        )
        self._decimal_comma = "." not in next((row for row in rows if "." in row or "," in row), ".")
        for following in blocks:
            yield block
            block = following
        yield replace(block, lines=block.lines[:-1]) if self._ends_short(block.lines) else block

    def read(self, block: Block) -> Floats:
        if any(block.lines):
            if not self._decimal_comma:
                with suppress(ValueError):
                    return self._read_clean(block.lines)
            with suppress(ValueError):
                return self._read_clean(self._tidied(block.lines))
        rows = [self._read_row(line, cells) for line, cells in self._rows(block)]
        return np.array(rows).reshape(-1, len(self._columns))

    def _read_clean(self, lines: list[str]) -> Floats:
        delimiter, width = self._table.delimiter, len(self._table.header)
        # NumPy checks the length of each row only when it reads every column.
        some = self._columns if len(self._columns) < width else None
        if some and {line.count(delimiter) for line in lines if line} != {width - 1}:
            raise ValueError("a row is too long or too short")
        numbers = np.loadtxt(lines, delimiter=delimiter, usecols=some, comments=None, quotechar='"', ndmin=2)
        # A quote that is never closed swallows the rows below it.
        if numbers.shape != (len(lines) - lines.count(""), len(self._columns)) or np.isinf(numbers).any():
            raise ValueError("these rows need a closer look")
        return numbers if some or self._columns == sorted(self._columns) else numbers[:, self._columns]

    def _tidied(self, lines: list[str]) -> list[str]:
        """The lines with `nan` in cells without a value, and with decimal points."""
        delimiter = self._table.delimiter
        text = "\n".join(["", *lines, ""]).replace("\N{MINUS SIGN}", "-")
        if self._decimal_comma and delimiter != ",":
            text = _with_points(text)
        # Twice between delimiters, since in a run of empty cells the matches overlap.
        for gap in [gap for gap in _USUAL_GAPS if gap in text]:
            for edges in (delimiter * 2, delimiter * 2, "\n" + delimiter, delimiter + "\n"):
                text = text.replace(gap.join(edges), "nan".join(edges))
        return text.split("\n")

    def _rows(self, block: Block) -> Iterator[tuple[int, list[str]]]:
        lines = ["" if self._is_remark(line) else line for line in block.lines]
        return self._table.rows(replace(block, lines=lines))

    def _is_remark(self, line: str) -> bool:
        """Unless an extra column comes first, whose cell may well be `#1`."""
        is_row = 0 not in self._columns and line.count(self._table.delimiter) >= max(self._columns)
        return line.startswith(("#", "```")) and not is_row

    def _wanted(self, cells: list[str]) -> list[str]:
        return [cells[column] for column in self._columns if column < len(cells)]

    def _read_row(self, line: int, cells: list[str]) -> list[float]:
        table = self._table
        if len(cells) <= max(self._columns):
            raise InputError(f"{table.name}: line {line} has only {len(cells)} of {len(table.header)} cells.")
        numbers = []
        for column in self._columns:
            try:
                numbers.append(self._number(cells[column]))
            except ValueError:
                raise InputError(
                    f"{table.name}: line {line} has {cells[column][:40]!r} under {table.header[column]}, "
                    "which is not a number as the other rows write them."
                ) from None
        return numbers

    def _number(self, cell: str) -> float:
        if cell.casefold() in NO_VALUE:
            return math.nan
        if ":" in cell and (match := _TIME_OF_DAY.fullmatch(cell)):
            day, hours, minutes, seconds, fraction, milliseconds = match.groups()
            days = (date.fromisoformat(day) - date(1970, 1, 1)).days if day else 0
            whole = ((days * 24 + int(hours)) * 60 + int(minutes)) * 60 + int(seconds)
            return whole + float(f"0.{fraction or 0}") + int(milliseconds or 0) / 1000
        cell = cell.replace("\N{MINUS SIGN}", "-")
        number = float(_with_points(cell) if self._decimal_comma else cell)
        if math.isinf(number):
            raise ValueError(cell)
        return number

    def _ends_short(self, lines: list[str]) -> bool:
        """Did the writer stop in the middle of the last line?"""
        delimiter, last = self._table.delimiter, lines[-1]
        if self._table.text.endswith("\n"):
            return last.count(delimiter) < max(self._columns)
        if (
            last.count(delimiter) < min(max(self._columns) + 1, len(self._table.header) - 1)
            or last.count('"') % 2
        ):
            return True
        if last.count(delimiter) not in self._columns:
            return False
        *above, final = (line.rpartition(delimiter)[2].strip() for line in lines[-_SAMPLE_ROWS:] if line)
        if not final:
            return all(above)
        try:
            *before, value = map(self._number, [*filter(None, above), final])
        except ValueError:
            return bool(_UNFINISHED.fullmatch(final))
        if len(before) < 4:
            return False
        # A number that was cut is still a number. It lacks digits that all above it have, or it leaps.
        digits = {_fraction_length(cell) for cell in above if cell}
        leaps = abs(value - before[-1]) > 2 * max(abs(b - a) for a, b in pairwise(before))
        return (len(digits) == 1 and _fraction_length(final) < min(digits)) or (
            leaps and len(final) < len(above[-1])
        )


def _with_points(text: str) -> str:
    """Decimal commas become points, and any point that was there makes its cell no number."""
    return text.replace(".", "?").replace(",", ".")


def _fraction_length(cell: str) -> int:
    """The digits after the decimal mark, and one for an exponent."""
    match = re.search(r"[.,](\d*)([eE][+-]?\d)?", cell)
    return len(match[1]) + bool(match[2]) if match else 0
