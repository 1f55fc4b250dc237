"""The real node in its own process, with each of its sources."""

import importlib.util
import json
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image, PointCloud2
from visualization_msgs.msg import Marker, MarkerArray

from gesture_perception.camera.operator import ABSENT_AFTER_S
from gesture_perception.camera.sources.images import colour_of
from gesture_perception.joints import JOINT_INDEX
from gesture_perception.messages import notices_of, rows_of, seconds_of, skeleton_of
from gesture_perception.ros.keyed import keyed
from gesture_perception.ros.sensors import NOTICES, stamp_at
from support.camera import RIGHT_HAND_UP, body, image_message, needs_pose_model, person, pictures, video_path
from support.command import GESTURE
from support.ros import wait_until
from support.shared import needs_shared

pytestmark = pytest.mark.live
NODE = "gesture_perception.ros.skeleton"
NECK = JOINT_INDEX["shoulder_center"]
AZURE_JOINTS = {
    "shoulder": (5, 12),
    "elbow": (6, 13),
    "wrist": (7, 14),
    "hand": (8, 15),
    "hip": (18, 22),
    "knee": (19, 23),
    "ankle": (20, 24),
    "foot": (21, 25),
    "ear": (29, 31),
}


class Probe:
    def __init__(self, ros):
        self.clouds = ros.collect(PointCloud2, "skeleton")
        self._notices = ros.collect(DiagnosticArray, "sources", NOTICES)
        self._reports = ros.collect(DiagnosticArray, "/diagnostics")
        self._name = f"{ros.namespace}/skeleton"

    @property
    def notices(self):
        return [notice for message in self._notices for notice in notices_of(message)]

    def wait_for_notice(self, **values):
        def is_newest():
            return any(all(getattr(n, key) == values[key] for key in values) for n in self.notices[-1:])

        wait_until(is_newest, f"a notice of {values}")

    def reported(self, wanted):
        def find():
            for report in self._reports:
                if report.status[0].name == self._name and wanted(
                    report.status[0].message, rows_of(report)[0][1]
                ):
                    return True
            return False

        return wait_until(find, "a report on /diagnostics")

    def answer(self, send, t=None):
        """The skeleton with the stamp of what `send` publishes. It is sent again if it gets lost."""
        stamps = []

        def answered():
            stamps.append(t or time.time())
            send(stamps[-1])
            time.sleep(0.04)
            return [c for c in self.clouds if np.isclose(seconds_of(c.header.stamp), stamps, 0, 1e-6).any()]

        return skeleton_of(wait_until(answered, "a skeleton")[-1])


def markers(t, bodies):
    array = MarkerArray()
    for number, parts in bodies.items():
        for part, joints in AZURE_JOINTS.items():
            for joint, (x, y, z) in zip(joints, parts[part].tolist(), strict=True):
                marker = Marker(id=100 * number + joint)
                marker.header.stamp, position = stamp_at(t), marker.pose.position
                position.x, position.y, position.z = -x, -y, z
                array.markers.append(marker)
    return array


