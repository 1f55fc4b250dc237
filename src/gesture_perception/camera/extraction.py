"""A video as a recording. Importing this loads neither OpenCV nor the networks."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Final

import numpy as np

from gesture_perception.camera.frames import Frame
from gesture_perception.camera.operator import Operator
from gesture_perception.errors import InputError
from gesture_perception.recording import Recording, Track

VIDEO_SUFFIXES: Final = (".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".webm", ".wmv")


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def is_named_mirrored(path: Path) -> bool:
    """A take has no options, so `wave.mirrored.mp4` declares it in its name."""
    return path.stem.lower().endswith(".mirrored")


def read_video(path: Path) -> Recording:
    """A video as a take. Teaching rereads its folder after each new take, so the result is remembered."""
    try:
        facts = path.stat()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    return _read_video(path, (facts.st_ino, facts.st_size, facts.st_mtime_ns))


@lru_cache(maxsize=1024)
def _read_video(path: Path, _version: tuple[int, ...]) -> Recording:
    with camera_extra(str(path)):
        from gesture_perception.camera.sources.video import Video

    return extract(Video(path), str(path), mirrored=is_named_mirrored(path))


def extract(frames: Iterable[Frame], name: str, *, mirrored: bool) -> Recording:
    """The skeletons of the first person to be seen, in the frames that show them."""
    with camera_extra(name):
        from gesture_perception.camera.tracker import PoseTracker

    operator = Operator(mirrored=mirrored, may_roam=True)  # people walk off to start and stop the camera
    operator.armed = True
    tracker = PoseTracker(operator)
    seen = [(frame.t, skeleton.joints) for frame in frames if (skeleton := tracker.track(frame)).seen]
    if not seen:
        raise InputError(f"{name}: shows nobody. The face and shoulders must be in view.")
    times, joints = zip(*seen, strict=True)
    return Recording({"skeleton": Track(np.array(times), np.array(joints))}, name)


@contextmanager
def camera_extra(name: str) -> Iterator[None]:
    """Surrounds an import that needs the optional packages."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = 'In the project\'s folder, run `pip install -e ".[camera]"`.'
        raise InputError(f"{name}: needs {error.name}, which is not installed. {advice}") from error
