import pytest

from gesture_perception.errors import InputError
from gesture_perception.files import tables
from gesture_perception.files.tables import read_table


@pytest.mark.parametrize("block_length", [1, tables.BLOCK_LENGTH])
def test_records_have_their_line_numbers_and_keep_quoted_text(tmp_path, monkeypatch, block_length):
    monkeypatch.setattr(tables, "BLOCK_LENGTH", block_length)
    path = tmp_path / "tasks.csv"
    path.write_text('My tasks\n Gestures ;Note;TASK\na b;"x;\ny";cafe\u0301\n;;\nc\n', encoding="utf-8-sig")
    records = read_table(path, ["gestures"]).records("task", "note", "gestures")
    assert list(records) == [(3, ["café", "x;\ny", "a b"]), (6, ["", "", "c"])]


def test_a_title_may_be_the_name_of_a_column(tmp_path):
    (tmp_path / "tasks.csv").write_text("Gestures,\ntask,gestures\npatrol,a b\n")
    assert list(read_table(tmp_path / "tasks.csv", ["gestures"]).records("gestures")) == [(3, ["a b"])]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"task,steps\n", "has no header row with gestures"),
        (b"gestures\ncaf\xe9\n", "is not UTF-8"),
        (b"gestures,Gestures\na,b\n", "two columns named gestures"),
        (b"gestures\na,b\n", "line 2 has 2 cells"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, data, message):
    (tmp_path / "tasks.csv").write_bytes(data)
    with pytest.raises(InputError, match=f"tasks.csv: .*{message}"):
        list(read_table(tmp_path / "tasks.csv", ["gestures"]).records("gestures"))
