import os

import pytest

from gesture_perception.errors import InputError
from gesture_perception.files import listing
from gesture_perception.files.folders import read_lessons, read_people
from gesture_perception.performer import Performer
from support.bags import messages_of, write_bag

TAKE = "t,ax,ay,az\n0,0,0,9.8\n0.1,1,0,9.8\n0.2,0,1,9.8\n"


def fill(folder, *names, text=TAKE):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def counts(lessons):
    return {name: len(takes) for name, takes in lessons.takes.items()}, len(lessons.idle)


def test_clutter_is_passed_over(tmp_path):
    fill(tmp_path, "wave/1.csv", "wave/2.CSV", "wave/3.txt", "cafe\u0301/1.tsv", "_Idle/walk.csv")
    fill(
        tmp_path, "wave/1.csv~", "wave/1.csv.bak", "wave/#1.csv#", ".trash/wave/1.csv", "__MACOSX/wave/1.csv"
    )
    clutter = ".DS_Store", "wave/._1.csv", "wave/~$1.csv", "wave/how.txt", "wave/notes.csv", "wave/a.json"
    fill(tmp_path, *clutter, "tasks.csv", "wave/1.xlsx", "docs/README.md", "wave/old/why.txt", text="words")
    assert counts(read_lessons(tmp_path)) == ({"wave": 3, "café": 1}, 1)


def test_notes_of_any_kind_and_backups_of_folders_are_passed_over(tmp_path):
    fill(tmp_path, "wave/1.csv", "wave.bak/1.csv", "wave~/1.csv")
    fill(tmp_path, "wave/notes.txt", "wave/metadata.yaml", text="t,ax,ay,az\nare the columns\n")
    fill(tmp_path, "wave/settings.json", text="[]")
    (tmp_path / "wave/from Notepad.txt").write_text("A wave.\n" * 20, encoding="utf-16")
    os.mkfifo(tmp_path / "wave/pipe.csv")
    assert counts(read_lessons(tmp_path)) == ({"wave": 1}, 0)


def test_people_may_spell_a_gesture_differently_but_case_can_tell_letters_apart(tmp_path):
    fill(tmp_path, "ann/Café/1.csv", "bo/cafe\u0301 /1.csv", "ann/A/1.csv", "ann/a/1.csv", "bo/a/1.csv")
    assert counts(read_lessons(tmp_path)) == ({"A": 1, "Café": 2, "a": 2}, 0)


def test_bag_files_in_a_group_are_takes_of_their_folders_gesture(tmp_path):
    bag = write_bag(tmp_path / ".bag", messages_of(Performer().take("triangle", "phone")))
    for name in ("ann/wave/1.mcap", "ann/wave/2.mcap", "ann/clap/crashed/crashed.mcap", "bo/clap/x/x_0.mcap"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(next(bag.glob("*.mcap")).read_bytes())
    assert counts(read_lessons(tmp_path)) == ({"clap": 2, "wave": 2}, 0)


def test_a_group_is_read_as_people_or_as_one(tmp_path):
    fill(tmp_path, "ann/wave/1.csv", "ann/clap/1.csv", "bo/wave/1.csv", "bo/_idle/1.csv", "_idle/1.csv")
    assert counts(read_lessons(tmp_path)) == ({"clap": 1, "wave": 2}, 2)
    people = {name: counts(lessons) for name, lessons in read_people(tmp_path).items()}
    assert people == {"ann": ({"clap": 1, "wave": 1}, 1), "bo": ({"wave": 1}, 1)}
    assert list(read_people(tmp_path / "ann")) == ["ann"]


def test_a_folder_that_is_still_empty_can_be_allowed(tmp_path):
    assert counts(read_lessons(fill(tmp_path, "_idle/1.csv"), allow_empty=True)) == ({}, 1)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "holds no takes"),
        ({"1.csv": TAKE}, "Give each gesture a subfolder"),
        ({"wave/1.csv": TAKE, "wave/2.csv": ""}, "2.csv: is empty"),
        ({"wave/1.csv": TAKE, "wave/2.xls": "?"}, "2.xls: is a spreadsheet"),
        ({"wave/1.csv": TAKE, "wave/old/2.csv": TAKE}, "2.csv: lies too deep"),
        ({"a/b/wave/1.csv": TAKE}, "1.csv: lies too deep"),
        (
            {"wave/1.csv": TAKE, "clap/2.csv": TAKE.replace("9.8", "0").replace(",1,", ",0.2,")},
            "2.csv: .* without gravity, but .*1.csv",
        ),
        ({"wave/1.csv": TAKE, "wave/2.txt": "0.1\t0.2\t0.3\t9.8\n" * 20}, "2.txt: has no header"),
        ({"caf\udce9/1.csv": TAKE}, "is not UTF-8 text. Rename it"),
        ({"a/" * 10 + "x": ""}, "limit of 8 folders"),
    ],
)
def test_a_doubtful_folder_is_refused(tmp_path, files, message):
    for name, text in files.items():
        fill(tmp_path, name, text=text)
    with pytest.raises(InputError, match=message):
        read_lessons(tmp_path)


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_FOLDER_BYTES"])
def test_limits_are_checked_before_any_take_is_read(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(listing, limit, 2)
    with pytest.raises(InputError, match="the limit of"):
        read_lessons(fill(tmp_path, "a/1.csv", "b/1.csv", "c/1.csv", text="unreadable"))


def test_a_missing_folder_and_a_loop_of_links_are_named(tmp_path):
    with pytest.raises(InputError, match="gone: No such file"):
        read_lessons(tmp_path / "gone")
    (fill(tmp_path, "wave/1.csv") / "wave" / "again").symlink_to(tmp_path)
    with pytest.raises(InputError, match="nested deeper"):
        read_lessons(tmp_path)
