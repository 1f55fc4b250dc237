"""A known body is drawn into a depth image and projected to landmarks, and must be recovered."""

from itertools import pairwise

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gesture_perception.camera import landmarks as at
from gesture_perception.camera.clothes import likeness
from gesture_perception.camera.frames import Depth, Frame
from gesture_perception.camera.landmarks import Pose
from gesture_perception.camera.lifting import LANDMARKS_OF, lift
from gesture_perception.camera.operator import Operator
from gesture_perception.camera.sources.kinect import COLOUR_LENS as LENS
from gesture_perception.joints import JOINT_INDEX
from support.camera import RIGHT_HAND_OUT, body, person

MARKS = LANDMARKS_OF | {"ear": [at.EARS]}
CHAIN = ["hand", "wrist", "elbow", "shoulder", "hip", "knee", "ankle", "foot"]
COLOUR = np.zeros((480, 640, 3), np.uint8)
BODY = body((0.1, 0.4, 2.6), RIGHT_HAND_OUT)
TRUTH = person(BODY).skeleton.joints
ARMS = [5, 6, 7, 9, 10, 11]
HAND = JOINT_INDEX["hand_right"]


def pixels_of(points):
    return -points[..., :2] / points[..., 2:] * (LENS.fx, LENS.fy) + (LENS.cx, LENS.cy)


def pose_of(parts, relief=1.0):
    """As the network sees it: looking straight at the body. `relief` distorts its sense of depth."""
    points = np.tile(parts["ear"].mean(axis=0), (at.COUNT, 1))
    for part, marks in MARKS.items():
        points[marks] = parts[part]
    optical = points * (-1, -1, 1)
    sight = optical[at.SHOULDERS].mean(axis=0)
    axis = np.cross(sight, (0, 0, 1)) / np.linalg.norm(sight)
    turn = Rotation.from_rotvec(axis / np.linalg.norm(axis) * np.arcsin(np.linalg.norm(axis)))
    shape = turn.apply(optical - optical[at.HIPS].mean(axis=0)) * (1, 1, relief)
    pixels = pixels_of(points)
    visible = ((pixels >= 0) & (pixels < (640, 480))).all(axis=1)
    return Pose(pixels, shape, visible.astype(float), pixels[:2])


def depth_image(parts, wall_m=2.95):
    """Limbs 6 cm thick and a trunk, painted from far to near."""
    shares = np.linspace(0, 1, 25)[:, None, None]
    bones = [parts[a] + shares * (parts[b] - parts[a]) for a, b in pairwise(CHAIN)]
    trunk = bones[3][:, 0] + shares * (bones[3][:, 1] - bones[3][:, 0])
    points = np.concatenate([part.reshape(-1, 3) for part in (*bones, trunk, parts["ear"])])
    image = np.full((480, 640), wall_m, np.float32)
    for point in points[np.argsort(-points[:, 2])]:
        cv2.circle(image, pixels_of(point).round().astype(int).tolist(), round(16 / point[2]), point[2], -1)
    return image


def lifted(pose, metres):
    return lift(pose, Frame(0.0, COLOUR, LENS, Depth(metres, 1.0))).skeleton.joints


def assert_judged_well(joints, truth):
    """The network's slant of an arm is doubted, even here where it is exact."""
    assert np.nanmax(abs(joints - truth)[ARMS]) < 0.1
    assert np.nanmax(np.delete(abs(joints - truth), ARMS, axis=0)) < 0.02


def errors(joints):
    return np.linalg.norm(joints - TRUTH, axis=1)


@pytest.mark.parametrize("shrink", [1, 2])
def test_registered_depth_overrules_the_networks_relief(shrink):
    millimetres = (1000 * depth_image(BODY)[::shrink, ::shrink]).astype(np.uint16)
    found = lift(pose_of(BODY, relief=0.6), Frame(0.0, COLOUR, LENS, Depth(millimetres, 0.001)))
    assert found.ranged
    assert errors(found.skeleton.joints).max() < 0.05
    assert errors(found.skeleton.joints).mean() < 0.02


def test_a_landmark_just_off_the_silhouette_takes_the_limbs_depth():
    pose, image = pose_of(BODY, relief=0.6), depth_image(BODY)
    pose.pixels[[18, 20]] += (-7, -7)
    assert image[tuple(pose.pixels[20, ::-1].astype(int))] == pytest.approx(2.95)
    assert lifted(pose, image)[HAND, 2] == pytest.approx(TRUTH[HAND, 2], abs=0.03)


