import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gesture_perception.camera.body import person_from
from gesture_perception.camera.steadying import Steadier
from gesture_perception.joints import JOINT_INDEX
from support.camera import RIGHT_HAND_OUT, body, person

HAND = JOINT_INDEX["hand_right"]
TIMES = np.arange(90) / 30


def steadied(people):
    steadier = Steadier()
    return np.array([steadier.steady(t, someone).joints for t, someone in zip(TIMES, people, strict=False)])


def test_jitter_is_halved():
    noise = np.random.default_rng(0).normal(0, 0.003, (len(TIMES), 3))
    hands = steadied(person(body(right={"hand": np.add((0.3, 0, -0.3), jitter)})) for jitter in noise)[
        :, HAND
    ]
    assert np.diff(hands, axis=0).std() < 0.5 * np.diff(noise, axis=0).std()


def test_a_swipe_lags_by_less_than_a_fifth_of_a_frame():
    path = 0.4 * np.sin(2 * np.pi * TIMES)
    hands = steadied(person(body(right={"hand": (x, 0, -0.3)})) for x in path)[:, HAND, 0]
    speed = np.gradient(path, TIMES)
    assert abs(hands - path).max() <= 0.006
    assert (path - hands) @ speed / (speed @ speed) < 0.2 / 30


@pytest.mark.parametrize(("pitch", "roll"), [(27, 0), (-27, 0), (0, 15), (20, -10), (10, 90), (10, 180)])
def test_a_tilted_camera_gives_the_same_body(pitch, roll):
    level = body(right=RIGHT_HAND_OUT)
    tilt = Rotation.from_euler("xz", [pitch, roll], degrees=True)
    tilted = steadied([person({part: tilt.apply(points) for part, points in level.items()})])[0]
    expected = person(level).skeleton.joints
    assert tilted - tilted[0] == pytest.approx(expected - expected[0], abs=1e-6)


def test_a_bow_is_not_levelled_away():
    bow = Rotation.from_euler("x", -40, degrees=True)
    bowed = {part: bow.apply(points) + np.array([0, 0.3, 2.5]) for part, points in body((0, 0, 0)).items()}
    joints = steadied([person(body())] * 80 + [person(bowed)] * 10)[-1]
    trunk = joints[JOINT_INDEX["head"]] - joints[JOINT_INDEX["hip_center"]]
    assert np.degrees(np.arctan2(-trunk[2], trunk[1])) > 33


def test_a_wavering_guess_of_distance_does_not_move_the_body():
    guesses = 1 + 0.03 * np.sin(20 * TIMES)
    people = (
        person({part: points * guess for part, points in body().items()}, ranged=False) for guess in guesses
    )
    assert steadied(people)[:, HAND, 2].std() < 0.01


def test_a_joint_returns_only_once_it_is_surely_seen():
    def with_hands(confidence):
        pairs = {part: (points, np.ones(2)) for part, points in body().items() if part != "ear"}
        return person_from((body()["ear"].mean(axis=0), 1.0), pairs | {"hand": (body()["hand"], confidence)})

    hands = steadied(map(with_hands, [0.9, 0.6, 0.4, 0.6, 0.9]))[:, HAND, 0]
    assert np.isnan(hands).tolist() == [False, False, True, True, False]
