"""Events as flat records: the keys of `gesture spot --json` and of `gesture/events`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Final

if TYPE_CHECKING:
    from gesture_hmm.spotting import Event

_NUMBERS: Final = ("start", "end", "fired", "confidence")


def event_record(event: Event) -> dict[str, Any]:
    numbers = {key: round(float(getattr(event, key)), 4) for key in _NUMBERS}
    return {"gesture": event.gesture, **numbers, "sensors": " ".join(event.sensors)}


def parsed_record(row: Mapping[str, str]) -> dict[str, Any]:
    """The record that a row of `gesture/events` was made from."""
    return {**row, **{key: float(row[key]) for key in _NUMBERS}}
