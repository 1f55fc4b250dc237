"""What a phone tells us, whether through the page or an app."""

from typing import Any, Final, NamedTuple

import numpy as np

from gesture_perception.errors import InputError
from gesture_perception.feed import Cut
from gesture_perception.recording import PHONE_COLUMNS, Floats

MAX_READING: Final = 2000.0  # m/s² or rad/s; phones saturate below 320
MAX_PAGE_SAMPLES: Final = 200  # in one live report, which normally holds a few


class Report(NamedTuple):
    """Times are seconds on the phone's own clock. The samples came before any change of the button."""

    sent: float
    samples: Floats  # rows of t, then `PHONE_COLUMNS`
    cut: Cut = "spotter"
    held_since: float | None = None


def checked_samples(rows: Any) -> Floats:
    """Rows of seven numbers as an array. The gyroscope's three may be None."""
    width = 1 + len(PHONE_COLUMNS)
    try:
        samples = np.array(rows, dtype=float).reshape(len(rows), width)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"Motion must be rows of {width} numbers.") from error
    if not np.isfinite(samples[:, :4]).all() or (np.abs(samples[:, 1:]) > MAX_READING).any():
        raise InputError("The motion holds a number that no phone can measure.")
    return samples


def page_report(motion: Any) -> Report:
    """The report in a message of the phone page."""
    try:
        sent, cut, held_since = float(motion["sent"]), motion["cut"], motion["heldSince"]
        held_since = None if held_since is None else float(held_since)
        samples = checked_samples(motion["samples"])
    except (TypeError, ValueError, KeyError, OverflowError) as error:
        raise InputError("A report of motion needs sent, samples, cut and heldSince.") from error
    if len(samples) > MAX_PAGE_SAMPLES:
        raise InputError(f"A report may hold at most {MAX_PAGE_SAMPLES} samples.")
    if cut not in ("spotter", "button") or not np.isfinite([sent, held_since or 0.0]).all():
        raise InputError("A report of motion needs finite times, and a cut of spotter or button.")
    return Report(sent, samples, cut, held_since)
