import numpy as np
import pytest

from gesture_perception.camera.operator import ABSENT_AFTER_S, CLAIM_S, Operator
from gesture_perception.joints import JOINT_INDEX
from support.camera import RIGHT_HAND_UP, body, person

RED, BLUE = np.eye(2)[None, 0], np.eye(2)[None, 1]
NECK = JOINT_INDEX["shoulder_center"]


def someone(x=0.0, z=2.5, look=RED, right=None, **facts):
    return person(body((x, 0.3, z), right), look=look, **facts)


class Room:
    def __init__(self, *first, armed=True, **options):
        self.operator, self.t = Operator(**options), 0.0
        self.operator.armed = armed
        self.show(0.5, *first)

    def show(self, seconds, *people):
        """Where the operator is in each frame. A person may be a function of the seconds shown."""
        places = []
        for elapsed in np.arange(round(seconds * 30)) / 30:
            self.t += 1 / 30
            present = [p(elapsed) if callable(p) else p for p in people]
            places.append(self.operator.follow(self.t, present).joints[NECK, 0])
        return np.array(places)


def test_the_nearest_and_most_central_person_becomes_the_operator():
    people = someone(-1.2), someone(0.1), someone(0.0, z=4)
    assert Room(*people).show(0.1, *people) == pytest.approx(0.1)


def test_an_operator_who_walks_is_followed():
    places = Room(someone()).show(1.5, lambda s: someone(1.2 * s, 2.5 - 0.6 * s))
    assert not np.isnan(places).any()
    assert places[-1] == pytest.approx(1.76, abs=0.02)


def test_a_few_empty_frames_do_not_delay_the_operators_return():
    room = Room(someone())
    assert np.isnan(room.show(0.1)).all()
    assert room.show(0.1, someone()) == pytest.approx(0)


@pytest.mark.parametrize("bystander", [someone(1.0), someone(z=1.5), someone(look=BLUE)])
def test_nobody_replaces_a_lost_operator_while_armed(bystander):
    room = Room(someone())
    assert np.isnan(room.show(10, bystander)).all()
    assert room.show(1, bystander, someone(0.1))[-1] == pytest.approx(0.1, abs=0.01)
    assert room.operator.number == 0


@pytest.mark.parametrize("speed", [0.4, 1.4])
def test_a_twin_who_walks_past_in_front_is_not_followed(speed):
    room = Room(someone())
    assert np.isnan(room.show(1.2 / speed, lambda s: someone(-0.25 + speed * s, z=2.3))).all()
    assert room.show(1, someone())[-1] == pytest.approx(0)


def test_a_disarmed_robot_goes_to_somebody_else_once_the_operator_is_absent():
    room = Room(someone(), armed=False)
    assert np.isnan(room.show(ABSENT_AFTER_S - 0.1, someone(1.0, look=BLUE))).all()
    assert room.show(0.3, someone(1.0, look=BLUE))[-1] == pytest.approx(1.0)
    assert room.operator.number == 1


@pytest.mark.parametrize(("armed", "place"), [(True, 0.0), (False, 1.0)])
def test_a_hand_held_up_claims_only_a_disarmed_robot(armed, place):
    room = Room(someone(), armed=armed)
    people = someone(), someone(1.0, look=BLUE, right=RIGHT_HAND_UP)
    assert room.show(CLAIM_S - 0.2, *people) == pytest.approx(0)
    assert room.show(0.5, *people)[-1] == pytest.approx(place)
    assert room.operator.number == (not armed)


def test_a_trackers_tag_is_not_trusted_after_an_absence():
    room = Room(someone(look=None, tag="1"))
    assert np.isnan(room.show(1, someone(look=None, tag="2"))).all()
    room.show(ABSENT_AFTER_S)
    assert np.isnan(room.show(1, someone(look=None, tag="1"))).all()


def test_in_a_file_the_same_clothes_may_return_anywhere():
    room = Room(someone(), may_roam=True)
    assert np.isnan(room.show(ABSENT_AFTER_S + 1, someone(1.0, look=BLUE))).all()
    assert room.show(1, someone(-1.0))[-1] == pytest.approx(-1.0, abs=0.01)


def test_a_mirrored_source_gives_the_true_sides():
    true = body((0.4, 0.3, 2.5), RIGHT_HAND_UP)
    reflection = {part: points[::-1] * (-1, 1, 1) for part, points in true.items()}
    joints = Operator(mirrored=True).follow(0.0, [person(reflection)]).joints
    assert joints == pytest.approx(person(true).skeleton.joints)
    assert joints[JOINT_INDEX["hand_right"]] == pytest.approx([0.7, 0.81, 2.34])
