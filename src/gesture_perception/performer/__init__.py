"""A synthetic person, for the demo, the tests and the built-in model."""

from gesture_perception.performer.person import (
    GESTURES,
    Hand,
    Performer,
    Sensing,
    Span,
    gestures_of,
    synthetic_lessons,
)

__all__ = ["GESTURES", "Hand", "Performer", "Sensing", "Span", "gestures_of", "synthetic_lessons"]
