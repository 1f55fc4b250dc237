"""Bodies, pictures and messages for the camera tests."""

from array import array
from functools import cache

import cv2
import numpy as np
import pytest

from gesture_hmm.model import Model
from gesture_perception.camera.body import person_from
from gesture_perception.camera.sources.video import Video
from gesture_perception.camera.weights import has_weights
from gesture_perception.performer import GESTURES
from gesture_perception.recording import Lessons, Recording
from support.shared import SHARED, as_recording, dataset

needs_pose_model = pytest.mark.skipif(not has_weights(), reason="run `gesture fetch-pose-model` first")

VIDEO_GESTURES = {"swipe_left": 1, "swipe_right": 2, "wave": 3, "clap": 4}
VIDEOS = [(gesture, person) for gesture in VIDEO_GESTURES for person in (1, 3, 5, 7)]

# The right side of someone who faces the camera, from between the shoulders, in Kinect camera space.
STANDING = {
    "ear": (0.07, 0.19, 0.0),
    "shoulder": (0.17, 0.0, 0.0),
    "elbow": (0.22, -0.26, 0.0),
    "wrist": (0.24, -0.49, -0.03),
    "hand": (0.24, -0.57, -0.04),
    "hip": (0.1, -0.49, 0.0),
    "knee": (0.1, -0.88, 0.0),
    "ankle": (0.1, -1.25, 0.03),
    "foot": (0.1, -1.3, -0.03),
}
RIGHT_HAND_UP = {"elbow": (0.3, 0.2, -0.1), "wrist": (0.3, 0.44, -0.15), "hand": (0.3, 0.51, -0.16)}
RIGHT_HAND_OUT = {"elbow": (0.33, -0.12, -0.17), "wrist": (0.48, -0.02, -0.315), "hand": (0.54, 0.03, -0.36)}


def body(place=(0.0, 0.3, 2.5), right=None):
    """Each part's left and right point. `right` moves parts of the right side."""
    moved = STANDING | (right or {})
    return {
        part: np.array([np.multiply(STANDING[part], (-1, 1, 1)), moved[part]]) + place for part in STANDING
    }


def person(parts, **facts):
    pairs = {part: (points, np.ones(2)) for part, points in parts.items() if part != "ear"}
    return person_from((parts["ear"].mean(axis=0), 1.0), pairs, **facts)


def video_path(gesture, number):
    return SHARED / "data" / "video" / f"a{VIDEO_GESTURES[gesture]}_s{number}_t1_color.avi"


@cache
def pictures(gesture, number):
    return [frame.colour for frame in Video(video_path(gesture, number))]


def kinect_take(gesture, number):
    """The Kinect's own skeletons of a video."""
    takes = dataset("utd").of([str(number)])
    return as_recording(next(take for take in takes if take.label == gesture)).tracks["skeleton"]


def hand_distances(track, kinect):
    """Metres from the Kinect's right hand, per frame and axis, both taken from between the shoulders.

    The two share no clock, so they are stretched to one length and shifted to the best fit.
    """
    ours, theirs = (t.values[:, 11] - t.values[:, [4, 8]].mean(axis=1) for t in (track, kinect))
    share, their_share = (track.t - track.t[0]) / np.ptp(track.t), np.linspace(0, 1, len(theirs))
    fits = [
        ours - np.column_stack([np.interp(share + shift, their_share, axis) for axis in theirs.T])
        for shift in np.linspace(-0.12, 0.12, 25)
    ]
    return min(fits, key=lambda fit: np.nanmean(np.linalg.norm(fit, axis=1)))


def write_video(path, colours, rate_hz=15):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate_hz, colours[0].shape[1::-1])
    for colour in colours:
        writer.write(cv2.cvtColor(colour, cv2.COLOR_RGB2BGR))
    writer.release()
    return path


def image_message(pixels, encoding, t=1.0, padding=0):
    from sensor_msgs.msg import Image
    from std_msgs.msg import Header

    from gesture_perception.ros.sensors import stamp_at

    rows = np.ascontiguousarray(pixels).reshape(len(pixels), -1).view(np.uint8)
    rows = np.pad(rows, ((0, 0), (0, padding)), constant_values=77)
    return Image(
        header=Header(stamp=stamp_at(t), frame_id="camera_optical"),
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=encoding,
        is_bigendian=pixels.dtype.byteorder == ">",
        step=rows.shape[1],
        data=array("B", rows.tobytes()),
    )


def names(model, clip, gesture):
    verdict = model.classify(clip)
    return verdict.accepted and verdict.best == gesture


@cache
def taught_by_kinect(without):
    """A model of the ten commands, from the Kinect skeletons of all but one person."""
    takes = {gesture: [] for gesture in GESTURES["skeleton"]}
    for take in dataset("utd").without([str(without)]):
        if take.label in takes:
            takes[take.label].append(Recording({"skeleton": as_recording(take).tracks["skeleton"]}))
    return Model.fit(Lessons(takes))
