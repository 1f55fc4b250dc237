"""Each step of the papers' methods, against a library or a case worked out on paper."""

import numpy as np
import pytest
from dtaidistance import dtw_ndim
from scipy.optimize import approx_fprime
from sklearn.neighbors import KNeighborsClassifier

from gesture_hmm.papers import metric, signals
from gesture_hmm.papers.dtw import References, warping_path
from gesture_hmm.papers.lmnn import Lmnn
from gesture_hmm.papers.summary import summarise
from gesture_hmm.papers.templates import CrosswordsDtw, SingleTemplateDtw
from gesture_perception.joints import JOINT_INDEX
from gesture_perception.recording import Track


def column(*values):
    return np.array(values, dtype=float)[:, None]


def phone(t, ax, ay=0.0, az=0.0):
    values = np.full((len(t), 6), np.nan)
    values[:, 0], values[:, 1], values[:, 2] = ax, ay, az
    return Track(t, values)


def their_distance(one, other):
    return dtw_ndim.distance(one, other, inner_dist="euclidean")


@pytest.mark.parametrize("rate", [30, 10, 120])
def test_the_eight_numbers_are_distances_in_space_and_angles_facing_the_camera(rate):
    t = np.arange(rate + 1) / rate
    values = np.full((len(t), 20, 3), np.nan)
    velocities = {"hand_left": (0, 0.3, 0.4), "elbow_left": (-0.1, 0, 0), "hand_right": (0.2, -0.2, 0.1)}
    for joint, velocity in velocities.items():
        values[:, JOINT_INDEX[joint]] = (1, 1, 2) + t[:, None] * velocity
    values[3, JOINT_INDEX["hand_left"]] = np.nan  # lost for a frame; the right elbow is never seen
    frames = signals.distances_and_directions(Track(t + 1000, values))
    assert frames.shape == (31, 8)
    np.testing.assert_allclose(frames[:, :4], np.linspace(0, 1, 31)[:, None] * [0.5, 0.1, 0.3, 0], atol=1e-9)
    np.testing.assert_allclose(np.degrees(frames[:, 4:]), np.tile([90, 180, -45, 0], (31, 1)), atol=1e-6)


def test_the_threshold_filter_drops_what_is_within_the_threshold_on_every_axis():
    samples = [(0, 0, 0), (0.2, 0.2, -0.2), (0.29, 0, 0), (0.4, 0, 0), (0.4, 0.1, 0), (0.4, 0, -0.3)]
    assert signals.changed_samples(np.array(samples)) == [0, 3, 5]


def test_preparation_interpolates_to_21_ms_and_keeps_x_and_y():
    t = np.array([0, 0.013, 0.05, 0.11, 0.15, 0.21])
    frames = signals.plane_acceleration(phone(t, 100 * t, -50 * t, 7))
    assert frames.shape == (11, 2)
    np.testing.assert_allclose(frames[2:-2], np.arange(2, 9)[:, None] * [2.1, -1.05])


def test_the_average_spreads_a_spike_over_five_points():
    assert signals.five_point_average(column(0, 0, 0, 5, 0, 0, 0)).ravel().tolist() == [0, 1, 1, 1, 1, 1, 0]


def test_a_clip_of_days_costs_no_more_frames_than_the_limit():
    assert len(signals.plane_acceleration(phone(np.array([0, 1e6]), [0, 5]))) == signals.MAX_FRAMES


def test_dtw_distances_and_paths_are_dtaidistances():
    rng = np.random.default_rng(0)
    references = [rng.normal(size=(length, 2)) for length in (1, 17, 5, 30)]
    for signal in (rng.normal(size=(12, 2)), rng.normal(size=(1, 2))):
        expected = [their_distance(signal, reference) for reference in references]
        assert References(references).distances(signal) == pytest.approx(expected)
        for reference, distance in zip(references, expected, strict=True):
            path = np.array(warping_path(signal, reference))
            assert {tuple(step) for step in np.diff(path, axis=0)} <= {(0, 1), (1, 0), (1, 1)}
            along = np.linalg.norm(signal[path[:, 0]] - reference[path[:, 1]], axis=1).sum()
            assert along == pytest.approx(distance)


@pytest.mark.parametrize("seed", range(3))
def test_the_single_template_is_the_medoid(seed):
    rng = np.random.default_rng(seed)
    takes = [rng.normal(size=(length, 2)) for length in rng.integers(8, 16, 6)]
    medoid = min(takes, key=lambda take: sum(their_distance(take, other) for other in takes))
    assert SingleTemplateDtw.template(takes) is medoid


