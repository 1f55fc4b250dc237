"""Finds gestures in unbroken motion."""

from gesture_hmm.spotting.events import Event, Progress
from gesture_hmm.spotting.stream import GestureStream, spot

__all__ = ["Event", "GestureStream", "Progress", "spot"]
