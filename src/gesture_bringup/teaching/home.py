"""Where a user's own takes are kept."""

from pathlib import Path

from gesture_perception.files.home import user_folder


def default_takes() -> Path:
    return user_folder("data") / "takes"
