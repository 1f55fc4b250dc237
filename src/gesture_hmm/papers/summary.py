"""The second paper's 18 numbers for a whole gesture, from its prepared x and y acceleration."""

from __future__ import annotations

from typing import Final

import numpy as np

from gesture_hmm.papers.signals import PHONE_STEP_S
from gesture_perception.recording import Floats

DIRECTIONS: Final = 8
_TINY: Final = 1e-12


def summarise(acceleration: Floats) -> Floats:
    """Mean, energy, entropy and deviation of each axis; correlation; duration; the direction histogram."""
    mean, deviation = acceleration.mean(axis=0), acceleration.std(axis=0)
    centred = acceleration - mean
    spectrum = np.abs(np.fft.fft(centred, axis=0))[1:]
    energy = (spectrum**2).sum(axis=0) / len(centred)
    shares = spectrum / (spectrum.sum(axis=0) + _TINY)
    entropy = -(shares * np.log2(shares + _TINY)).sum(axis=0)
    correlation = centred.prod(axis=1).mean() / (deviation.prod() + _TINY)
    seconds = len(centred) * PHONE_STEP_S
    return np.concatenate([mean, energy, entropy, deviation, [correlation, seconds], _histogram(centred)])


def _histogram(centred: Floats) -> Floats:
    """Votes for the direction of travel, weighted by acceleration. Bin 0 is centred on +x, bin 2 on +y.

    Zero-velocity compensation takes off the slope that leaves the phone at rest at both ends. That
    slope is the mean acceleration, so integrating the centred signal is the same, and removes gravity.
    """
    velocity = centred.cumsum(axis=0) - centred / 2  # at each sample's middle
    turns = np.arctan2(velocity[:, 1], velocity[:, 0]) / (2 * np.pi)
    bins = np.round(turns * DIRECTIONS).astype(int) % DIRECTIONS
    votes = np.bincount(bins, np.linalg.norm(centred, axis=1), DIRECTIONS)
    return votes / (np.linalg.norm(votes) + _TINY)