def test_the_crosswords_template_averages_takes_warped_onto_the_one_of_mean_length():
    takes = [column(0, 10, 20, 30), column(1, 2, 13, 23, 33), column(3, 16, 27)]
    # The second take's 1 and 2 share the first frame; the third's 16 covers the 10 and the 20.
    expected = [(0 + 1.5 + 3) / 3, (10 + 13 + 16) / 3, (20 + 23 + 16) / 3, (30 + 33 + 27) / 3]
    assert CrosswordsDtw.template(takes).ravel() == pytest.approx(expected)


def test_the_ten_statistics_of_a_sinusoid():
    wave = np.sin(2 * np.pi * np.arange(40) / 40)
    summary = summarise(np.column_stack([1 + 2 * wave, 9 - wave]))
    assert len(summary) == 18
    # Amplitude A over N samples is two spectral lines of AN/2: an energy of A²N/2, and one bit.
    assert summary[:10] == pytest.approx([1, 9, 80, 20, 1, 1, 2**0.5, 0.5**0.5, -1, 0.84], abs=1e-6)


def test_the_histogram_of_a_square_has_its_four_directions_whatever_gravity_adds():
    stroke = np.sin(2 * np.pi * (np.arange(20) + 0.5) / 20)[:, None]  # speeds up, then stops
    square = np.vstack([stroke * side for side in ((0, -1), (1, 0), (0, 1), (-1, 0))])
    assert summarise(square + np.array([0.7, 9.8]))[10:] == pytest.approx([0.5, 0] * 4)
    assert summarise(stroke * (-1, 1))[10:] == pytest.approx(np.eye(8)[3])


def scattered(counts):
    rng = np.random.default_rng(1)
    labels = np.repeat(np.arange(len(counts)), counts)
    points = rng.normal(size=(len(labels), 4))
    return points, labels, metric.target_neighbours(points, labels), rng.normal(size=16)


def test_the_lmnn_loss_is_the_papers_sum(monkeypatch):
    monkeypatch.setattr(metric, "_BLOCK", 5)
    points, labels, targets, flat = scattered([6, 1, 2, 4])
    linear = flat.reshape(4, 4)

    def apart(i, j):
        return ((linear @ (points[i] - points[j])) ** 2).sum()

    expected = metric.ANCHOR * ((linear - np.eye(4)) ** 2).sum()
    for i, label in enumerate(labels):
        fellows = [j for j in np.flatnonzero(labels == label) if j != i]
        for j in sorted(fellows, key=lambda j: np.linalg.norm(points[i] - points[j]))[:3]:
            push = sum(max(0, 1 + apart(i, j) - apart(i, other)) for other in np.flatnonzero(labels != label))
            expected += 0.5 * apart(i, j) + 0.5 * push
    assert metric.loss_and_gradient(flat, points, labels, targets)[0] == pytest.approx(expected)


@pytest.mark.parametrize("counts", [[8, 8, 8], [6, 1, 2, 4], [5]])
def test_the_lmnn_gradient_is_the_numerical_one(counts, monkeypatch):
    monkeypatch.setattr(metric, "_BLOCK", 5)
    *problem, flat = scattered(counts)
    numerical = approx_fprime(flat, lambda x: metric.loss_and_gradient(x, *problem)[0], 1e-7)
    np.testing.assert_allclose(metric.loss_and_gradient(flat, *problem)[1], numerical, rtol=1e-4, atol=1e-3)


def test_the_learnt_metric_finds_the_one_feature_that_matters():
    rng = np.random.default_rng(2)
    labels = np.arange(240) % 3
    points = np.column_stack([0.2 * labels + rng.normal(0, 0.02, 240), rng.normal(size=(240, 5))])

    def accuracy(mapped):
        return KNeighborsClassifier(3).fit(mapped[:60], labels[:60]).score(mapped[60:], labels[60:])

    assert accuracy(points) < 0.6
    assert accuracy(points @ metric.learn_map(points[:60], labels[:60]).T) > 0.97


def test_lmnn_votes_as_scikit_learn_does_under_the_same_metric():
    rng = np.random.default_rng(3)
    learnt = Lmnn.learn([[rng.normal(size=(30, 2)) for _ in range(15)] for _ in range(2)], 0)
    clips = rng.normal(size=(40, 30, 2))
    points = (np.array([summarise(clip) for clip in clips]) - learnt["centre"]) / learnt["spread"]
    linear = learnt["map"].astype(float)
    oracle = KNeighborsClassifier(3, metric="mahalanobis", metric_params={"VI": linear.T @ linear})
    oracle.fit(learnt["points"].astype(float), np.repeat([0, 1], 15))
    assert [Lmnn.scorer(learnt)(clip)[0] for clip in clips] == oracle.predict(points).tolist()
