"""A take as a line that its performer would recognise: the hand's path in the upright plane."""

from typing import Final

import numpy as np

from gesture_perception.joints import BOTH_HANDS
from gesture_perception.recording import Floats, Recording, Track

POINTS: Final = 48
_STEPS: Final = 120
_SMALLEST_M: Final = 0.1  # so that standing still is drawn as a dot, not as magnified noise


def sketch(take: Recording) -> Floats:
    """(POINTS, 2) within -1 to 1: rightward and upward, as the performer sees it."""
    tracks = take.tracks
    path = _hand_path(tracks["skeleton"]) if "skeleton" in tracks else _phone_path(tracks["phone"])
    path = path[np.linspace(0, len(path) - 1, POINTS).round().astype(int)]
    low, high = path.min(axis=0), path.max(axis=0)
    return (2 * path - low - high) / max(*(high - low), _SMALLEST_M)


def _evenly(track: Track) -> Floats:
    return track.at(np.linspace(track.t[0], track.t[-1], _STEPS))


def _hand_path(track: Track) -> Floats:
    hands = _evenly(track)[:, BOTH_HANDS, :2].swapaxes(0, 1)
    return max(hands, key=lambda path: path.var(axis=0).sum())


def _phone_path(track: Track) -> Floats:
    """Dead reckoning, which holds for a second or two between two moments of rest."""
    values, step_s = _evenly(track), track.seconds / (_STEPS - 1)
    attitude, attitudes = np.eye(3), []
    for turn in values[:, 3:] * step_s:
        skew = np.cross(np.eye(3), turn)
        attitudes.append(attitude := attitude @ (np.eye(3) + skew + skew @ skew / 2))
    pushes = np.einsum("tij,tj->ti", attitudes, values[:, :3])
    gravity = pushes.mean(axis=0)
    up = _unit(gravity)
    sideways = np.mean(attitudes, axis=0)[:, 0]
    right = _unit(sideways - up * (sideways @ up))
    path = np.cumsum(np.cumsum(pushes - gravity, axis=0), axis=0) * step_s**2
    return path @ np.column_stack([right, up])


def _unit(vector: Floats) -> Floats:
    return vector / (np.linalg.norm(vector) + 1e-9)
