"""The public recordings beside the checkout. Users lack them, so tests that need them skip; CI has them."""

import os
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from gesture_perception.joints import JOINTS
from gesture_perception.recording import PHONE_COLUMNS, Recording, Track

SHARED = Path(os.environ.get("GESTURE_SHARED", Path(__file__).resolve().parents[3] / "shared"))
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the public recordings are not in ../shared")


@cache
def dataset(name):
    """One of the sets, as the scorer loads it."""
    sys.path.append(str(SHARED / "bench"))
    import recordings

    return recordings.load(SHARED / "data" / f"{name}.npz")


def as_recording(packed):
    """One of the scorer's recordings as ours."""
    tracks = {}
    for sensor, names, shape in (
        ("skeleton", [f"{joint}_{axis}" for joint in JOINTS for axis in "xyz"], (-1, len(JOINTS), 3)),
        ("phone", PHONE_COLUMNS, (-1, len(PHONE_COLUMNS))),
    ):
        values = np.full((len(packed.t), len(names)), np.nan)
        for index, name in enumerate(names):
            if name in packed.columns:
                values[:, index] = packed.values[:, packed.columns.index(name)]
        seen = ~np.isnan(values).all(axis=1)
        if seen.any():
            tracks[sensor] = Track(packed.t[seen], values[seen].reshape(shape))
    return Recording(tracks)
