"""Where the stack keeps things between runs, by the XDG base directory rules."""

import os
from pathlib import Path
from typing import Final, Literal

_USUAL: Final = {"data": ".local/share", "config": ".config", "state": ".local/state", "cache": ".cache"}


def user_folder(kind: Literal["data", "config", "state", "cache"]) -> Path:
    return Path(os.environ.get(f"XDG_{kind.upper()}_HOME") or Path.home() / _USUAL[kind]) / "gesture"
