"""All that is known of one sensor: the traces of its takes, and a judge for each layout that is met."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import NDArray

from gesture_hmm.classifier import State
from gesture_hmm.default.judge import IDLE, MOST_EXEMPLARS, Judge, Opinion
from gesture_hmm.default.signals import Indices, distinct
from gesture_hmm.default.traces import FRAMES, VECTORS
from gesture_hmm.default.views import LAYOUTS, Layout
from gesture_hmm.model_checks import MAX_NAMES, MAX_STORED_TAKES, checked, measured_vectors
from gesture_perception.recording import Floats, Sensor

# A user's few takes would be outvoted by the crowd of takes of a shipped gesture that they resemble.
_HEAD_START: Final = 0.3


class Expert:
    """`labels` are places in the classifier's gestures, or IDLE. `founders` are those first trained on."""

    def __init__(
        self,
        sensor: Sensor,
        traces: Floats,
        labels: Indices,
        founders: Indices,
        learnt: Sequence[State | None] = (),
    ) -> None:
        self.traces, self.labels, self.founders = traces, labels, founders
        taught = labels != IDLE
        self.gestures = distinct(labels[taught])
        self._own_labels = np.where(taught, np.searchsorted(self.gestures, labels), IDLE)
        counts = np.bincount(self._own_labels[taught])
        self._head_starts = _HEAD_START * (~np.isin(self.gestures, founders) & (5 * counts <= counts.max()))
        # What only some takes measured would tell their gestures apart for the wrong reason.
        self._layouts = [layout for layout in LAYOUTS[sensor] if _fits(layout, traces[taught]).all()]
        self._judges = {
            layout: Judge(layout, *self._lessons(layout), state)
            for layout, state in zip(self._layouts, learnt, strict=False)
            if state
        }
        self._judge(self._layouts[0])

    def opinion(self, trace: Floats) -> Opinion:
        """Values for `gestures`. The first clip that measures less than the takes trains its own judge."""
        measured = np.isfinite(trace[0, :, 0]).tolist()
        judge = self._judge(next(layout for layout in self._layouts if all(measured[: layout.vectors])))
        scores, misfits = judge.opinion(trace)
        return Opinion(scores + self._head_starts, misfits)

    def prepare(self) -> None:
        for layout in self._layouts:
            _ = self._judge(layout).aligner

    def to_state(self) -> State:
        learnt = [self._judges[layout].learnt if layout in self._judges else None for layout in self._layouts]
        return {"traces": self.traces, "labels": self.labels, "founders": self.founders, "learnt": learnt}

    @classmethod
    def from_state(cls, sensor: Sensor, state: State) -> Expert:
        labels = checked(state["labels"], (range(MAX_STORED_TAKES),), IDLE, MAX_NAMES, kinds="i")
        founders = checked(state["founders"], (range(MAX_NAMES + 2),), kinds="i")
        seen = measured_vectors(state["traces"], (len(labels), FRAMES, VECTORS[sensor]))
        if (seen != seen[:, :1]).any() or not state["learnt"][0]:
            raise ValueError("the takes have gaps, or were never learnt")
        if sensor == "phone" and (state["traces"][:, :, 2::3] < 0).any():
            raise ValueError("shaking is an amplitude")
        for learnt in filter(None, state["learnt"]):
            checked(learnt["exemplars"], (range(MOST_EXEMPLARS + 1),), 0, kinds="i")
        expert = cls(sensor, state["traces"], labels, founders, state["learnt"])
        # A damaged file must fail while it is read, not at the first gesture.
        for judge in expert._judges.values():
            judge.check()
        return expert

    def _judge(self, layout: Layout) -> Judge:
        if layout not in self._judges:
            self._judges[layout] = Judge.fit(layout, *self._lessons(layout))
        return self._judges[layout]

    def _lessons(self, layout: Layout) -> tuple[Floats, Indices]:
        usable = _fits(layout, self.traces)
        return self.traces[usable, :, : layout.vectors], self._own_labels[usable]


def _fits(layout: Layout, traces: Floats) -> NDArray[np.bool_]:
    """Whether each trace has all of the layout's vectors."""
    return np.isfinite(traces[..., 0, : layout.vectors, 0].sum(axis=-1, dtype=np.float64))