@needs_shared
@needs_pose_model
def test_rgbd_images_give_known_distances_in_both_encodings(ros):
    probe = Probe(ros)
    ros.start(NODE, source="rgbd")
    colours = ros.publisher(Image, "camera/color/image_raw", 1)
    depths = ros.publisher(Image, "camera/depth/image_raw", 1)
    infos = ros.node.create_publisher(CameraInfo, "camera/color/camera_info", qos_profile_sensor_data)
    info = CameraInfo(width=640, height=480, k=[600.0, 0.0, 100.0, 0.0, 600.0, 240.0, 0.0, 0.0, 1.0])
    colour = pictures("swipe_right", 1)[23]  # one arm is out to the side
    metres = np.full((480, 640), 4.0)
    metres[110:470, 255:375], metres[120:215, 375:405], metres[120:215, 405:450] = 2.8, 2.6, 2.45
    metres[np.random.default_rng(0).random(metres.shape) < 0.2] = 0

    def sender(depth, depth_encoding, pixels, colour_encoding):
        def send(t):
            infos.publish(info)
            depths.publish(image_message(depth, depth_encoding, t, padding=8))
            colours.publish(image_message(pixels, colour_encoding, t, padding=4))

        return send

    whole = sender((1000 * metres).astype("u2"), "16UC1", colour, "rgb8")
    real = sender(np.where(metres > 0, metres, np.nan).astype("f4"), "32FC1", colour[..., ::-1], "bgr8")
    wait_until(
        lambda: abs(probe.answer(whole)[NECK, 0] + (308 - 100) / 600 * 2.8) < 0.05, "the lens to be used"
    )
    for send in (whole, real):
        depth_of = dict(zip(JOINT_INDEX, probe.answer(send)[:, 2], strict=True))
        for joint in ("head", "shoulder_left", "shoulder_right", "hip_left", "knee_right", "hand_right"):
            assert depth_of[joint] == pytest.approx(2.8, abs=0.03), joint
        assert depth_of["hand_left"] == pytest.approx(2.45, abs=0.03)
    probe.wait_for_notice(live=True)
    probe.reported(lambda message, values: message == "OK" and float(values["rate_hz"]) > 0)

    overlays = ros.collect(Image, "skeleton/overlay")
    wait_until(lambda: probe.answer(whole) is not None and overlays, "an overlay")
    assert 0 < (colour_of(overlays[-1]) != colour).any(axis=2).mean() < 0.05

    probe.answer(whole, t=1e9)  # as from a bag
    probe.wait_for_notice(live=False)
    wait_until(
        lambda: sender(colour, "8UC3", colour, "rgb8")(time.time()) or probe.notices[-1].state == "gone"
    )
    probe.reported(lambda message, _: "The depth image is in '8UC3'" in message)


@needs_shared
@needs_pose_model
def test_best_effort_colour_alone_gives_a_skeleton_the_declared_way_round(ros):
    probe = Probe(ros)
    ros.start(NODE, source="rgb", colour_topic="image_raw", mirrored=True)
    camera = ros.node.create_publisher(Image, "image_raw", qos_profile_sensor_data)
    picture = pictures("swipe_right", 1)[23][::2, ::2]
    joints = probe.answer(lambda t: camera.publish(image_message(picture, "rgb8", t)))
    assert joints[JOINT_INDEX["hand_right"], 0] - joints[NECK, 0] > 0.4
    assert joints[NECK, 2] == pytest.approx(2.9, abs=0.3)  # where the Kinect measured it


@needs_shared
@needs_pose_model
@pytest.mark.skipif(not shutil.which("fakenect"), reason="needs libfreenect-bin and libfreenect-dev")
def test_a_kinect_is_read_through_libfreenect_and_survives_unplugging(ros, tmp_path):
    raw = np.full((480, 640), 2047, np.uint16)
    raw[60:, 230:390] = 954  # 2.493 m
    contents = {
        "d": b"P5 640 480 65535\n" + raw.tobytes(),
        "r": b"P6 640 480 255\n" + pictures("wave", 1)[0].tobytes(),
    }
    lines = []
    for index in range(600):
        for kind, content in contents.items():
            if not index:
                (tmp_path / kind).write_bytes(content)
            lines.append(f"{kind}-{1 + index / 30:.4f}-{index}.{'pgm' if kind == 'd' else 'ppm'}")
            (tmp_path / lines[-1]).symlink_to(kind)
        if index % 15 == 14:
            lines.append("")  # fakenect reports an error here, as the real library does when unplugged
    (tmp_path / "INDEX.txt").write_text("\n".join(lines))

    probe = Probe(ros)
    settings = [
        "-p",
        "source:=kinect",
        "-p",
        "raw_depth:=true",
        "-p",
        "tilt:=10",
        "-r",
        f"__ns:={ros.namespace}",
    ]
    ros.spawn(["fakenect", tmp_path, sys.executable, "-m", NODE, "--ros-args", *settings])
    wait_until(lambda: any(notice.state == "gone" for notice in probe.notices), "the unplugging")
    gone_t = time.time()
    wait_until(lambda: probe.clouds and seconds_of(probe.clouds[-1].header.stamp) > gone_t, "the return")
    assert skeleton_of(probe.clouds[-1])[:12, 2] == pytest.approx(2.493, abs=0.03)
    wait_until(lambda: any(notice.live for notice in probe.notices), "the right to arm")


