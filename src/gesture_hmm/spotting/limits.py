"""How much each chain may cost before it proposes nothing. It all comes from the takes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Final

import numpy as np

from gesture_hmm.default.signals import median
from gesture_hmm.spotting.examples import Example
from gesture_hmm.spotting.features import View
from gesture_hmm.spotting.trellis import Chains, best_costs
from gesture_perception.recording import Floats, Sensor

# A limit is the usual one, moved by how far scatter and impostors are from their usual costs.
_USUAL_LIMIT: Final = {"skeleton": 0.82, "phone": 0.52}
_USUAL_SCATTER, _SCATTER_RANGE, _SCATTER_POWER = 0.25, (0.1, 0.7), 0.4
_USUAL_IMPOSTOR, _IMPOSTOR_RANGE, _IMPOSTOR_POWER = 0.6, (0.25, 1.0), 0.6
_UNKNOWN_SCATTER: Final = 0.2  # with one take of each gesture, which is then one person's
_UNSEEN_IMPOSTOR: Final = 0.3
_HIGHEST_LIMIT: Final = 1.4
_NEAREST_IMPOSTORS: Final = 3
_MOST_COMPARED: Final = 30  # more gestures are split into groups, or the work would grow with their square

_IDLE_MARGIN: Final = 0.75  # puts the idle motion beyond what the judge could still accept
_IDLE_AT_MOST: Final = 0.6  # idle motion may hold a gesture by accident, which must not silence it


def limits_of(
    sensor: Sensor,
    view: View,
    examples: Sequence[Example],
    takes: Sequence[Example],
    others: Sequence[Example],
) -> Floats:
    """A limit is wide if `takes` of one gesture scatter, and narrow if the chain also fits what is not it.

    Those impostors are the takes of other gestures, `others`, and every gesture played backwards. The
    examples come gesture by gesture.
    """
    names = list(dict.fromkeys(example.gesture for example in examples))
    size = math.ceil(len(names) / math.ceil(len(names) / _MOST_COMPARED))
    limits = []
    for group in (names[first : first + size] for first in range(0, len(names), size)):
        own_examples, own_takes = ([e for e in each if e.gesture in group] for each in (examples, takes))
        limits.append(_limits_among(sensor, view, own_examples, own_takes, others))
    return np.concatenate(limits)


def _limits_among(
    sensor: Sensor, view: View, examples: list[Example], takes: list[Example], others: Sequence[Example]
) -> Floats:
    chains = Chains([example.features(sensor, view) for example in examples])

    def costs_on(clips: Sequence[Example]) -> Floats:
        rows = [best_costs(chains, clip._replace(first=0).features(sensor, view)) for clip in clips]
        return np.array(rows)

    clips = [*takes, *others]
    costs = costs_on(clips)
    kin = np.array([[clip.gesture == example.gesture for example in examples] for clip in clips])
    itself = np.array([[clip is example for example in examples] for clip in clips])
    nearest_kin = np.where(kin & ~itself, costs, np.inf)[: len(takes)].min(axis=1)
    nearest_kin = nearest_kin[np.isfinite(nearest_kin)]
    scatter = np.clip(median(nearest_kin), *_SCATTER_RANGE) if len(nearest_kin) else _UNKNOWN_SCATTER

    backwards = costs_on([take.backwards() for take in takes[::2]])
    impostors = np.sort(np.vstack([np.where(kin, np.inf, costs), backwards]), axis=0)[:_NEAREST_IMPOSTORS]
    impostor = impostors.clip(*_IMPOSTOR_RANGE).mean(axis=0)
    # Few gestures make few impostors, and the world has nearer ones.
    doubt = 1 / len({clip.gesture for clip in clips})
    impostor += doubt * (np.minimum(impostor, _UNSEEN_IMPOSTOR) - impostor)
    room = (scatter / _USUAL_SCATTER) ** _SCATTER_POWER * (impostor / _USUAL_IMPOSTOR) ** _IMPOSTOR_POWER
    return np.minimum(_USUAL_LIMIT[sensor] * room, _HIGHEST_LIMIT)


def below_idle(limits: Floats, chains: Chains, idle: Sequence[Floats]) -> Floats:
    """The limits, lowered until the features of `idle` set off no chain."""
    cheapest = np.min([best_costs(chains, features) for features in idle], axis=0)
    return np.clip(_IDLE_MARGIN * cheapest, _IDLE_AT_MOST * limits, limits)
