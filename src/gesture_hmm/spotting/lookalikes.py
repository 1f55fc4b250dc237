"""Finds the parts of idle motion that nearly pass for gestures, so that the classifier can learn them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from gesture_hmm.spotting.stream import GestureStream
from gesture_perception.recording import Recording

if TYPE_CHECKING:
    from gesture_hmm.model import Model

_BEFORE_S, _AFTER_S = 0.3, 0.1
_SURELY_A_GESTURE: Final = 0.98  # one that was made by accident must not be unlearnt


def lookalikes_in(idle: Sequence[Recording], model: Model) -> list[Recording]:
    return [
        Recording({sensor: track.between(event.start - _BEFORE_S, event.end + _AFTER_S)})
        for recording in idle
        for sensor, track in recording.tracks.items()
        for event in GestureStream(model, sensitivity=1).feed(sensor, track.t, track.values)
        if event.confidence < _SURELY_A_GESTURE
    ]
