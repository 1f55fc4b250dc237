import time

import numpy as np
import pytest

from gesture_perception.camera.sources import capture
from gesture_perception.camera.sources.capture import Capture
from gesture_perception.camera.sources.webcam import capture_time, webcam_frames
from support.camera import write_video
from support.ros import wait_until


def test_only_the_newest_frame_waits():
    reader = Capture(lambda: (frame for frame in ["old", "newer", "newest"]), lambda: None)
    wait_until(lambda: reader.ended)
    assert [reader.take(), reader.take()] == ["newest", None]


def test_a_webcam_is_opened_again_until_it_is_back(tmp_path, monkeypatch):
    """A file is the device here: OpenCV reads both alike, and its end is an unplugging."""
    monkeypatch.setattr(capture, "_RETRY_S", 0.01)
    device = tmp_path / "device.avi"
    reader = Capture(lambda: webcam_frames(str(device)), lambda: None)
    try:
        wait_until(lambda: "cannot be opened" in reader.problem)
        before = time.monotonic()
        write_video(tmp_path / "red.avi", [np.full((48, 64, 3), (250, 0, 0), np.uint8)] * 3).rename(device)
        frame = wait_until(reader.take)
        assert frame.colour[0, 0].tolist() == pytest.approx([250, 0, 0], abs=8)
        assert before < frame.t < time.monotonic()
        wait_until(lambda: "has stopped" in reader.problem)
    finally:
        reader.close()


def test_a_fault_in_the_thread_is_kept_for_the_node():
    reader = Capture(lambda: (1 / 0 for _ in "x"), lambda: None)
    assert isinstance(wait_until(lambda: reader.failure), ZeroDivisionError)


@pytest.mark.parametrize(("stated", "expected"), [(99.96, 99.96), (0, 100), (1.7e9, 100)])
def test_the_drivers_stamp_is_used_if_it_is_on_our_clock(stated, expected):
    assert capture_time(stated, 100) == expected
