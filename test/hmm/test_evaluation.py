"""The splits, the figures, and what an evaluation finds."""

import json
from collections import Counter
from itertools import count

import numpy as np
import pytest
from scipy.stats import binomtest

from gesture_hmm.default import DefaultClassifier
from gesture_hmm.evaluation import evaluate, figures, run, splits, write_report
from gesture_hmm.evaluation.corpus import Corpus
from gesture_hmm.evaluation.trials import Answer
from gesture_perception.errors import InputError
from gesture_perception.performer import Performer, synthetic_lessons
from gesture_perception.recording import Lessons, Recording, Track


def corpus_of(**people):
    """Tiny distinct takes, from each person's count of takes for each gesture."""
    serial = count()

    def take(name):
        return Recording({"phone": Track(np.zeros(1), np.full((1, 6), next(serial)))}, name)

    return Corpus.of(
        {
            person: Lessons(
                {name: [take(name) for _ in range(n)] for name, n in counts.items()}, [take(person)]
            )
            for person, counts in people.items()
        }
    )


def people_in(corpus, numbers):
    return {corpus.takes[number].person for number in numbers}


def phone_lessons(takes=3, seed=0):
    return synthetic_lessons("phone", ["swipe_left", "square", "circle_clockwise"], takes, seed=seed)


UNEVEN = corpus_of(ann={"a": 30, "b": 4, "c": 1}, bob={"a": 3, "b": 12}, cy={"a": 2, "only_cy": 2})


def test_within_a_person_each_take_is_tested_once_by_a_model_of_their_other_takes():
    folds = list(splits.within_people(UNEVEN, 0))
    for train, test in folds:
        assert not set(train) & set(test)
        assert len(people_in(UNEVEN, train + test)) == 1
        assert {UNEVEN.takes[n].gesture for n in test} <= set(UNEVEN.lessons(train).takes)
    tested = sorted(number for _, test in folds for number in test)
    assert tested == [number for number, take in enumerate(UNEVEN.takes) if take.gesture != "c"]


@pytest.mark.parametrize("folds", [10, 2])
def test_across_people_nothing_of_a_tested_person_teaches_not_even_idle_motion(folds):
    tested = []
    for train, test in splits.across_people(UNEVEN, folds):
        assert not people_in(UNEVEN, train) & people_in(UNEVEN, test)
        assert {idle.name for idle in UNEVEN.lessons(train).idle} == people_in(UNEVEN, train)
        tested += test
    assert sorted(tested) == [
        number for number, take in enumerate(UNEVEN.takes) if take.gesture in ("a", "b")
    ]


