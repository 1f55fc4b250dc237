import pytest

from gesture_hmm.live.memory import recall_models
from gesture_hmm.live.models import load_models
from gesture_hmm.model import Model
from gesture_hmm.spotting import spot
from gesture_perception.files.home import user_folder
from gesture_perception.performer import Performer, synthetic_lessons
from support.runs import write_takes


@pytest.fixture
def names(tmp_path):
    Model.fit(synthetic_lessons("phone", ["square", "corner"])).save(base := tmp_path / "base.model")
    takes = write_takes(tmp_path / "takes", synthetic_lessons("phone", ["triangle"]).takes)
    return str(base), "builtin", str(takes)


def recalled(names):
    (model, _), keep = recall_models(*names)
    model.prepare()
    keep()
    return model


def kept():
    return list((user_folder("cache") / "learnt").iterdir())


def test_a_kept_model_is_not_learnt_again_and_gives_the_same_events(names, monkeypatch):
    stream, _ = Performer(0).stream(["triangle", "square", "triangle"], "phone")
    expected = spot(load_models(*names)[0], stream)
    recalled(names)
    monkeypatch.delattr(Model, "refined")
    assert spot(recalled(names), stream) == expected
    assert [event.gesture for event in expected] == ["triangle", "square", "triangle"]


def test_other_takes_or_another_model_are_learnt_anew_and_few_are_kept(names, tmp_path):
    recalled(names)
    folder = tmp_path / "takes/triangle"
    for name in "abcd":
        folder = folder.rename(folder.with_name(name))
        assert recalled(names).gestures == ("square", "corner", name)
    Model.fit(synthetic_lessons("phone", ["swipe_up"])).save(names[0])
    assert recalled(names).gestures == ("swipe_up", "d")
    write_takes(tmp_path / "takes", {"d": synthetic_lessons("phone", ["square"]).takes["square"]})
    assert recalled(names).classify(Performer(0).take("square", "phone"))[:2] == ("d", True)
    assert len(kept()) == 4


def test_a_damaged_or_unwritable_cache_does_no_harm(names, tmp_path, monkeypatch):
    recalled(names)
    kept()[0].write_text("damaged")
    assert "triangle" in recalled(names).gestures
    monkeypatch.setenv("XDG_CACHE_HOME", names[0])
    assert "triangle" in recalled(names).gestures
