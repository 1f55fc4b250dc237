"""The default classifier, on synthetic takes and on real people."""

import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from gesture_hmm.default import DefaultClassifier, judge
from gesture_hmm.default.alignment import BAND, WARP_COST, Aligner
from gesture_hmm.default.judge import EXEMPLARS
from gesture_hmm.default.signals import Signal, covering, interpolate
from gesture_hmm.default.traces import FRAMES
from gesture_hmm.model_file import read_state, write_state
from gesture_perception.errors import InputError
from gesture_perception.joints import JOINTS
from gesture_perception.performer import GESTURES, Performer, synthetic_lessons
from gesture_perception.recording import SENSORS, Lessons, Recording, Track
from support.shared import as_recording, dataset, needs_shared

each_sensor = pytest.mark.parametrize("sensor", SENSORS)
FUSED = ("swipe_left", "swipe_right", "circle_clockwise", "triangle")


@cache
def taught(sensor, gestures=None, takes=3):
    return DefaultClassifier.fit(synthetic_lessons(sensor, gestures, takes))


@cache
def take(gesture, sensor):
    return Performer(0).take(gesture, sensor)


def changed(clip, change):
    return Recording({sensor: Track(*change(tr.t, tr.values.copy())) for sensor, tr in clip.tracks.items()})


def only(clip, sensor):
    return Recording({sensor: clip.tracks[sensor]})


def without(*words):
    hidden = [index for index, name in enumerate(JOINTS) if any(word in name for word in words)]

    def change(t, joints):
        joints[:, hidden] = np.nan
        return t, joints

    return change


def without_gyroscope(t, values):
    values[:, 3:] = np.nan
    return t, values


def at_rate(hertz):
    def change(t, values):
        times = np.arange(t[0], t[-1], 1 / hertz)
        return times, interpolate(t, values.reshape(len(t), -1), times).reshape(-1, *values.shape[1:])

    return change


def amid_stillness(t, values):
    count, noise = round(8 / (t[1] - t[0])), 0.003 if values.ndim == 3 else 0.05
    rests = values[[0, -1], None] + np.random.default_rng(0).normal(0, noise, (2, count, *values.shape[1:]))
    steps = np.linspace(0, 8, count + 1)[1:]
    return np.r_[t[0] - steps[::-1], t, t[-1] + steps], np.concatenate([rests[0], values, rests[1]])


def with_dropouts(t, joints):
    joints[np.random.default_rng(0).random(joints.shape[:2]) < 0.2] = np.nan
    return t, joints


def regripped(t, values):
    turn = Rotation.from_euler("xz", (20, 15), degrees=True)
    return t, turn.apply(values.reshape(-1, 3)).reshape(-1, 6)


def named(classifier, clip):
    verdict = classifier.classify(clip)
    return verdict.best if verdict.accepted else None


def names(classifier, sensor, change=lambda t, values: (t, values)):
    return tuple(named(classifier, changed(take(name, sensor), change)) for name in GESTURES[sensor])


ARMS_ONLY = without("hip", "spine", "shoulder", "head", "wrist", "knee", "ankle", "foot")
WAIST_UP = without("hip", "spine", "knee", "ankle", "foot")
CHANGES = {
    "as it is": lambda t, values: (t, values),
    "9 Hz": at_rate(9),
    "400 Hz": at_rate(400),
    "half speed": lambda t, values: (2 * t, values),
    "an epoch clock": lambda t, values: (t + 1.8e9, values),
    "amid stillness": amid_stillness,
}
CHANGES_OF = {
    "skeleton": CHANGES
    | {
        "pixels": lambda t, joints: (t, 300 * joints + 1000),
        "turned aside": lambda t, joints: (t, joints @ Rotation.from_euler("y", 0.6).as_matrix()),
        "dropouts": with_dropouts,
        "arms only": ARMS_ONLY,
        "waist up": WAIST_UP,
    },
    "phone": CHANGES | {"no gyroscope": without_gyroscope, "another grip": regripped},
}


@pytest.mark.parametrize(("sensor", "change"), [(s, name) for s in SENSORS for name in CHANGES_OF[s]])
def test_every_gesture_is_accepted_however_it_is_measured(sensor, change):
    assert names(taught(sensor), sensor, CHANGES_OF[sensor][change]) == GESTURES[sensor]


def test_an_idle_arm_that_is_out_of_sight_hangs():
    swipe = changed(take("swipe_left", "skeleton"), without("hand_left", "elbow_left"))
    assert named(taught("skeleton"), swipe) == "swipe_left"


@pytest.mark.parametrize(("sensor", "poorer"), [("skeleton", ARMS_ONLY), ("phone", without_gyroscope)])
def test_takes_may_measure_different_things(sensor, poorer):
    takes = synthetic_lessons(sensor).takes
    mixed = {name: [changed(first, poorer), *rest] for name, (first, *rest) in takes.items()}
    assert names(DefaultClassifier.fit(Lessons(mixed)), sensor) == GESTURES[sensor]


