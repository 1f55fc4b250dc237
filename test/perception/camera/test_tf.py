"""`tf2_msgs` only wraps a list of these `TransformStamped` messages."""

import numpy as np
import pytest
from geometry_msgs.msg import TransformStamped
from scipy.spatial.transform import Rotation

from gesture_perception.camera.sources.tf import TfBodies
from gesture_perception.joints import JOINT_INDEX
from gesture_perception.ros.sensors import stamp_at
from support.camera import RIGHT_HAND_UP, body, person

BODY = body(right=RIGHT_HAND_UP)
TRUTH = person(BODY).skeleton.joints


def transform(parent, child, shift, t=5.0, turn=(0.0, 0.0, 0.0, 1.0)):
    message = TransformStamped(child_frame_id=child)
    message.header.frame_id, message.header.stamp = parent, stamp_at(t)
    translation, rotation = message.transform.translation, message.transform.rotation
    translation.x, translation.y, translation.z = map(float, shift)
    rotation.x, rotation.y, rotation.z, rotation.w = map(float, turn)
    return message


def hear_openni(bodies, user, t, sides=("left", "right")):
    points = {"head": BODY["ear"].mean(axis=0)}
    for part in ("shoulder", "elbow", "hand", "hip", "knee", "foot"):
        points |= {f"{side}_{part}": point for side, point in zip(sides, BODY[part], strict=True)}
    for name, point in points.items():
        bodies.hear(transform("/openni_depth_frame", f"/{name}_{user}", point[[2, 0, 1]], t))


@pytest.mark.parametrize("sides", [("left", "right"), ("right", "left")])
def test_openni_frames_become_a_person(sides):
    bodies = TfBodies()
    hear_openni(bodies, 1, 5.0, sides)
    t, (found,) = bodies.take()
    lacking = [index for name, index in JOINT_INDEX.items() if name.startswith(("wrist", "ankle"))]
    assert (t, found.tag) == (5.0, "1")
    assert np.isnan(found.skeleton.joints[lacking]).all()
    assert np.delete(found.skeleton.joints - TRUTH, lacking, axis=0) == pytest.approx(0)
    assert bodies.take() is None


def test_rep_155_chains_are_followed_to_the_camera():
    bodies, optical = TfBodies(), {part: points * (-1, -1, 1) for part, points in BODY.items()}
    turn, origin = Rotation.from_euler("xyz", [90, 10, -80], degrees=True), optical["hip"].mean(axis=0)
    bodies.hear(transform("camera_optical_frame", "body_abcde", origin, turn=turn.as_quat()))
    for index, side in enumerate("lr"):
        parent, start = "body_abcde", origin
        for part in ("shoulder", "elbow", "wrist"):
            name, end = f"{side}_{part}_abcde", optical[part][index]
            bodies.hear(transform(parent, name, turn.inv().apply(end - start)), static=part == "wrist")
            parent, start = name, end
    joints = bodies.take()[1][0].skeleton.joints
    arms = [4, 5, 6, 8, 9, 10]
    assert joints[arms] == pytest.approx(TRUTH[arms])
    assert joints[[7, 11]] == pytest.approx(TRUTH[[7, 11]], abs=0.015)


def test_a_user_who_is_no_longer_sent_is_unseen_and_then_forgotten():
    bodies = TfBodies()
    hear_openni(bodies, 1, 5.0)
    bodies.take()
    hear_openni(bodies, 2, 6.0)
    assert {found.tag: found.skeleton.seen for found in bodies.take()[1]} == {"1": False, "2": True}
    hear_openni(bodies, 2, 60.0)
    assert [found.tag for found in bodies.take()[1]] == ["2"]


def test_a_robots_own_frames_are_nobody():
    bodies = TfBodies()
    for name in ("base_footprint", "l_shoulder_link", "left_wheel", "right_wheel"):
        bodies.hear(transform("odom", name, (1, 0, 0)))
    assert bodies.take() is None
