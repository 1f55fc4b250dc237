"""Frames that the node reads itself: from a webcam, a Kinect or a video."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Final

from gesture_perception.camera.sources.capture import Capture, Frames, in_real_time
from gesture_perception.camera.sources.video import Video
from gesture_perception.ros.audience import ALONE_WAIT_S, MATCHING_S, Audience
from gesture_perception.ros.camera.poses import Poses
from gesture_perception.ros.node import StackNode

_POLL_S: Final = 0.1


class DeviceInput:
    def __init__(self, node: StackNode, poses: Poses, open_camera: Callable[[], Frames]) -> None:
        self.ended = False
        self._node, self._poses = node, poses
        self._capture = Capture(open_camera, node.create_guard_condition(self._on_news).trigger)

    def close(self) -> None:
        self._capture.close()

    def _on_news(self) -> None:
        ended = self._capture.ended  # read first, so that the last frame is not left behind
        if frame := self._capture.take():
            self._poses.track(replace(frame, t=self._node.now_s() - (time.monotonic() - frame.t)))
        self._node.failure = self._capture.failure
        if problem := self._capture.problem:
            self._poses.output.gone(problem)
        if ended:
            self._poses.output.ended()
            self.ended = True


class VideoInput:
    """Plays once the stack listens, and ends the node once the robot has done what the video asks."""

    def __init__(self, node: StackNode, poses: Poses, video: Video, audience: Audience) -> None:
        self._node, self._poses, self._video, self._audience = node, poses, video, audience
        self._device: DeviceInput | None = None
        self._opened_s = self._busy_s = time.monotonic()
        poses.output.is_file = True
        node.every(_POLL_S, self._step)

    def close(self) -> None:
        if self._device:
            self._device.close()

    def _step(self) -> None:
        now_s, output = time.monotonic(), self._poses.output
        if self._device is None:
            awaited = self._audience.awaited()
            output.doubt = awaited and f"Waiting for {awaited}."
            if awaited or not (output.source.listeners or now_s - self._opened_s > ALONE_WAIT_S):
                self._busy_s = now_s
            elif now_s - self._busy_s > MATCHING_S:
                self._device = DeviceInput(self._node, self._poses, lambda: in_real_time(self._video))
        elif not self._device.ended or self._audience.robot_is_moving():
            self._busy_s = now_s
        elif now_s - self._busy_s > (MATCHING_S if self._audience.is_done() else ALONE_WAIT_S):
            self._node.finished = True
