"""Skeletons from video, beside mediapipe

The 16 videos of UTD-MHAD (Chen, Jafari and Kehtarnavaz), 640x480, go through each tracker in turn. Times
are medians over the frames after each video's first. Ours runs from the pixels to the finished skeleton;
mediapipe's (0.10.21, `Pose` with its defaults, the same weights) ends at its landmarks. For accuracy, its
landmarks then go through our lifting. The right hand is compared with the Kinect's own, both taken from
between the shoulders, at the best shift in time, since the two share no clock. The whole stack is
`gesture run` on two cores with a simulated robot, fed 10 s of those frames at 30 a second. To include
mediapipe, install it in an environment of its own and name that Python in `MEDIAPIPE_PYTHON`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from sensor_msgs.msg import PointCloud2

from gesture_hmm.model import load_model
from gesture_perception.camera.landmarks import Pose
from gesture_perception.camera.lifting import lift
from gesture_perception.camera.operator import Operator
from gesture_perception.camera.sources.video import Video
from gesture_perception.camera.tracker import PoseTracker
from gesture_perception.messages import seconds_of, skeleton_of
from gesture_perception.recording import Recording, Track
from support.camera import (
    VIDEOS,
    hand_distances,
    kinect_take,
    names,
    pictures,
    taught_by_kinect,
    video_path,
    write_video,
)
from support.command import GESTURE
from support.ros import Ros
from support.shared import SHARED

STACK_FRAMES = 300


def ours(frames):
    """Each frame's CPU time, wall time and joints."""
    tracker = PoseTracker(Operator(mirrored=True))
    for frame in frames:
        cpu_s, wall_s = time.process_time(), time.perf_counter()
        joints = tracker.track(frame).joints
        yield time.process_time() - cpu_s, time.perf_counter() - wall_s, joints


def theirs(peer, path, frames):
    print(path, file=peer.stdin, flush=True)
    operator = Operator(mirrored=True)
    for frame, found in zip(frames, json.loads(peer.stdout.readline()), strict=True):
        people = []
        if "image" in found:
            image = np.array(found["image"])
            pixels = image[:, :2] * frame.colour.shape[1::-1]
            people.append(lift(Pose(pixels, np.array(found["shape"]), image[:, 2], pixels[:2]), frame))
        yield found["cpu_s"], found["wall_s"], operator.follow(frame.t, people).joints


def figures(runs, times):
    tracks = {v: Track(times[v], np.array([joints for *_, joints in run])) for v, run in runs.items()}
    cpu_s, wall_s = np.median([row[:2] for run in runs.values() for row in run[1:]], axis=0)
    apart = np.concatenate([hand_distances(track, kinect_take(*video)) for video, track in tracks.items()])
    clips, builtin = (
        {video: Recording({"skeleton": track}) for video, track in tracks.items()},
        load_model("builtin"),
    )
    return (
        1000 * cpu_s,
        1000 * wall_s,
        100 * np.isfinite(apart[:, 0]).mean(),
        100 * np.nanmean(np.linalg.norm(apart, axis=1)),
        100 * np.nanmean(np.linalg.norm(apart[:, :2], axis=1)),
        sum(names(taught_by_kinect(number), clip, name) for (name, number), clip in clips.items()),
        sum(names(builtin, clip, name) for (name, _), clip in clips.items()),
    )


def stack_rate_hz():
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    forth = pictures("swipe_left", 1)
    with tempfile.TemporaryDirectory() as folder, Ros(Path(folder)) as ros:
        video = write_video(Path(folder, "fast.avi"), ((forth + forth[::-1]) * 4)[:STACK_FRAMES], rate_hz=30)
        clouds = ros.collect(PointCloud2, "skeleton")
        options = [
            "--camera",
            video,
            "--mirrored",
            "--armed",
            "--namespace",
            ros.namespace,
            "--takes",
            folder,
        ]
        if ros.spawn([*GESTURE, "run", *options], stdout=subprocess.DEVNULL).wait():
            sys.exit("gesture run failed")
    stamps = [seconds_of(cloud.header.stamp) for cloud in clouds if np.isfinite(skeleton_of(cloud)).any()]
    return (len(stamps) - 1) / (stamps[-1] - stamps[0])


def main():
    if not SHARED.is_dir():
        sys.exit("This benchmark needs the public videos in ../shared.")
    our_runs, their_runs, times = {}, {}, {}
    with ExitStack() as stack:
        if python := os.environ.get("MEDIAPIPE_PYTHON"):
            command = [python, Path(__file__).with_name("mediapipe_peer.py")]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            peer = stack.enter_context(subprocess.Popen(command, text=True, **pipes))
        for video in VIDEOS:
            frames = list(Video(video_path(*video)))
            times[video], our_runs[video] = np.array([frame.t for frame in frames]), list(ours(frames))
            if python:
                their_runs[video] = list(theirs(peer, video_path(*video), frames))

    rows = (
        ("A tracked frame, CPU ms", "1.25x faster, aiming at 2x"),
        ("A tracked frame, wall ms", "1.25x faster, aiming at 2x"),
        ("Frames with the right hand found, %", "no loss"),
        ("Hand from the Kinect's, cm", "no loss"),
        ("The same without depth, cm", "no loss"),
        ("Videos named after other people's Kinect takes", "15 of 16"),
        ("Videos named by `builtin`", "14 of 16"),
    )
    peers = figures(their_runs, times) if their_runs else [None] * len(rows)
    print("| | Ours | mediapipe | Ratio | Goal |\n|---|---|---|---|---|")
    for (label, goal), our, their in zip(rows, figures(our_runs, times), peers, strict=True):
        ratio = f"{their / our:.2f}x" if their and label.endswith(" ms") else ""
        print(
            f"| {label} | {our:.3g} | {'not run' if their is None else f'{their:.3g}'} | {ratio} | {goal} |"
        )
    print(f"| The whole stack, skeletons a second | {stack_rate_hz():.1f} | | | 30 |")


if __name__ == "__main__":
    main()
