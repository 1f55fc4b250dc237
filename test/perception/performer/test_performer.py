import numpy as np
import pytest

from gesture_perception.errors import InputError
from gesture_perception.joints import BONES, JOINT_INDEX
from gesture_perception.performer import GESTURES, Performer, gestures_of, synthetic_lessons
from gesture_perception.performer.sensors import PHONE_HZ
from gesture_perception.recording import GRAVITY

PEOPLE = range(4)


def hand_of(take, side="right"):
    joints = take.tracks["skeleton"].values
    return joints[:, JOINT_INDEX[f"hand_{side}"]] - joints[:, JOINT_INDEX["shoulder_center"]]


def raised(hand):
    return hand[hand[:, 1] > hand[:, 1].max() - 0.15]


def area(path):
    """Positive if the path runs anticlockwise, with x to the right and y up."""
    return np.sum(path[:-1, 0] * path[1:, 1] - path[1:, 0] * path[:-1, 1]) / 2


def path_of(phone):
    """Dead reckoning, right and up, from nothing but the accelerometer and the gyroscope."""
    from scipy.spatial.transform import Rotation

    up = phone.values[:10, :3].mean(axis=0)
    attitude, _ = Rotation.align_vectors([[0, 0, 1], [1, 0, 0]], [up, [1, 0, 0]], weights=[1e3, 1])
    accel = []
    for sample in phone.values:
        half_turn = Rotation.from_rotvec(sample[3:] / PHONE_HZ / 2)
        accel.append((attitude * half_turn).apply(sample[:3]) - (0, 0, GRAVITY))
        attitude = attitude * half_turn * half_turn
    speed = np.cumsum(accel - np.mean(accel, axis=0), axis=0) / PHONE_HZ
    return np.cumsum(speed, axis=0)[:, [0, 2]] / PHONE_HZ


@pytest.mark.parametrize("side", ["right", "left"])
@pytest.mark.parametrize("seed", PEOPLE)
def test_arm_gestures_are_named_as_the_performer_sees_them(seed, side):
    def hand(gesture):
        return hand_of(Performer(seed, side).take(gesture, "skeleton"), side)

    for gesture, way in (("swipe_left", -1), ("swipe_right", 1)):
        first, *_, last = raised(hand(gesture))[:, 0]
        assert way * (last - first) > 0.3
    assert area(hand("circle_clockwise")) < -0.08 < 0.08 < area(hand("circle_counterclockwise"))
    assert hand("push")[:, 2].min() < -0.45
    resting = hand_of(Performer(seed, side).take("wave", "skeleton"), "left" if side == "right" else "right")
    assert np.ptp(resting, axis=0).max() < 0.1


@pytest.mark.parametrize("seed", PEOPLE)
def test_the_phones_readings_integrate_to_the_figure(seed):
    def path(gesture):
        return path_of(Performer(seed).take(gesture, "phone").tracks["phone"])

    for gesture, way in {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}.items():
        swipe = path(f"swipe_{gesture}")
        furthest = swipe[np.linalg.norm(swipe, axis=1).argmax()]
        assert furthest @ way > 0.9 * np.linalg.norm(furthest) > 0.2
    assert area(path("circle_clockwise")) < -0.03 < 0.03 < area(path("circle_counterclockwise"))


@pytest.mark.parametrize("sensor", ["skeleton", "phone", "both"])
def test_everything_that_any_person_does_keeps_their_body_whole(sensor):
    for seed in PEOPLE:
        person = Performer(seed, free_style=True)
        for recording in (person.stream(gestures_of(sensor), sensor)[0], person.idle(150, sensor)):
            if sensor != "skeleton":
                assert np.isfinite(recording.tracks["phone"].values).all()
            if sensor != "phone":  # a laptop's camera does not see what is low down
                ends = recording.tracks["skeleton"].values[:, np.array(BONES)]
                assert np.nanmax(np.linalg.norm(ends[:, :, 0] - ends[:, :, 1], axis=2)) < 0.65


def test_a_seed_is_one_person_whose_takes_all_differ():
    person = Performer(3)
    first, second = (person.take("wave", "skeleton").tracks["skeleton"].values for _ in range(2))
    (taught,) = synthetic_lessons("skeleton", ["wave"], takes=1, seed=3).takes["wave"]
    assert np.array_equal(first, Performer(3).take("wave", "skeleton").tracks["skeleton"].values)
    assert not np.array_equal(first, second)
    assert not np.array_equal(first, taught.tracks["skeleton"].values)


@pytest.mark.parametrize("speed", [0.5, 1, 2])
def test_a_stream_is_unbroken_and_moves_only_within_its_spans(speed):
    stream, spans = Performer(speed=speed).stream(GESTURES["skeleton"], "skeleton", pause_s=1)
    assert [span.gesture for span in spans] == list(GESTURES["skeleton"])
    assert np.linalg.norm(np.diff(hand_of(stream), axis=0), axis=1).max() < 0.2 * speed
    for span in spans:
        assert 1.5 < (span.end - span.start) * speed < 5
        assert np.ptp(hand_of(stream.between(span.start, span.end))[:, 1]) > 0.3
        assert np.ptp(hand_of(stream.between(span.end, span.end + 1)), axis=0).max() < 0.06


def test_stillness_is_still_and_idle_motion_is_not():
    person = Performer()
    still, idle = person.still(20, "both"), person.idle(60, "both")
    assert (still.seconds, idle.seconds, still.sensors) == (20, 60, ("skeleton", "phone"))
    assert np.ptp(hand_of(still), axis=0).max() < 0.08 < 0.3 < np.ptp(hand_of(idle), axis=0).max()
    assert np.linalg.norm(still.tracks["phone"].values[:, :3], axis=1) == pytest.approx(GRAVITY, abs=0.5)


def test_an_unknown_gesture_lists_the_known_ones():
    with pytest.raises(InputError, match=r"no 'wave' for phone.*swipe_left"):
        Performer().take("wave", "phone")