@each_sensor
def test_one_take_of_each_gesture_is_enough(sensor):
    assert names(taught(sensor, takes=1), sensor) == GESTURES[sensor]


@each_sensor
def test_a_lone_gesture_rejects_all_others(sensor):
    classifier = taught(sensor, ("swipe_left",))
    assert names(classifier, sensor) == ("swipe_left", *[None] * (len(GESTURES[sensor]) - 1))
    assert classifier.classify(take("swipe_left", sensor)).confidence > 0.9
    assert classifier.classify(take("circle_clockwise", sensor)).confidence < 0.9


@each_sensor
def test_a_lone_take_accepts_its_gesture_and_rejects_the_opposite(sensor):
    classifier = taught(sensor, ("swipe_left",), takes=1)
    assert named(classifier, take("swipe_left", sensor)) == "swipe_left"
    assert named(classifier, take("swipe_right", sensor)) is None


@each_sensor
def test_stillness_and_scraps_are_rejected(sensor):
    swipe = take("swipe_left", sensor)
    clips = [
        Performer(0).still(2.0, sensor),
        changed(swipe, lambda t, values: (t[:1], values[:1])),
        changed(swipe, lambda t, values: (t[:2], values[:2])),
        changed(swipe, lambda t, values: (t, 0 * values)),
        changed(swipe, lambda t, values: (t, values[0] + 0.03 * (values - values[0]))),  # a twitch
    ]
    verdicts = [taught(sensor).classify(clip) for clip in clips]
    assert not any(verdict.accepted for verdict in verdicts)
    assert all(0 <= verdict.confidence < 0.5 for verdict in verdicts)


def test_a_clip_without_an_arm_is_rejected_and_such_a_take_is_refused():
    armless = changed(take("wave", "skeleton"), without("shoulder", "elbow_left"))
    assert taught("skeleton").classify(armless)[1:] == (False, 0)
    with pytest.raises(InputError, match=r"wave\.csv: shows neither both arms"):
        DefaultClassifier.fit(Lessons({"wave": [Recording(armless.tracks, "wave.csv")]}))


def test_a_clip_of_an_untaught_sensor_is_refused():
    with pytest.raises(InputError, match=r"a\.csv: has no skeleton data"):
        taught("skeleton").classify(Recording(take("corner", "phone").tracks, "a.csv"))


def test_idle_motion_teaches_what_to_ignore():
    person, lessons = Performer(0), synthetic_lessons("phone", ["circle_clockwise"])
    habit, clip = person.stream(["square"] * 8, "phone")[0], take("square", "phone")
    before, after = (DefaultClassifier.fit(Lessons(lessons.takes, idle)) for idle in ([], [habit]))
    assert after.assess(clip).misfits[0] > 1.2 * before.assess(clip).misfits[0]
    assert named(after, take("circle_clockwise", "phone")) == "circle_clockwise"


def test_a_lookalike_is_rejected_once_it_is_shown():
    classifier = taught("skeleton", ("swipe_left",), takes=1)
    warned = classifier.refined(Lessons({}), lookalikes=[Performer(0, session=2).take("draw_x", "skeleton")])
    assert named(warned, take("draw_x", "skeleton")) is None
    before, after = (each.assess(take("draw_x", "skeleton")).misfits[0] for each in (classifier, warned))
    assert after > 1.2 * before
    assert named(warned, take("swipe_left", "skeleton")) == "swipe_left"


@pytest.mark.parametrize("gesture", FUSED)
def test_a_fused_model_works_on_both_sensors_and_on_either(gesture):
    both = take(gesture, "both")
    clips = both, only(both, "skeleton"), only(both, "phone")
    assert [named(taught("both", FUSED), clip) for clip in clips] == [gesture] * 3


def test_sensors_that_were_taught_together_must_agree():
    tracks = {**take("swipe_left", "both").tracks, "phone": take("triangle", "both").tracks["phone"]}
    assert named(taught("both", FUSED), Recording(tracks)) is None


def test_a_sensor_at_rest_does_not_veto_a_gesture_that_was_taught_without_it():
    classifier = taught("skeleton").refined(synthetic_lessons("phone"))
    for used, resting in (SENSORS, SENSORS[::-1]):
        still = Performer(0).still(3.0, resting).tracks
        for gesture in GESTURES[used]:
            assert named(classifier, Recording({**take(gesture, used).tracks, **still})) == gesture
    shares, misfits = classifier.assess(take("corner", "phone"))
    clap = classifier.gestures.index("clap")
    assert (shares[clap], misfits[clap]) == (0, np.inf)


def test_refining_equals_training_on_everything():
    takes = list(synthetic_lessons("phone").takes.items())
    refined = DefaultClassifier.fit(Lessons(dict(takes[:4]))).refined(Lessons(dict(takes[4:])))
    clip = take("square", "phone")
    np.testing.assert_allclose(refined.assess(clip), taught("phone").assess(clip))


