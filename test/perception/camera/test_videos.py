"""The real networks on real people: UTD-MHAD's videos, which are mirrored."""

import os
import pty
import subprocess

import cv2
import numpy as np
import pytest

from gesture_hmm.model import load_model
from gesture_perception.camera.extraction import extract, read_video
from gesture_perception.camera.frames import Frame, Lens
from gesture_perception.camera.network import Network
from gesture_perception.camera.operator import CLAIM_S, Operator
from gesture_perception.camera.sources.video import Video
from gesture_perception.camera.tracker import PoseTracker
from gesture_perception.camera.weights import LANDMARKER, read_weights
from gesture_perception.files.recordings import read_recording
from gesture_perception.joints import JOINT_INDEX
from support.camera import (
    VIDEOS,
    hand_distances,
    kinect_take,
    names,
    needs_pose_model,
    pictures,
    taught_by_kinect,
    video_path,
    write_video,
)
from support.command import GESTURE, gesture_json, refusal
from support.shared import needs_shared

pytestmark = [needs_shared, needs_pose_model]
NECK, RIGHT_HAND = JOINT_INDEX["shoulder_center"], JOINT_INDEX["hand_right"]


def frames(colours, rate_hz=15):
    return [Frame(index / rate_hz, colour, Lens.usual(colour)) for index, colour in enumerate(colours)]


def joints_in(colours, rate_hz=15, *, armed=True):
    operator = Operator()
    operator.armed = armed
    tracker = PoseTracker(operator)
    return np.array([tracker.track(frame).joints for frame in frames(colours, rate_hz)])


def with_bystander(colour, bystander, shift):
    """The strip that holds the other video's person, pasted `shift` pixels to the side."""
    colour = colour.copy()
    colour[:, 255 + shift : 365 + shift] = bystander[:, 255:365]
    return colour


def test_models_that_never_saw_a_webcam_name_the_videos():
    clips = {video: extract(Video(video_path(*video)), "", mirrored=True) for video in VIDEOS}
    taught, builtin = {number: taught_by_kinect(number) for number in (1, 3, 5, 7)}, load_model("builtin")
    assert sum(names(taught[number], clip, name) for (name, number), clip in clips.items()) >= 15
    assert sum(names(builtin, clip, name) for (name, _), clip in clips.items()) >= 14

    apart = np.concatenate([hand_distances(clips[v].tracks["skeleton"], kinect_take(*v)) for v in VIDEOS])
    assert np.linalg.norm(apart, axis=1).mean() < 0.15
    assert np.linalg.norm(apart[:, :2], axis=1).mean() < 0.09


def test_a_swipe_seen_from_the_waist_up_has_no_legs_and_keeps_its_name():
    cropped = [colour[80:270, 170:450].copy() for colour in pictures("swipe_left", 1)]
    clip = extract(frames(cropped), "", mirrored=True)
    joints = clip.tracks["skeleton"].values
    assert len(joints) == len(cropped)
    assert np.isnan(joints[:, [0, 1, *range(12, 20)]]).all()
    assert np.isnan(joints[0, RIGHT_HAND]).all()
    assert names(load_model("builtin"), clip, "swipe_left")


@pytest.mark.parametrize(("pitch", "roll"), [(12, 0), (10, 15)])
def test_a_tilted_webcam_gives_the_same_arms(pitch, roll):
    level = pictures("swipe_right", 5)[10:24:2]
    fx, fy, cx, cy = Lens.usual(level[0])
    lens = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
    warp = lens @ cv2.Rodrigues(np.radians([pitch, 0, roll]))[0] @ np.linalg.inv(lens)
    straight, tilted = joints_in(level), joints_in([cv2.warpPerspective(c, warp, (640, 480)) for c in level])
    apart = (tilted - tilted[:, [NECK]]) - (straight - straight[:, [NECK]])
    assert np.linalg.norm(apart[:, 4:12], axis=2).mean() < 0.04


