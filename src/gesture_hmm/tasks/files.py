"""Task tables and task model files."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

from gesture_hmm.model_file import read_state, write_state
from gesture_hmm.tasks.model import MAX_ROWS, MAX_TAUGHT_GESTURES, Demonstration, TaskModel, as_word
from gesture_perception.errors import InputError
from gesture_perception.files.atomic import atomic_write
from gesture_perception.files.tables import key_of, read_table

BUILTIN: Final = Path(__file__).parents[1] / "config" / "tasks.csv"
COLUMNS: Final = ("task", "gestures")
_TABLES: Final = (".csv", ".tsv", ".txt")
_FORMULA: Final = ("=", "+", "-", "@")  # a spreadsheet runs a cell that starts so, unless `'` comes first


def load_tasks(name_or_path: str | Path) -> TaskModel:
    """`builtin`, a task model file, or a table, which is learnt on the spot."""
    path = BUILTIN if name_or_path == "builtin" else Path(name_or_path)
    if path.suffix.lower() in _TABLES:
        return train_tasks(path)
    return read_state(path, "task", lambda state: _model(path, TaskModel.demonstrations_in(state)))


def save_tasks(model: TaskModel, path: Path) -> None:
    if path.suffix.lower() in _TABLES:
        raise InputError(f"{path}: that is a table's name. Call the model something like tasks.model.")
    write_state(path, "task", model.to_state())


def train_tasks(table: Path) -> TaskModel:
    return _model(table, read_demonstrations(table))


def add_tasks(model: TaskModel, table: Path) -> TaskModel:
    """The model and the table's demonstrations. A table that does not exist yet adds nothing."""
    return _model(table, [*model.demonstrations, *read_demonstrations(table)]) if table.exists() else model


def read_demonstrations(table: Path) -> list[Demonstration]:
    demonstrations = []
    for line, task, gestures in _rows(table, COLUMNS):
        if task and gestures:
            demonstrations.append(Demonstration(task, gestures))
        elif task or gestures:
            raise InputError(f"{table}: line {line} has no {'gestures' if task else 'task'}.")
    return demonstrations


def read_sequences(table: Path) -> list[list[str]]:
    """The `gestures` of each row."""
    return [gestures for _, _, gestures in _rows(table, ["gestures"])]


def append_demonstration(table_path: Path, task: str, gestures: Sequence[str]) -> None:
    """Add a row in the table's own layout, or start the table. It is left alone unless it stays readable."""
    shown = Demonstration(" ".join(task.split()), [as_word(name) for name in gestures])
    text, header, delimiter, earlier = ",".join(COLUMNS), list(COLUMNS), ",", []
    if table_path.exists() and table_path.stat().st_size:
        table = read_table(table_path, COLUMNS)
        text, header, delimiter = table.text, table.header, table.delimiter
        earlier = read_demonstrations(table_path)
    _model(table_path, [*earlier, shown])
    cells = {"task": shown.task, "gestures": " ".join(shown.gestures)}

    row = io.StringIO()
    writer = csv.writer(row, delimiter=delimiter, lineterminator="\n")
    writer.writerow(_as_written(cells.get(key_of(column), "")) for column in header)
    text = text.rstrip("\n") + "\n" + row.getvalue()
    content = text.encode("ascii" if text.isascii() else "utf-8-sig")  # Excel needs the mark for accents
    with atomic_write(table_path) as file:
        file.write(content)


def _model(path: Path, demonstrations: list[Demonstration]) -> TaskModel:
    try:
        return TaskModel(demonstrations)
    except InputError as error:
        raise InputError(f"{path}: {error}.") from error


def _rows(table: Path, required: Sequence[str]) -> Iterator[tuple[int, str, list[str]]]:
    """Each row's line, task and gestures."""
    count = 0
    for row, (line, (task, cell)) in enumerate(read_table(table, required).records(*COLUMNS)):
        if "," in cell or ";" in cell:  # read as names, "a,b" would be one gesture that nobody makes
            raise InputError(
                f"{table}: line {line} has a comma or semicolon among its gestures. Use spaces alone."
            )
        count += len(gestures := _as_read(cell).split())
        if row >= MAX_ROWS or count > MAX_TAUGHT_GESTURES:
            raise InputError(
                f"{table}: is over the limit of {MAX_ROWS:,} rows or {MAX_TAUGHT_GESTURES:,} gestures."
            )
        yield line, " ".join(_as_read(task).split()), gestures


def _as_written(cell: str) -> str:
    return f"'{cell}" if cell.lstrip("'").startswith(_FORMULA) else cell


def _as_read(cell: str) -> str:
    return cell.removeprefix("'") if cell.lstrip("'").startswith(_FORMULA) else cell