@needs_pose_model
def test_a_missing_webcam_is_reported_and_waited_for(ros):
    probe = Probe(ros)
    node = ros.start(NODE, source="/dev/video-that-is-not-there")
    probe.reported(lambda message, _: "cannot be opened" in message)
    probe.wait_for_notice(state="gone")
    node.terminate()
    assert node.wait(10) == 0


@needs_shared
@needs_pose_model
def test_a_video_plays_with_its_own_spacing_and_may_not_arm(ros):
    probe = Probe(ros)
    assert ros.start(NODE, source=video_path("wave", 7), wait_for="probe").wait(60) == 0
    probe.wait_for_notice(state="ended")
    frames = np.diff([seconds_of(cloud.header.stamp) for cloud in probe.clouds]) * 15
    assert len(frames) > 5
    assert np.median(abs(frames - frames.round())) < 0.01
    assert not any(notice.live for notice in probe.notices)


def test_azure_bodies_keep_their_operator_until_the_pilot_disarms(ros):
    probe = Probe(ros)
    ros.start(NODE, source="azure")
    tracker, pilot = (
        ros.publisher(MarkerArray, "body_tracking_data"),
        ros.publisher(DiagnosticArray, "pilot/state"),
    )
    first, second = body(right=RIGHT_HAND_UP), body((1.2, 0.3, 2.5))
    probe.wait_for_notice(max_silence_s=0.2)

    def show(bodies, armed):
        def send(t):
            pilot.publish(keyed(stamp_at(t), [("pilot", {"armed": armed})]))
            tracker.publish(markers(t, bodies))

        return probe.answer(send)

    assert show({7: second, 3: first}, armed=True) == pytest.approx(person(first).skeleton.joints, abs=1e-5)
    until = time.monotonic() + ABSENT_AFTER_S + 0.3
    while time.monotonic() < until:
        assert np.isnan(show({7: second}, armed=True)).all()
    probe.reported(lambda message, _: "operator is lost" in message)
    probe.wait_for_notice(operator=0)
    wait_until(lambda: show({7: second}, armed=False)[NECK, 0] == pytest.approx(1.2), "the handover")
    probe.wait_for_notice(operator=1)

    tracker.publish(MarkerArray())
    wait_until(lambda: np.isnan(skeleton_of(probe.clouds[-1])).all(), "an empty room")


def test_tf_is_heard_or_refused_plainly(ros):
    command = [sys.executable, "-m", NODE, "--ros-args", "-p", "source:=tf", "-r", f"__ns:={ros.namespace}"]
    probe, node = Probe(ros), ros.spawn(command, stderr=subprocess.PIPE, text=True)
    if importlib.util.find_spec("tf2_msgs"):
        probe.reported(lambda message, _: "No frames are coming" in message)
    else:
        assert node.communicate()[1].startswith("Error: The source tf needs tf2_msgs")
        assert node.returncode == 1


@needs_shared
@needs_pose_model
def test_a_video_of_a_swipe_turns_the_simulated_robot(ros, tmp_path):
    odometry = ros.collect(Odometry, "odom")
    options = ["--camera", video_path("swipe_left", 1), "--mirrored", "--armed", "--takes", tmp_path]
    run = ros.spawn(
        [*GESTURE, "run", *options, "--namespace", ros.namespace, "--json"], stdout=subprocess.PIPE
    )
    lines = [json.loads(line) for line in run.communicate()[0].splitlines()]
    assert run.returncode == 0
    assert [line["gesture"] for line in lines if "fired" in line] == ["swipe_left"]
    turn = odometry[-1].pose.pose.orientation
    assert np.degrees(2 * np.arctan2(turn.z, turn.w)) == pytest.approx(90, abs=10)


def test_a_slow_source_is_allowed_a_longer_silence(ros):
    probe = Probe(ros)
    ros.start(NODE, source="azure")
    tracker = ros.publisher(MarkerArray, "body_tracking_data")

    def is_allowed():
        tracker.publish(markers(time.time(), {1: body()}))
        time.sleep(0.2)
        return probe.notices and probe.notices[-1].max_silence_s >= 0.6

    wait_until(is_allowed, "a notice of three frames' silence")