@pytest.mark.parametrize("no_reading", [0, np.nan, np.inf, -np.inf])
def test_scattered_holes_and_speckle_change_little(no_reading):
    image, chance = depth_image(BODY), np.random.default_rng(0).random((480, 640))
    image[chance < 0.4] = no_reading
    image[chance > 0.995] = 2.0
    assert errors(lifted(pose_of(BODY, relief=0.6), image)).max() < 0.05


def test_a_hand_that_has_no_readings_does_not_fall_on_the_wall():
    image = depth_image(BODY)
    image[image < 2.36] = 0
    assert errors(lifted(pose_of(BODY), image))[HAND] < 0.08


def test_a_hand_in_front_of_a_shoulder_leaves_the_shoulder_where_it_is():
    image = depth_image(BODY)
    cv2.circle(image, pixels_of(BODY["shoulder"][0]).astype(int).tolist(), 20, 2.2, -1)
    assert errors(lifted(pose_of(BODY), image))[JOINT_INDEX["shoulder_left"]] < 0.03


def test_beyond_the_depth_cameras_range_the_body_gives_the_scale():
    assert_judged_well(lifted(pose_of(BODY), np.zeros((480, 640))), TRUTH)


@pytest.mark.parametrize("place", [(0.1, 0.4, 2.6), (-1.2, 0.6, 3.5), (0.05, 0.05, 0.9)])
def test_without_depth_the_body_gives_the_scale(place):
    parts = body(place)
    found = lift(pose_of(parts), Frame(0.0, COLOUR, LENS))
    assert not found.ranged
    assert_judged_well(found.skeleton.joints, person(parts).skeleton.joints)


def test_what_is_below_the_picture_is_missing():
    joints = lift(pose_of(body((0.05, 0.05, 0.9))), Frame(0.0, COLOUR, LENS)).skeleton.joints
    seen = {name for name, index in JOINT_INDEX.items() if not np.isnan(joints[index]).any()}
    assert seen == {"head", "shoulder_center", "shoulder_left", "shoulder_right", "elbow_left", "elbow_right"}


def test_a_depth_camera_that_looks_down_from_above_gives_the_same_body():
    centre = BODY["hip"].mean(axis=0)
    turn = Rotation.from_euler("x", -25, degrees=True)
    parts = {part: turn.apply(points - centre) + centre for part, points in BODY.items()}
    found = lift(pose_of(parts, relief=0.6), Frame(0.0, COLOUR, LENS, Depth(depth_image(parts, 3.6), 1.0)))
    joints = Operator().follow(0.0, [found]).joints
    assert abs((joints - joints[2]) - (TRUTH - TRUTH[2]))[:12].max() < 0.04


def test_bare_arms_across_the_chest_leave_the_clothes_the_same():
    def look(parts, shirt):
        colour = np.full((480, 640, 3), shirt, np.uint8)
        for elbow, hand in zip(
            *pixels_of(np.array([parts["elbow"], parts["hand"]])).astype(int), strict=True
        ):
            cv2.line(colour, elbow.tolist(), hand.tolist(), (220, 170, 140), 45)
        return lift(pose_of(parts), Frame(0.0, colour, LENS)).look

    place = np.array([0.05, 0.1, 1.2])
    crossed = body(place) | {"hand": place + np.array([[0.12, -0.05, -0.1], [-0.12, -0.05, -0.1]])}
    assert likeness(look(body(place), (20, 30, 90)), look(crossed, (20, 30, 90))) > 0.97
    assert likeness(look(body(place), (20, 30, 90)), look(body(place), (90, 90, 90))) < 0.3


def test_without_depth_the_arms_lengths_correct_a_shallow_relief():
    pose = pose_of(BODY, relief=0.5)
    estimated = pose.shape[at.INDEX_FINGERS[1], 2] - pose.shape[at.SHOULDERS[1], 2]
    joints = lift(pose, Frame(0.0, COLOUR, LENS)).skeleton.joints
    true, found = (j[HAND, 2] - j[JOINT_INDEX["shoulder_right"], 2] for j in (TRUTH, joints))
    assert abs(found - true) < abs(estimated - true) - 0.03
