from gesture_hmm.model import Model
from gesture_perception.files.recordings import write_recording
from gesture_perception.performer import Performer, synthetic_lessons
from support.command import gesture_json, refusal


def test_train_then_classify_answers_every_row(tmp_path):
    table, model, asked = tmp_path / "tasks.csv", tmp_path / "tasks.model", tmp_path / "asked.csv"
    table.write_text("task,gestures\nforth,a b c d\nback,d c b a\n")
    asked.write_text("gestures\nd c b a\na b c\nx y z\n")
    assert gesture_json("tasks", "train", table, "--out", model)[0]["tasks"] == ["back", "forth"]
    back, forth, other = gesture_json("tasks", "classify", model, asked)
    assert (back["best"], back["task"], back["next_gesture"]) == ("back", "back", None)
    assert (forth["task"], forth["next_gesture"]) == ("forth", "d")
    assert other["task"] is None
    assert other["best"] in ("back", "forth")
    assert other["confidence"] < 0.1 < 0.9 < back["confidence"]


def test_bad_input_harms_neither_the_table_nor_the_model(tmp_path):
    table, model = tmp_path / "tasks.txt", tmp_path / "tasks.model"
    table.write_text("task,gestures\nx,a b\n")
    model.write_text("earlier")
    assert "is the table itself" in refusal("tasks", "train", table, "--out", table)
    assert "gone.csv" in refusal("tasks", "train", tmp_path / "gone.csv", "--out", model)
    assert "not a task model" in refusal("tasks", "classify", model, table)
    assert (table.read_text(), model.read_text()) == ("task,gestures\nx,a b\n", "earlier")


def test_a_task_is_taught_by_performing_it(tmp_path):
    steps = ["push", "swipe_left", "push", "arm_cross"]
    table, model = tmp_path / "tasks.csv", tmp_path / "gestures.model"
    Model.fit(synthetic_lessons("skeleton", sorted(set(steps)))).save(model)
    write_recording(tmp_path / "shown.csv", Performer(0).stream(steps, "skeleton")[0])
    write_recording(tmp_path / "still.csv", Performer(0).still(3, "skeleton"))
    call = ["tasks", "demonstrate", table, "fetching", "--model", model, tmp_path / "shown.csv"]

    assert "still.csv: holds no gesture" in refusal(*call, tmp_path / "still.csv")
    assert not table.exists()
    assert gesture_json(*call)[0]["gestures"] == steps
    assert table.read_text() == "task,gestures\nfetching,push swipe_left push arm_cross\n"
