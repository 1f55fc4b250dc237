"""The papers' methods as users meet them: taught, saved, loaded, and given what they should refuse."""

from functools import cache

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM
from scipy.cluster.vq import vq

from gesture_hmm.hmm.emissions import Mixtures
from gesture_hmm.methods import METHODS, classifier_class
from gesture_hmm.model import Model, load_model
from gesture_hmm.model_file import read_state, write_state
from gesture_hmm.spotting import spot
from gesture_perception.errors import InputError
from gesture_perception.performer import Performer, synthetic_lessons
from gesture_perception.recording import Lessons, Recording, Track
from support.oracle import as_hmmlearn

PAPERS = METHODS[1:]
CASES = [
    (m, sensor) for m in PAPERS for sensor in ("skeleton", "phone") if (m, sensor) != ("lmnn", "skeleton")
]
GESTURES = ("swipe_left", "circle_clockwise", "triangle")

pytestmark = pytest.mark.filterwarnings("error")


@cache
def lessons(sensor, takes=6):
    return synthetic_lessons(sensor, GESTURES, takes)


@cache
def taught(method, sensor):
    return classifier_class(method).fit(lessons(sensor))


@cache
def unseen(sensor):
    performer = Performer(0)
    return [(name, performer.take(name, sensor)) for name in GESTURES for _ in range(6)]


def reloaded(classifier, path, change=lambda state: state):
    write_state(path, "gesture", classifier.to_state())
    return read_state(path, "gesture", lambda state: type(classifier).from_state(change(state)))


@pytest.mark.parametrize(("method", "sensor"), CASES)
def test_new_takes_are_named_and_accepted_also_after_saving(method, sensor, tmp_path):
    classifier = taught(method, sensor)
    verdicts = [classifier.classify(clip) for _, clip in unseen(sensor)]
    right = [
        verdict for verdict, (name, _) in zip(verdicts, unseen(sensor), strict=True) if verdict.best == name
    ]
    assert len(right) >= 15
    assert sum(verdict.accepted for verdict in right) >= 12
    assert np.median([verdict.confidence for verdict in right]) > 0.6
    loaded = reloaded(classifier, tmp_path / "model")
    for verdict, (_, clip) in zip(verdicts, unseen(sensor), strict=True):
        assert loaded.classify(clip) == pytest.approx(verdict)


@pytest.mark.parametrize(("method", "sensor"), CASES)
def test_a_take_that_was_left_running_changes_nothing(method, sensor):
    def left_running(take):
        track = take.tracks[sensor]
        t = np.append(track.t, track.t[-1] + np.arange(1, 900) / 30)
        return Recording({sensor: Track(t, track.values[np.minimum(np.arange(len(t)), len(track) - 1)])})

    takes = {name: [left_running(own[0]), *own] for name, own in lessons(sensor).takes.items()}
    classifier = classifier_class(method).fit(Lessons(takes))
    for _, clip in unseen(sensor):
        assert classifier.classify(clip) == pytest.approx(taught(method, sensor).classify(clip))


@pytest.mark.parametrize(("method", "sensor"), CASES)
def test_stillness_and_a_moment_of_a_gesture_are_refused(method, sensor):
    take = lessons(sensor).takes["triangle"][0]
    middle = take.start + take.seconds / 2
    for clip in (
        Performer(0).still(2, sensor),
        take.between(middle, middle + 0.1),
        take.between(0, take.start),
    ):
        assert taught(method, sensor).classify(clip)[1:] == (False, 0)


@pytest.mark.parametrize(("method", "sensor"), CASES)
def test_rejection_rests_on_fit_so_it_works_with_one_gesture(method, sensor):
    name = "circle_clockwise"
    classifier = classifier_class(method).fit(Lessons({name: lessons(sensor).takes[name]}))
    performer = Performer(0)
    own, others = (
        np.mean([classifier.classify(performer.take(made, sensor))[1:] for _ in range(20)], axis=0)
        for made in (name, "swipe_left")
    )
    assert (others < 0.5).all()  # the share accepted, and the mean confidence
    assert (own > others + 0.25).all()


@pytest.mark.parametrize("method", PAPERS)
def test_one_two_and_three_takes_work_beside_many(method):
    counts = dict(zip(GESTURES, (1, 2, 6), strict=True))
    few = Lessons({name: takes[: counts[name]] for name, takes in lessons("phone").takes.items()})
    for shown in (few, lessons("phone", 1), lessons("phone", 3)):
        classifier = classifier_class(method).fit(shown, rejecting=False)
        assert [classifier.classify(takes[0]).best for takes in shown.takes.values()] == list(shown.takes)


@pytest.mark.parametrize(("method", "sensor"), CASES)
def test_degenerate_takes_give_a_finite_model(method, sensor, tmp_path):
    take = lessons(sensor).takes["triangle"][0]
    track = take.tracks[sensor]
    flat = Recording({sensor: Track(track.t, np.zeros_like(track.values))})
    shown = Lessons({"twice": [take, take], "flat": [flat], "instant": [take.between(0, take.start)]})
    verdict = reloaded(classifier_class(method).fit(shown), tmp_path / "model").classify(take)
    assert verdict[:2] == ("twice", True)
    assert 0 < verdict.confidence <= 1