@pytest.mark.parametrize("bystander", [1, 5])
def test_a_bystander_who_walks_past_in_front_is_not_followed(bystander):
    operator, other = pictures("wave", 3)[0], pictures("wave", bystander)[0]
    walk = [with_bystander(operator, other, shift) for shift in range(-130, 240, 14)]
    sideways = joints_in([operator] * 2 + walk)[:, NECK, 0]
    assert np.isnan(sideways).any()
    assert np.nanmax(abs(sideways - sideways[0])) < 0.12
    assert sideways[-1] == pytest.approx(sideways[0], abs=0.03)


@pytest.mark.parametrize("armed", [True, False])
def test_a_raised_hand_beside_the_operator_takes_over_only_when_disarmed(armed):
    operator = pictures("wave", 3)[0]
    both = with_bystander(operator, pictures("wave", 1)[25], 150)
    sideways = joints_in([operator] + [both] * round(2 * CLAIM_S + 4), rate_hz=2, armed=armed)[:, NECK, 0]
    assert (abs(sideways[-1] - sideways[0]) < 0.05) == armed
    assert not np.isnan(sideways).any()


def test_cutting_the_silhouette_layers_changes_no_landmark():
    crop = pictures("wave", 1)[20][100:356, 190:446].astype(np.float32) / 255
    whole = Network(read_weights(LANDMARKER), ["Identity", *(f"Identity_{n}" for n in range(1, 5))])(crop)
    points, shape = Network(read_weights(LANDMARKER), ["Identity", "Identity_4"])(crop)
    assert points == pytest.approx(whole[0], abs=1e-3)
    assert shape == pytest.approx(whole[4], abs=1e-5)


def test_extract_writes_the_recording_that_a_take_of_the_video_gives(tmp_path):
    video = write_video(tmp_path / "wavé 100%d.avi", pictures("wave", 1)[20:26])
    (report,) = gesture_json("extract", video, "--out", tmp_path / "wave.csv", "--mirrored")
    track = read_recording(tmp_path / "wave.csv").tracks["skeleton"]
    assert (report["frames"], report["seen"]) == (6, 6)
    assert track.t == pytest.approx(np.arange(6) / 15, abs=1e-3)
    assert (track.values[:, RIGHT_HAND, :2] > track.values[:, NECK, :2]).all()

    unmirrored = read_video(video).tracks["skeleton"].values
    assert (unmirrored[:, RIGHT_HAND, 1] < unmirrored[:, NECK, 1]).all()
    take = read_recording(video.rename(tmp_path / "wave.mirrored.avi")).tracks["skeleton"]
    assert take.values == pytest.approx(track.values, abs=1e-3)


@pytest.mark.parametrize("cause", ["No such file", "is not a video", "shows nobody", "Choose another --out"])
def test_extract_refuses_bad_input_and_keeps_what_was_there(tmp_path, cause):
    video, out = tmp_path / "take.avi", tmp_path / "take.csv"
    if cause == "is not a video":
        video.write_bytes(b"RIFF" + bytes(500))
    elif cause != "No such file":
        write_video(video, [pictures("wave", 1)[0][:, :200].copy()] * 2)
    out.write_text("kept")
    message = refusal("extract", video, "--out", video if "--out" in cause else out)
    assert cause in message
    assert str(video) in message
    assert out.read_text() == "kept"


def test_extract_shows_progress_on_a_terminal_and_warns_of_a_cut_file(tmp_path):
    video = write_video(tmp_path / "cut.avi", pictures("wave", 1)[:8])
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    screen, terminal = pty.openpty()
    done = subprocess.run([*GESTURE, "extract", video, "--out", tmp_path / "cut.csv"], stderr=terminal)
    shown = os.read(screen, 65536).decode()
    os.close(screen)
    os.close(terminal)
    assert done.returncode == 0
    assert "2/8" in shown
    assert "of its 0.5 s can be read" in shown


def test_a_name_that_would_crash_opencv_is_refused(tmp_path):
    video = write_video(tmp_path / "a.avi", pictures("wave", 1)[:1]).rename(
        tmp_path / os.fsdecode(b"\xe9.avi")
    )
    assert "Rename it" in refusal("extract", video, "--out", tmp_path / "a.csv")
