"""The lessons as text, with each take drawn in characters."""

from typing import Final

import numpy as np

from gesture_bringup.teaching.teacher import Overview, Take
from gesture_perception.files.listing import IDLE
from gesture_perception.recording import Floats

_ACROSS: Final = 4  # takes, which fill 80 columns
_TILE_WIDTH: Final = 20


def lessons_as_text(overview: Overview, only: str | None = None) -> str:
    parts = [
        f"\n{lesson.gesture}: {lesson.action or 'no action chosen'}\n{_drawn(lesson.takes)}\n{lesson.advice}"
        for lesson in overview.lessons
        if only in (None, lesson.gesture)
    ]
    if overview.idle and only in (None, IDLE):
        parts.append(f"\nIdle motion\n{_drawn(overview.idle)}")
    return "\n".join(parts) or (f"{only} has no takes." if only else "Nothing has been taught yet.")


def _drawn(takes: list[Take]) -> str:
    """The takes side by side, each above its number."""
    tiles = [
        [*as_text(np.array(take.sketch)), f"take {number}{', odd' * take.unlike}"]
        for number, take in enumerate(takes, 1)
    ]
    bands = (tiles[first : first + _ACROSS] for first in range(0, len(tiles), _ACROSS))
    rows = (row for band in bands for row in zip(*band, strict=True))
    return "\n".join("".join(cell.center(_TILE_WIDTH) for cell in row).rstrip() for row in rows)


def as_text(path: Floats, rows: int = 8) -> list[str]:
    """A sketch as lines for a terminal, from `o` to `x`. A character is about twice as tall as it is wide."""
    steps = np.arange(len(path))
    fine = np.linspace(0, len(path) - 1, 20 * len(path))
    across = ((1 + np.interp(fine, steps, path[:, 0])) * (rows - 1)).round().astype(int)
    down = ((1 - np.interp(fine, steps, path[:, 1])) * (rows - 1) / 2).round().astype(int)
    canvas = np.full((rows, 2 * rows - 1), " ")
    canvas[down, across] = "."
    canvas[down[-1], across[-1]] = "x"
    canvas[down[0], across[0]] = "o"
    return ["".join(row) for row in canvas]
