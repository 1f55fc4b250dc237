"""Where a user's own takes are kept."""

import os
from pathlib import Path


def default_takes() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "gesture_bringup" / "takes"
