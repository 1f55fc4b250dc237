"""Large-margin nearest neighbour (Weinberger and Saul): learn the map L of a Mahalanobis metric LᵀL."""

from __future__ import annotations

from typing import Final

import numpy as np

from gesture_hmm.hmm.kernel import Indices
from gesture_perception.recording import Floats

NEIGHBOURS: Final = 3
PUSH: Final = 0.5  # the paper's μ: the weight of pushing impostors out, against pulling neighbours in
ANCHOR: Final = 0.1  # holds L near the identity in directions of which a few takes say nothing
MAX_STEPS: Final = 50
_BLOCK: Final = 256  # points at a time, so that memory grows with the takes and not with their square


def target_neighbours(points: Floats, labels: Indices) -> Indices:
    """(points, k): each point's nearest fellows. Where it has too few, the point itself fills in."""
    targets = np.tile(np.arange(len(points))[:, None], NEIGHBOURS)
    for label in np.unique(labels):
        fellows = np.flatnonzero(labels == label)
        apart = _squared_distances(points[fellows], points[fellows])
        np.fill_diagonal(apart, np.inf)
        count = min(NEIGHBOURS, len(fellows) - 1)
        targets[fellows, :count] = fellows[np.argsort(apart, axis=1, kind="stable")[:, :count]]
    return targets


def loss_and_gradient(
    flat: Floats, points: Floats, labels: Indices, targets: Indices
) -> tuple[float, Floats]:
    """The paper's cost and the anchor, for L given row after row."""
    linear = flat.reshape(points.shape[1], -1)
    mapped = points @ linear.T
    drift = linear - np.eye(len(linear))
    loss, scatter = ANCHOR * (drift**2).sum(), np.zeros_like(linear)
    for first in range(0, len(points), _BLOCK):
        block = np.arange(first, min(first + _BLOCK, len(points)))
        rows = np.arange(len(block))
        apart = _squared_distances(mapped[block], mapped)
        to_others = np.where(labels[block, None] == labels, np.inf, apart)
        weights = np.zeros_like(apart)  # the loss is linear in the distances, with these factors
        for target in targets[block].T:
            real = target != block
            invading = to_others < np.where(real, apart[rows, target] + 1, -np.inf)[:, None]
            impostors = invading.sum(axis=1)
            weights -= PUSH * invading
            weights[rows, target] += real * (1 - PUSH) + PUSH * impostors
            loss += PUSH * impostors.sum()
        loss += np.vdot(weights, apart)
        own = points[block]
        cross = own.T @ (weights @ points)
        scatter += (own.T * weights.sum(axis=1)) @ own + (points.T * weights.sum(axis=0)) @ points
        scatter -= cross + cross.T
    return float(loss), (2 * linear @ scatter + 2 * ANCHOR * drift).ravel()


def learn_map(points: Floats, labels: Indices) -> Floats:
    from scipy.optimize import minimize

    width = points.shape[1]
    found = minimize(
        loss_and_gradient,
        np.eye(width).ravel(),
        args=(points, labels, target_neighbours(points, labels)),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": MAX_STEPS},
    )
    return found.x.reshape(width, width)


def _squared_distances(some: Floats, others: Floats) -> Floats:
    return (some**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * some @ others.T
