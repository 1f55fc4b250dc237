"""Small operations on sampled motion. Time is the first axis, or the last but one of a batch."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gesture_perception.recording import Floats

Indices = NDArray[np.intp]
_MOST_CANDIDATES: Final = 1000  # for `covering`, whose time and memory grow with their square


@cache
def _ones(count: int) -> Floats:
    return np.ones((count, 1))


def dot(a: Floats, b: Floats) -> Floats:
    """Along the last axis, which is kept. On small arrays a matrix product is the quickest sum."""
    return (a * b) @ _ones(a.shape[-1])


def squares(vectors: Floats) -> Floats:
    return dot(vectors, vectors)


def lengths(vectors: Floats) -> Floats:
    return np.sqrt(squares(vectors))


def median(values: ArrayLike) -> float:
    """`np.median` and `np.unique` import `numpy.ma` at their first call, which takes as long as 20 clips."""
    ordered = np.sort(values, axis=None)
    return float(ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def distinct(labels: Indices) -> Indices:
    return np.array(sorted(set(labels.tolist())), np.intp)


@cache
def ramp(count: int) -> Floats:
    """Even steps from 0 to 1."""
    return np.linspace(0, 1, count)


def interpolate(x: Floats, rows: Floats, at: Floats) -> Floats:
    """`np.interp` for all columns at once. It needs two rows."""
    places = np.interp(at, x, np.arange(len(x), dtype=float))
    before = np.minimum(places.astype(np.intp), len(x) - 2)
    first, second = rows.take(before, axis=0), rows[1:].take(before, axis=0)
    second -= first
    second *= (places - before)[:, None]
    return first + second


@cache
def blur(count: int, width: float) -> Floats:
    """The matrix that smooths `count` rows with a Gaussian whose deviation is `width` rows."""
    offsets = np.arange(count) - np.arange(count)[:, None]
    weights = np.exp(-0.5 * (offsets / width) ** 2) * (np.abs(offsets) < 5 * width)
    return weights / weights.sum(axis=1, keepdims=True)


def covering(features: Sequence[Floats], count: int) -> list[int]:
    """Takes picked one by one, each to bring the rest as near to a picked one as can be."""
    stride = math.ceil(len(features) / _MOST_CANDIDATES)
    flat = np.array([take.ravel() for take in features[::stride]])
    products = flat @ flat.T
    apart = products.diagonal() + products.diagonal()[:, None] - 2 * products
    nearest = np.full(len(flat), np.inf)
    picked: list[int] = []
    for _ in range(count):
        totals = np.minimum(apart, nearest).sum(axis=1)
        totals[picked] = np.inf
        # Two takes that are each other's nearest often tie, and rounding must not choose between them.
        picked.append(int((totals <= totals.min() + 1e-9 * products.trace()).argmax()))
        nearest = np.minimum(nearest, apart[picked[-1]])
    return [stride * index for index in picked]


class Signal:
    """Uneven samples as a function of time. Its means over even bins do not depend on the sample rate."""

    def __init__(self, t: Floats, rows: Floats) -> None:
        self._t = t
        self._integral = np.zeros(rows.shape)
        ((rows[1:] + rows[:-1]) * (0.5 * (t[1:] - t[:-1]))[:, None]).cumsum(axis=0, out=self._integral[1:])

    def means(self, start: float, end: float, count: int) -> Floats:
        integral = interpolate(self._t, self._integral, start + (end - start) * ramp(count + 1))
        return (integral[1:] - integral[:-1]) * (count / (end - start))
