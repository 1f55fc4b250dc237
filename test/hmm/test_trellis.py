from functools import cache

import numpy as np
import pytest

from gesture_hmm.spotting import trellis
from gesture_hmm.spotting.frames import FRAME_S, Framer
from gesture_hmm.spotting.history import KEPT_S, History
from gesture_hmm.spotting.trellis import Chains, Trellis
from gesture_perception.recording import Track


def cheapest_path(take, frames):
    """The cost and the age of the best path to the last state, by plain recursion."""
    distances = ((frames[:, None] - take) ** 2).sum(axis=(2, 3))
    costs = distances / len(take) / (take.var(axis=0).sum() + trellis._LEAST_VARIANCE)
    toll = trellis._TOLL / len(take)

    @cache
    def best(frame, state):
        if state < 0:
            return 0, 0
        if frame < 0:
            return np.inf, 0
        moves = [(state, costs[frame, state] / 2 + toll)]
        for step in range(1, min(trellis._LONGEST_STEP, state + 1) + 1):
            moves.append((state - step, costs[frame, state - step + 1 : state + 1].sum() + (step - 1) * toll))
        return min(
            (best(frame - 1, source)[0] + cost, best(frame - 1, source)[1] + 1) for source, cost in moves
        )

    return best(len(frames) - 1, len(take) - 1)


def test_packed_decoding_agrees_with_plain_recursion():
    rng = np.random.default_rng(0)
    takes = [rng.normal(size=(states, 2, 3)) for states in (4, 9, 6)]
    frames = np.concatenate([rng.normal(size=(5, 2, 3)), np.repeat(takes[1], 2, axis=0), takes[2][::2]])
    chains = Chains(takes)
    decoder = Trellis(chains)
    for count, emissions in enumerate(chains.emissions(frames), 1):
        decoder.step(emissions)
        if count > 2:
            costs, ages = zip(*(cheapest_path(take, frames[:count]) for take in takes), strict=True)
            assert decoder.costs(chains.lasts) == pytest.approx(costs, abs=1e-3)
            assert decoder.ages(chains.lasts).tolist() == list(ages)


@pytest.mark.parametrize("rate", [9, 30, 400])
def test_frames_are_means_of_the_line_through_the_samples(rate):
    t = np.arange(0, 2, 1 / rate)
    values = np.broadcast_to(3 * t[:, None, None], (len(t), 1, 3))
    frames = Framer(0.0, values[0]).push(Track(t, values))
    assert len(frames) == int((t[-1] + 0.002) / FRAME_S)
    assert frames.values[1:, 0, 0] == pytest.approx(3 * (frames.t[1:] - FRAME_S / 2))


def test_history_forgets():
    history = History()
    for t in np.arange(100.0):
        history.add(Track(t[None], np.zeros((1, 6))))
    assert history.between(0, 100).t.tolist() == list(np.arange(99 - KEPT_S, 100))
