"""Stage 2 online: a belief over tasks after every gesture."""

from __future__ import annotations

from typing import Final

import numpy as np

from gesture_hmm.tasks.model import Belief, TaskModel
from gesture_perception.recording import Floats

PAUSE_S: Final = 20.0
ABANDONED: Final = 0.02  # the chance, at any gesture, that the operator has turned to something else


class TaskTracker:
    """Follows one task after another: the weight of a task that may have ended begins all tasks anew."""

    def __init__(self, model: TaskModel, pause_s: float = PAUSE_S) -> None:
        self._model = model
        self._pause_s = pause_s
        self._weights: Floats | None = None
        self._last_t = 0.0

    def observe(self, gesture: str, confidence: float, t: float) -> Belief:
        self.tick(t)
        expected = self._model.opening
        if self._weights is not None:
            anew = ABANDONED + (1 - ABANDONED) * self._model.ended(self._weights)
            going_on = np.log1p(-ABANDONED) + self._model.going_on(self._weights)
            expected = np.logaddexp(going_on, np.log(anew) + expected)
        self._weights = self._model.seeing(expected, gesture, min(1.0, max(0.0, confidence)))
        self._last_t = t
        return self._model.belief(self._weights)

    def tick(self, t: float) -> Belief | None:
        """The empty belief, once, when a pause has ended the task. A clock that restarts is a pause too."""
        if self._weights is None or abs(t - self._last_t) <= self._pause_s:
            return None
        self._weights = None
        return self._model.belief(None)
