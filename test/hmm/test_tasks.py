"""Stage 2: the model, the online belief, and task tables."""

import subprocess
import sys

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM

from gesture_hmm.model_file import write_state
from gesture_hmm.tasks import (
    Demonstration,
    TaskModel,
    TaskTracker,
    add_tasks,
    append_demonstration,
    load_tasks,
    save_tasks,
    train_tasks,
)
from gesture_hmm.tasks import model as task_model
from gesture_hmm.tasks.chain import MISREAD, count_chain
from gesture_hmm.tasks.files import read_demonstrations
from gesture_perception.errors import InputError
from gesture_perception.performer import GESTURES


def model_of(**tasks):
    return TaskModel(Demonstration(task, list(steps)) for task, steps in tasks.items() for _ in range(3))


DRILLS = model_of(forth="abcde", back="edcba", mixed="adbec")


def followed(tracker, gestures, confidence=1.0, t=0.0):
    return [tracker.observe(gesture, confidence, t) for gesture in gestures][-1]


def test_shares_are_the_posterior_of_hmmlearns_likelihoods(monkeypatch):
    monkeypatch.setattr(task_model, "UNFINISHED", 1.0)  # hmmlearn knows no ends
    shown, seen = [[[0, 1, 2], [0, 0, 1]], [[2, 1], [2, 3, 1, 0]]], [0, 1, 3, 2]
    likelihoods = []
    for demonstrations in shown:
        chain = count_chain(demonstrations)
        size = chain.start.size
        oracle = CategoricalHMM(size + 1, n_features=11)  # one more state and symbol: the task is over
        oracle.startprob_ = np.append(chain.start, 0)
        going_on = np.column_stack([chain.transitions.reshape(size, size), chain.end.ravel()])
        oracle.transmat_ = np.vstack([going_on, np.eye(size + 1)[-1]])
        anything = np.append(np.full(10, 0.1), 0)
        steps = (1 - MISREAD) * np.eye(11)[chain.symbols] + MISREAD * anything
        oracle.emissionprob_ = np.vstack([steps, np.tile(anything, (len(steps), 1)), np.eye(11)[-1]])
        likelihoods.append(np.exp(oracle.score(np.array(seen)[:, None])))
    rows = [
        Demonstration(task, list(map(str, row)))
        for task, each in zip("xy", shown, strict=True)
        for row in each
    ]
    belief = TaskModel(rows).classify(list(map(str, seen)))
    none = task_model.NONE_PRIOR * 0.1**4 * (1 - task_model.NONE_ENDS) ** 3
    expected = np.append(np.array(likelihoods) * (1 - task_model.NONE_PRIOR) / 2, none)
    assert [*belief.shares.values(), belief.none] == pytest.approx(expected / expected.sum())


@pytest.mark.parametrize(
    "seen", ["abcde", "abc", "abde", "bcde", "abxcde", "abbcde", "abxde", "xabcde", "abdce"]
)
def test_a_task_is_known_through_a_missed_stray_misread_or_swapped_gesture(seen):
    assert DRILLS.classify(list(seen)).task == "forth"


@pytest.mark.parametrize("seen", ["xyzxy", "ccccc", "x", ""])
def test_other_sequences_are_none_of_these(seen):
    belief = DRILLS.classify(list(seen))
    assert (belief.task, belief.next_gesture) == (None, None)
    assert belief.none > 0.5
    assert belief.none + sum(belief.shares.values()) == pytest.approx(1)


def test_counts_matter_and_a_pattern_may_run_longer_than_shown():
    model = model_of(short="aab", long="aaaab", lanes="cdcd")
    assert [model.classify(list(seen)).best for seen in ("aab", "aaaab")] == ["short", "long"]
    assert model.classify(list("cd" * 5)).task == "lanes"


def test_a_finished_task_beats_one_that_it_begins():
    model = model_of(whole="abc", longer="abcde")
    assert [model.classify(list(seen)).best for seen in ("abc", "abcd")] == ["whole", "longer"]


def test_the_next_gesture_is_foretold_until_the_task_ends():
    tracker = TaskTracker(DRILLS)
    assert [tracker.observe(gesture, 1, 0).next_gesture for gesture in "abcde"][1:] == ["c", "d", "e", None]


def test_an_unsure_gesture_counts_for_less():
    def share(confidence):
        tracker = TaskTracker(DRILLS)
        tracker.observe("a", 1, 0)
        shares = tracker.observe("b", confidence, 1).shares
        return shares["forth"] / shares["mixed"]

    assert share(1) > share(0.5) > share(0.1) > share(0) == pytest.approx(1)


def test_a_new_task_starts_when_one_ends_or_is_abandoned():
    tracker = TaskTracker(DRILLS)
    for _ in range(50):  # no certainty builds up
        assert followed(tracker, "abcde").task == "forth"
    assert followed(tracker, "adb").task == "mixed"
    assert followed(tracker, "edcb").task == "back"
    assert followed(tracker, "xyz").task is None


