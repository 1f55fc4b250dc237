"""Takes that are not worth saving."""

from typing import Final

import numpy as np

from gesture_bringup.teaching.tape import SENSOR_WORDS
from gesture_hmm.model import Model
from gesture_perception.errors import InputError
from gesture_perception.joints import BOTH_HANDS
from gesture_perception.recording import Lessons, Recording, Sensor, Track

MIN_TAKE_S: Final = 0.2
MAX_TAKE_S: Final = 30.0
MAX_GAP_S: Final = 0.5
# In m/s² and metres. A hand at rest spans a third of these; real gestures span several times as much.
LEAST_MOTION: Final[dict[Sensor, float]] = {"phone": 1.5, "skeleton": 0.08}


class BadTake(InputError):
    """Another try may do."""


def check_whole(take: Recording) -> None:
    if not take.tracks or any(track.seconds < MIN_TAKE_S for track in take.tracks.values()):
        raise BadTake("That take was too short, and was not saved.")
    if take.seconds > MAX_TAKE_S + 1:
        raise BadTake(f"A take may last up to {MAX_TAKE_S:.0f} seconds.")
    for sensor, track in take.tracks.items():
        if np.diff(track.t).max() > MAX_GAP_S:
            raise BadTake(f"The {SENSOR_WORDS[sensor]} dropped out during that take, so it was not saved.")


def check_gesture(take: Recording) -> None:
    """Stillness must not become a command, and one unlearnable take would spoil the whole folder."""
    if all(_span(sensor, track) < LEAST_MOTION[sensor] for sensor, track in take.tracks.items()):
        raise BadTake("Nothing moved in that take, so it was not saved.")
    try:
        Model.fit(Lessons({"gesture": [take]}))
    except InputError as error:
        raise BadTake("That take shows too little of a gesture, and was not saved.") from error


def _span(sensor: Sensor, track: Track) -> float:
    values = track.values[:, :3] if sensor == "phone" else track.values[:, BOTH_HANDS]
    return float(np.nan_to_num(np.fmax.reduce(values) - np.fmin.reduce(values)).max())
