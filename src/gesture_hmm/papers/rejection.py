"""When a paper's method should refuse its own answer. Both papers always name a gesture; a robot must not.

Each gesture's cost is placed on a ruler from its own takes to decoys: motion of the same size and
pace that is not that gesture. So the verdict rests on absolute fit, and needs no second gesture.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gesture_hmm.papers.signals import ARM_JOINTS
from gesture_perception.recording import Floats, Track

OWN_TAKES: Final = 8  # of a gesture, at most, set the near end of its ruler
DECOY_QUANTILE: Final = 0.15  # not the least: a turned or reversed take can be the gesture again
LEAST_VIGOUR: Final = 0.2  # of the gesture's usual take; stillness fits many models well
LEAST_LENGTH: Final = 0.25  # likewise; so does a gesture's first moment
SHARPNESS: Final = 4.0  # of the confidence, in log odds from a perfect fit to the limit
# Quarter turns in the upright plane, and whether time runs backwards.
_DISGUISES: Final = ((1, False), (2, False), (3, False), (0, True), (1, True), (2, True), (3, True))


class Rulers(NamedTuple):
    """One value a gesture in each array."""

    own: Floats  # the usual cost of its takes
    limit: Floats  # the highest cost that is accepted
    vigour: Floats  # the least that is accepted
    seconds: Floats  # likewise

    @classmethod
    def measure(
        cls, takes: Sequence[Sequence[Track]], costs_of: Callable[[int, list[Track]], Floats], reach: float
    ) -> Rulers:
        """`costs_of` a gesture and tracks. It is accepted `reach` of the way from its takes to the decoys."""
        rows = []
        for gesture, tracks in enumerate(takes):
            some = tracks[:: -(-len(tracks) // OWN_TAKES)]
            disguised = [_disguised(track, *disguise) for track, disguise in zip(cycle(some), _DISGUISES)]
            own, decoys = np.split(costs_of(gesture, [*some, *disguised]), [len(some)])
            usual, high = np.quantile(own, [0.5, 0.75])  # no extremes: one bad take must not open the gate
            room = max(reach * (np.quantile(decoys, DECOY_QUANTILE) - usual), 2 * (high - usual), 1e-6)
            vigours, seconds = np.median([(vigour(track), track.seconds) for track in tracks], axis=0)
            rows.append((usual, usual + room, LEAST_VIGOUR * vigours, LEAST_LENGTH * seconds))
        return cls(*np.array(rows).T)

    @classmethod
    def accepting(cls, gestures: int) -> Rulers:
        nothing = np.zeros(gestures)
        return cls(nothing, np.full(gestures, np.finfo(float).max), nothing, nothing)

    def judge(self, track: Track, best: int, costs: Floats) -> tuple[bool, float]:
        """Whether to accept `best`, and a confidence that falls with its misfit and with a close rival."""
        if vigour(track) < self.vigour[best] or track.seconds < self.seconds[best]:
            return False, 0.0
        room = self.limit[best] - self.own[best]
        misfit = (costs[best] - self.own[best]) / room
        rivals = np.logaddexp.reduce(4 * SHARPNESS * (costs[best] - costs) / room)
        return bool(misfit <= 1), float(np.exp(-np.logaddexp(0, SHARPNESS * (misfit - 1)) - rivals))


def vigour(track: Track) -> float:
    """How widely the arms or the acceleration range."""
    values = track.values[:, ARM_JOINTS] if track.values.ndim == 3 else track.values[:, :3]
    return float(np.sqrt(_mean((values - _mean(values)) ** 2).sum()))


def _mean(samples: NDArray[Any]) -> NDArray[Any]:
    """Over time, and zero for what was never measured, of which `nanmean` would warn."""
    return np.nansum(samples, axis=0) / np.maximum(np.isfinite(samples).sum(axis=0), 1)


def _disguised(track: Track, quarter_turns: int, backwards: bool) -> Track:
    """The motion turned about its own mean, so that gravity stays where it was."""
    values = track.values.copy()
    plane = values[..., 0] + 1j * values[..., 1]
    centre = _mean(plane)
    turned = centre + (plane - centre) * 1j**quarter_turns
    values[..., 0], values[..., 1] = turned.real, turned.imag
    return Track(-track.t[::-1], values[::-1]) if backwards else Track(track.t, values)