@pytest.mark.parametrize("later", [121, 3])
def test_a_pause_or_a_restarted_clock_ends_the_task(later):
    tracker = TaskTracker(DRILLS)
    assert tracker.tick(100) is None
    followed(tracker, "abc", t=100)
    assert tracker.tick(119) is None
    assert tracker.tick(later) == DRILLS.classify([])
    assert tracker.tick(later) is None

    followed(tracker, "abc", t=100)
    assert tracker.observe("d", 1, later) == DRILLS.classify(["d"])  # with no tick between


def test_the_shipped_tasks_use_built_in_gestures_and_know_their_own_rows():
    model = load_tasks("builtin")
    assert model.tasks == ("cleaning", "transporting")
    for task, gestures in model.demonstrations:
        assert any(set(gestures) <= set(names) for names in GESTURES.values())
        assert model.classify(gestures).task == followed(TaskTracker(model), gestures, 0.8).task == task


def test_the_shipped_tasks_load_without_heavy_libraries():
    code = "import sys, gesture_hmm.tasks as t; t.load_tasks('builtin'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"scipy", "sklearn", "hmmlearn"} & set(loaded.stdout.split())


def test_a_users_table_adds_to_a_saved_model(tmp_path):
    save_tasks(DRILLS, tmp_path / "drills.model")
    model, table = load_tasks(tmp_path / "drills.model"), tmp_path / "tasks.csv"
    assert model.classify(list("abd")) == DRILLS.classify(list("abd"))
    assert add_tasks(model, table) is model
    append_demonstration(table, "greeting", ["Big wave", "clap, twice", "Big wave"])
    more = add_tasks(model, table)
    assert more.classify(["Big wave", "clap, twice", "big wave"]).task == "greeting"
    assert more.classify(list("abcde")).task == "forth"


def test_a_table_as_a_spreadsheet_saves_it_is_read_and_extended_in_its_own_layout(tmp_path):
    table = tmp_path / "tasks.csv"
    text = "Our drills;;\r\n Gestures ;Note;TASK\r\n\r\na  b;x, y;Café\r\nA b c;;café "
    table.write_bytes(text.encode("utf-8-sig"))
    append_demonstration(table, "one; two", ["c", "a"])
    assert table.read_text(encoding="utf-8-sig").splitlines() == [*text.splitlines(), 'c a;;"one; two"']
    model = train_tasks(table)
    assert (model.tasks, model.gestures) == (("Café", "one; two"), ("a", "b", "c"))


@pytest.mark.parametrize("name", ["=1+1", "@home", "-x", "'=quoted", "'plain"])
def test_a_name_stays_text_in_a_spreadsheet_and_comes_back_the_same(name, tmp_path):
    append_demonstration(tmp_path / "tasks.csv", name, [name, "b"])
    assert all(cell[0] == "'" for cell in (tmp_path / "tasks.csv").read_text().splitlines()[1].split(","))
    assert read_demonstrations(tmp_path / "tasks.csv") == [(name, [name, "b"])]


@pytest.mark.parametrize(("task", "gestures"), [(" ", ["a"]), ("x", []), ("x", ["a", " "])])
def test_a_bad_demonstration_leaves_the_table_alone(task, gestures, tmp_path):
    table = tmp_path / "tasks.csv"
    table.write_text("task,gestures\nx,a b\n")
    with pytest.raises(InputError, match=r"tasks\.csv"):
        append_demonstration(table, task, gestures)
    assert table.read_text() == "task,gestures\nx,a b\n"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "no tasks"),
        ("x,a\ny,", "line 3 has no gestures"),
        (",a b", "line 2 has no task"),
        ('x,"a, b"', "line 2 has a comma"),
        ("\n".join(f"t{n},a" for n in range(101)), "over 100 tasks"),
        ("x," + " ".join(f"g{n}" for n in range(101)), "over 100 different gestures"),
    ],
    ids=range(6),
)
def test_a_bad_table_is_refused_with_its_name_and_the_cause(rows, cause, tmp_path):
    (tmp_path / "bad.csv").write_text(f"task,gestures\n{rows}\n")
    with pytest.raises(InputError, match=rf"bad\.csv: .*{cause}"):
        train_tasks(tmp_path / "bad.csv")


@pytest.mark.parametrize("rows", [None, [], [["x"]], [[1, ["a"]]], [["x", [1]]], [["x", [["a"]]]]])
def test_a_damaged_model_is_refused(rows, tmp_path):
    write_state(tmp_path / "bad.model", "task", {"demonstrations": rows})
    with pytest.raises(InputError, match=r"bad\.model"):
        load_tasks(tmp_path / "bad.model")


def test_a_very_long_demonstration_shares_states():
    assert len(count_chain([[0, 1, 1] * 2000]).symbols) <= 100
    assert model_of(lanes="abb" * 200, other="ab").classify(list("abb" * 80)).task == "lanes"