@pytest.mark.parametrize(
    ("method", "sensor", "shape", "steps"),
    [
        ("fcgm-hmm", "skeleton", (5, 5, 3, 8), 1),
        ("dcgm-hmm", "skeleton", (5, 5, 3, 8), 1),
        ("chmm", "phone", (2, 8, 3, 2), 2),
    ],
)
def test_gaussian_hmms_have_the_published_shape_and_hmmlearns_scores(method, sensor, shape, steps):
    classifier = taught(method, sensor)
    learnt = classifier.to_state()[sensor]["learnt"]
    assert learnt["means"].shape == shape
    jumps = np.arange(shape[1]) - np.arange(shape[1])[:, None]
    assert ((learnt["transitions"] > 0) == ((jumps >= 0) & (jumps <= steps))).all()
    assert learnt["covariances"][..., 0, 1].any() == (method != "dcgm-hmm")

    signal = classifier.SIGNALS[sensor](unseen(sensor)[0][1].tracks[sensor])
    for gesture, cost in enumerate(classifier.scorer(learnt)(signal)[1]):
        parts = (learnt[name][:, :, gesture] for name in ("weights", "means", "covariances"))
        oracle = as_hmmlearn(learnt["start"][gesture], learnt["transitions"][gesture], Mixtures(*parts, True))
        frames = (signal - learnt["centre"]) / learnt["spread"]
        explained = oracle._compute_log_likelihood(frames).max(axis=0).mean()
        assert -cost == pytest.approx(oracle.score(frames) / len(frames) + explained)


def test_dhmm_has_hmmlearns_scores_and_an_unseen_symbol_is_only_unlikely():
    classifier = taught("dhmm", "phone")
    learnt = classifier.to_state()["phone"]["learnt"]
    assert learnt["codebook"].shape == (8, 2)
    assert learnt["chances"].shape == (8, 3, 8)
    signal = np.repeat(learnt["codebook"], 3, axis=0) + 0.01  # every word, so some that a swipe never has
    costs = classifier.scorer(learnt)(signal)[1]
    assert np.isfinite(costs).all()
    for gesture, cost in enumerate(costs):
        oracle = CategoricalHMM(8, n_features=8)
        oracle.startprob_, oracle.transmat_ = learnt["start"][gesture], learnt["transitions"][gesture]
        oracle.emissionprob_ = learnt["chances"][:, gesture]
        assert -cost * len(signal) == pytest.approx(oracle.score(vq(signal, learnt["codebook"])[0][:, None]))


@pytest.mark.parametrize("method", ["fcgm-hmm", "dhmm"])
def test_the_seed_alone_decides_the_model(method):
    def costs(seed):
        signals = [[np.random.default_rng(0).normal(size=(200, 2))]]
        kind = classifier_class(method)
        return kind.scorer(kind.learn(signals, seed))(signals[0][0])[1][0]

    assert costs(1) == pytest.approx(costs(1), abs=1e-9)
    assert costs(1) != pytest.approx(costs(2), abs=1e-6)


def test_the_wrong_sensor_gets_a_plain_message():
    clip = Recording(unseen("skeleton")[0][1].tracks, "arm.csv")
    with pytest.raises(InputError, match=r"arm\.csv: this method needs phone takes, and 'push' has none"):
        classifier_class("lmnn").fit(Lessons({"push": [clip]}))
    with pytest.raises(InputError, match=r"arm\.csv: holds skeleton data, but .* taught with phone"):
        taught("chmm", "phone").classify(clip)


def test_a_model_of_both_sensors_works_on_either():
    both = {name: lessons("phone").takes[name] + lessons("skeleton").takes[name] for name in GESTURES}
    classifier = classifier_class("cwt-dtw").fit(Lessons(both))
    for sensor in ("skeleton", "phone"):
        name, clip = unseen(sensor)[-1]
        assert classifier.classify(clip).best == name


@pytest.mark.parametrize("method", PAPERS)
def test_a_model_with_any_part_cut_short_is_refused_when_loaded(method, tmp_path):
    classifier = taught(method, "phone")
    part = classifier.to_state()["phone"]
    damaged = [{**part, "gestures": part["gestures"][1:]}, {**part, "rulers": part["rulers"] * np.nan}]
    damaged += [
        {**part, "learnt": {**part["learnt"], key: value[:0]}} for key, value in part["learnt"].items()
    ]
    for broken in damaged:
        with pytest.raises(InputError, match="damaged"):
            reloaded(classifier, tmp_path / "model", lambda _, broken=broken: {"phone": broken})


@pytest.mark.parametrize(
    ("method", "sensor"), [("fcgm-hmm", "skeleton"), ("cwt-dtw", "phone"), ("lmnn", "phone")]
)
def test_a_method_judges_what_the_spotter_cuts(method, sensor):
    stream, spans = Performer(0).stream(GESTURES, sensor)
    events = spot(Model.fit(lessons(sensor), method), stream)
    hits = [s for e in events for s in spans if s.gesture == e.gesture and s.start < e.fired < s.end + 1]
    assert len(hits) == len(events) >= 2  # its coarse rejection may cost one


def test_the_lmnn_file_for_the_papers_9_gestures_of_21_takes_is_under_22_kb(tmp_path):
    Model.fit(synthetic_lessons("phone", takes=21), "lmnn").save(tmp_path / "lmnn.model")
    assert len(load_model(tmp_path / "lmnn.model").gestures) == 9
    assert (tmp_path / "lmnn.model").stat().st_size < 22_000
