"""Run by bench_pose.py in mediapipe's own environment. For each video's path on stdin, one line of JSON."""

import json
import sys
import time

import cv2
import mediapipe

for line in sys.stdin:
    video, frames = cv2.VideoCapture(line.strip()), []
    with mediapipe.solutions.pose.Pose(model_complexity=1) as pose:
        while (result := video.read())[0]:
            colour = cv2.cvtColor(result[1], cv2.COLOR_BGR2RGB)
            cpu_s, wall_s = time.process_time(), time.perf_counter()
            found = pose.process(colour)
            frame = {"cpu_s": time.process_time() - cpu_s, "wall_s": time.perf_counter() - wall_s}
            if found.pose_landmarks:
                frame["image"] = [(m.x, m.y, m.visibility) for m in found.pose_landmarks.landmark]
                frame["shape"] = [(m.x, m.y, m.z) for m in found.pose_world_landmarks.landmark]
            frames.append(frame)
    print(json.dumps(frames), flush=True)