def test_exemplars_are_bounded_and_a_gesture_of_one_take_survives_among_many():
    takes = synthetic_lessons("phone", ["swipe_up", "square"], takes=10, people=12).takes
    classifier = DefaultClassifier.fit(Lessons({**takes, **synthetic_lessons("phone", ["corner"], 1).takes}))
    assert len(classifier.to_state()["experts"]["phone"]["learnt"][0]["exemplars"]) <= EXEMPLARS
    for gesture in classifier.gestures:
        assert named(classifier, take(gesture, "phone")) == gesture


def test_of_very_many_takes_a_spread_teaches_and_the_saved_classifier_agrees(monkeypatch):
    monkeypatch.setattr(judge, "MOST_LEARNERS", 30)
    takes = synthetic_lessons("phone", ["swipe_up", "square"], takes=10, people=6).takes
    classifier = DefaultClassifier.fit(Lessons({**takes, **synthetic_lessons("phone", ["corner"], 1).takes}))
    state = classifier.to_state()
    assert state["experts"]["phone"]["learnt"][0]["exemplars"].tolist() == [*range(0, 120, 6), 120]
    for gesture in classifier.gestures:
        clip = take(gesture, "phone")
        assert named(classifier, clip) == gesture
        assert DefaultClassifier.from_state(state).classify(clip) == classifier.classify(clip)


def test_a_saved_classifier_gives_the_same_answers_without_heavy_imports(tmp_path):
    path, clip = tmp_path / "model", take("triangle", "both")
    write_state(path, "test", taught("both", FUSED).to_state())
    loaded = read_state(path, "test", DefaultClassifier.from_state)
    np.testing.assert_allclose(loaded.assess(clip), taught("both", FUSED).assess(clip))
    script = (
        "import sys, pathlib, gesture_hmm.default as d, gesture_hmm.model_file as f;"
        "f.read_state(pathlib.Path(sys.argv[1]), 'test', d.DefaultClassifier.from_state);"
        "print(sorted({'scipy', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True).strip() == "[]"


@pytest.mark.parametrize("part", ["weights", "limits", "exemplars"])
def test_a_state_whose_parts_disagree_is_refused_when_read(tmp_path, part):
    state = taught("phone").to_state()
    learnt = state["experts"]["phone"]["learnt"][0]
    state["experts"]["phone"]["learnt"] = [{**learnt, part: learnt[part][:-1]}]
    write_state(tmp_path / "model", "test", state)
    with pytest.raises(InputError, match="damaged"):
        read_state(tmp_path / "model", "test", DefaultClassifier.from_state)


def test_alignment_agrees_with_the_textbook_recursion():
    def plain(clip, other):
        apart, total = cdist(clip, other), np.full((FRAMES + 1, FRAMES + 1), np.inf)
        total[0, 0] = 0
        for (i, j), cost in np.ndenumerate(apart):
            if abs(i - j) <= BAND:
                warp = min(total[i, j + 1], total[i + 1, j]) + cost / 2 + WARP_COST
                total[i + 1, j + 1] = min(total[i, j] + cost, warp)
        return total[-1, -1] / FRAMES

    clip, *takes = np.random.default_rng(0).normal(size=(6, FRAMES, 4)).cumsum(axis=1)
    np.testing.assert_allclose(Aligner(np.array(takes)).costs(clip), [plain(clip, t) for t in takes], 1e-4)


def test_a_signal_averages_over_time_and_not_over_samples():
    t = np.array([0, 0.1, 0.2, 1, 2])
    np.testing.assert_allclose(Signal(t, 2 * t[:, None]).means(0, 2, 2), [[1], [3]])


def test_covering_picks_the_middle_of_each_cluster():
    assert sorted(covering(np.array([0.0, 1, 2, 50, 51, 52, 100, 101, 102]), 3)) == [1, 4, 7]


def test_covering_picks_the_same_takes_whatever_the_last_digits():
    rng = np.random.default_rng(0)
    takes = rng.normal(size=(24, 5))
    for _ in range(10):
        assert covering(takes * rng.normal(1, 1e-14, takes.shape), 20) == covering(takes, 20)


def test_covering_very_many_takes_still_reaches_every_cluster():
    takes = np.repeat([0.0, 50, 100], 40_000)
    assert sorted(takes[covering(takes, 3)]) == [0, 50, 100]


@needs_shared
@pytest.mark.parametrize(("name", "sensor", "least"), [("utd", "skeleton", 0.97), ("letters", "phone", 0.94)])
def test_new_real_people_are_recognised_with_honest_confidence(name, sensor, least):
    data, right, confidences = dataset(name), [], []
    for people in data.test_groups:
        takes = {}
        for recording in data.without(people):
            takes.setdefault(recording.label, []).append(only(as_recording(recording), sensor))
        classifier = DefaultClassifier.fit(Lessons(takes))
        for recording in data.of(people):
            verdict = classifier.classify(as_recording(recording))
            right.append(verdict.best == recording.label)
            confidences.append(verdict.confidence)
    assert np.mean(right) > least
    assert np.mean(confidences) == pytest.approx(np.mean(right), abs=0.04)