def test_the_curve_follows_the_papers_ten_partitions_of_three():
    corpus = corpus_of(ann={"a": 30, "b": 30})
    assert splits.curve_sizes(corpus) == [1, 2, 3, 6, 9, 12, 15, 18, 21]
    partitions = [set(train) for train, _ in splits.with_takes(corpus, 3, 0)]
    assert sorted(number for part in partitions for number in part) == list(range(60))
    for size in splits.curve_sizes(corpus):
        turns = list(splits.with_takes(corpus, size, 0))
        assert len({tuple(sorted(train)) for train, _ in turns}) == 10
        for train, test in turns:
            assert sorted(train + test) == list(range(60))
            assert Counter(corpus.takes[number].gesture for number in train) == {"a": size, "b": size}
            of_a = {number for number in train if number < 30}
            assert sum(bool(part & of_a) for part in partitions) == -(-size // 3)


def test_the_curve_stops_where_the_usual_gesture_has_one_take_left():
    assert splits.curve_sizes(corpus_of(ann={"a": 8, "b": 8, "c": 2})) == [1, 2, 3, 6, 7]
    assert splits.curve_sizes(corpus_of(ann={"a": 1}, bob={"a": 1})) == []


@pytest.mark.parametrize("right", [0, 17, 40])
def test_one_persons_interval_is_scipys(right):
    expected = binomtest(right, 40).proportion_ci(method="wilson")
    assert figures.interval([(right, 40)]) == pytest.approx(100 * np.array(expected), abs=0.01)


def test_people_who_differ_widen_the_interval():
    assert figures.interval([(80, 100)] * 4) == figures.interval([(320, 400)])
    low, high = figures.interval([(100, 100), (100, 100), (60, 100), (60, 100)])
    assert low < 60 < 90 < high


def test_figures_of_answers_worked_out_on_paper():
    corpus = corpus_of(ann={"a": 2, "b": 2}, bob={"b": 1})
    named = [("a", True), ("a", False), ("a", True), (None, False), ("b", True)]
    answers = [Answer(take, *answer) for take, answer in enumerate(named)]
    scores = figures.scores(corpus, answers)
    assert (scores["accuracy"], scores["accepted"], scores["unjudged"]) == (60, 40, 1)
    assert scores["confusion"] == [[2, 0], [1, 1]]
    assert [own["accuracy"] for own in scores["people"].values()] == [50, 100]
    point = figures.curve_point(corpus, 1, answers)
    assert (point["worst_gesture"], point["worst_accuracy"]) == ("b", 33.33)


def test_no_classifier_is_asked_about_a_take_that_it_was_taught(monkeypatch):
    """Not even through a copy of the file, which here lies with another person."""
    ann, bob = phone_lessons(seed=0), phone_lessons(seed=1)
    bob.takes["square"].append(Recording(ann.takes["square"][0].shifted(5).tracks, "copy.csv"))
    leaks = []

    class Watched:
        @classmethod
        def fit(cls, lessons, seed):
            cls.taught = [take.tracks["phone"].values for takes in lessons.takes.values() for take in takes]
            cls.inner = DefaultClassifier.fit(lessons, seed)
            return cls()

        def classify(self, clip):
            leaks.append(any(np.array_equal(clip.tracks["phone"].values, values) for values in self.taught))
            return self.inner.classify(clip)

    monkeypatch.setattr("gesture_hmm.evaluation.trials.classifier_class", lambda _: Watched)
    report = evaluate({"ann": ann, "bob": bob}, ["default"], jobs=1).figures
    assert len(leaks) == 18 + 18 + 36 + 18  # within, across, and the curve at one and two takes
    assert not any(leaks)
    assert [copy["file"] for copy in report["copies"]] == ["copy.csv"]


def test_a_misfiled_take_and_twin_gestures_are_found():
    takes, performer = dict(phone_lessons(5).takes), Performer(0)
    takes["square"].append(Recording(performer.take("swipe_left", "phone").tracks, "slip.csv"))
    takes["round"] = [performer.take("circle_clockwise", "phone") for _ in range(5)]
    report = evaluate({"ann": Lessons(takes)}, ["default", "st-dtw"], curve=False, jobs=1).figures
    assert report["suspect_takes"][0] == {
        "file": "slip.csv",
        "person": "ann",
        "gesture": "square",
        "taken_for": "swipe_left",
        "missed_by": 2,
    }
    assert report["alike_gestures"] == [{"gestures": ["circle_clockwise", "round"], "people": ["ann"]}]


def test_the_grid_trains_each_size(monkeypatch, tmp_path):
    monkeypatch.setattr(run, "GRID_STATES", (1, 4))
    monkeypatch.setattr(run, "GRID_MIXTURES", (1,))
    # The same motion forwards and backwards: one state, which knows no order, cannot tell them apart.
    forth = phone_lessons(4).takes["circle_clockwise"]
    tracks = [take.tracks["phone"] for take in forth]
    back = [Recording({"phone": Track(track.t, track.values[::-1])}) for track in tracks]
    evaluation = evaluate(
        {"ann": Lessons({"forth": forth, "back": back})}, ["lmnn"], curve=False, grid=True, jobs=1
    )
    for method in ("fcgm-hmm", "dcgm-hmm"):
        (one_state,), (four_states,) = evaluation.figures["grid"]["accuracy"][method]
        assert one_state < 80 < four_states
    assert "4 states" in write_report(evaluation, tmp_path).read_text()


def test_one_take_a_person_is_tested_across_people_and_a_method_that_refuses_is_left_out(tmp_path):
    people = {
        name: synthetic_lessons("skeleton", ["wave", "push"], 1, seed=seed) for seed, name in enumerate("abc")
    }
    write_report(evaluate(people, ["lmnn", "default"], jobs=1), tmp_path)
    report = json.loads((tmp_path / "report.json").read_text())
    assert "needs phone takes" in report["refused"]["lmnn"]
    own = report["methods"]["default"]
    assert (own["within"], own["curve"], own["across"]["tested"]) == (None, [], 6)
    with pytest.raises(InputError, match="needs phone takes"):
        evaluate(people, ["lmnn"], jobs=1)
