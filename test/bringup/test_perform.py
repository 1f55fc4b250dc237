from gesture_perception.files.folders import read_people
from support.command import gesture_json, refusal


def test_the_performers_folder_teaches_a_model_that_finds_the_gestures_in_their_stream(tmp_path):
    takes, stream, model = tmp_path / "takes", tmp_path / "stream.csv", tmp_path / "my.model"
    gesture_json("perform", "wave", "push", "--people", 2, "--takes", 2, "--out", takes)
    people = read_people(takes)
    assert {name: len(lessons.takes["wave"]) for name, lessons in people.items()} == {
        "person_1": 2,
        "person_2": 2,
    }
    spans = gesture_json("perform", "push", "wave", "--out", stream)
    gesture_json("train", takes, "--out", model)
    events = gesture_json("spot", model, stream)
    assert [event["gesture"] for event in events] == [span["gesture"] for span in spans] == ["push", "wave"]
    assert all(
        span["start"] < event["fired"] < span["end"] + 1 for span, event in zip(spans, events, strict=True)
    )


def test_nothing_is_replaced(tmp_path):
    (mine := tmp_path / "mine.csv").write_text("a real take")
    assert "already there" in refusal("perform", "--out", mine)
    assert "already there" in refusal("perform", "--out", tmp_path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(mine, "a real take")]
