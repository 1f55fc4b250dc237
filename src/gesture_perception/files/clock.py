"""Samples in the order of a file, to samples in the order of time."""

from bisect import bisect
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Final

import numpy as np
from numpy.typing import NDArray

from gesture_perception.errors import InputError
from gesture_perception.recording import Floats, Recording, Sensor, Track

RESTART_GAP_S: Final = 2.0  # put between stretches that are joined: long enough to end any gesture
MAX_STEPS_BACK: Final = 10_000
_STRAY_S: Final = 60.0
_FURTHEST_SAMPLE_S: Final = 0.5
_STEP_BACK_S: Final = 0.15  # less is only rows out of order
_INTERLEAVED_ROWS: Final = 8  # that show two runs to cover the same time
_ASTRAY_BY_STEP, _ASTRAY_BY_SPREAD = 0.7, 0.3  # another take of the same gesture strays further


def stretches_of(tracks: Mapping[Sensor, Track], name: str) -> list[Recording]:
    """One recording for each run of the clock, each in time order and without repeated times."""
    parts = {sensor: _split(_without_strays(track), name) for sensor, track in tracks.items()}
    if len({len(each) for each in parts.values()}) == 1:
        together = zip(*parts.values(), strict=True)
        return [Recording(dict(zip(parts, each, strict=True)), name) for each in together]
    # The sensors' clocks restarted apart, so nothing says which stretches belong together.
    return [Recording({sensor: part}, name) for sensor, each in parts.items() for part in each]


def joined(stretches: list[Recording]) -> Recording:
    """The stretches one after another, on the clock of the first."""
    first, *later = stretches
    if not later:
        return first
    moved = [first]
    for stretch in later:
        moved.append(stretch.shifted(moved[-1].end + RESTART_GAP_S - stretch.start))
    tracks = {}
    for sensor in dict.fromkeys(sensor for stretch in moved for sensor in stretch.sensors):
        parts = [stretch.tracks[sensor] for stretch in moved if sensor in stretch.tracks]
        tracks[sensor] = Track(
            np.concatenate([p.t for p in parts]), np.concatenate([p.values for p in parts])
        )
    return Recording(tracks, first.name)


def in_order(track: Track) -> Track:
    """Sorted by time, with the mean of the samples that share a time."""
    if (track.t[1:] > track.t[:-1]).all():
        return track
    order = np.argsort(track.t, kind="stable")
    t, values = track.t[order], track.values[order]
    firsts = np.flatnonzero(np.append(True, t[1:] > t[:-1]))
    seen = ~np.isnan(values)
    values[~seen] = 0
    with np.errstate(invalid="ignore"):
        means = np.add.reduceat(values, firsts) / np.add.reduceat(seen, firsts, dtype=int)
    return replace(track, t=t[firsts], values=means)


def resampled(track: Track, t: Floats) -> Floats:
    """The track's values at other times, and NaN where it has no sample near."""
    after = np.searchsorted(track.t, t).clip(max=len(track) - 1)
    nearest = np.minimum(np.abs(track.t[after] - t), np.abs(track.t[(after - 1).clip(min=0)] - t))
    values = np.column_stack([np.interp(t, track.t, column) for column in track.values.T])
    values[nearest > _FURTHEST_SAMPLE_S] = np.nan
    return values


def _without_strays(track: Track) -> Track:
    """Less the odd sample that is minutes from any other, such as a first one that was stamped 0."""
    if np.ptp(track.t) <= _STRAY_S:
        return track
    times = np.sort(track.t)
    apart = np.concatenate([[True], np.diff(times) > _STRAY_S, [True]])
    strays = times[apart[1:] & apart[:-1]]
    if not 0 < len(strays) < len(times) / 4:
        return track
    kept = ~np.isin(track.t, strays)
    return replace(track, t=track.t[kept], values=track.values[kept])


def _split(track: Track, name: str) -> list[Track]:
    cuts = _restarts(track.t, track.values, name)
    parts = zip(np.split(track.t, cuts), np.split(track.values, cuts), strict=True)
    return [in_order(replace(track, t=t, values=values)) for t, values in parts]


def _restarts(t: Floats, values: Floats, name: str) -> list[int]:
    """The rows at which the clock began anew.

    Rows that are merely out of place fill holes in the timeline. A clock that restarted covers time
    that one run of rows has covered already, or time long before it.
    """
    steps = np.diff(t)
    starts = (np.flatnonzero(steps < -_STEP_BACK_S) + 1).tolist()
    if not starts or np.count_nonzero(steps < 0) > len(t) / 4:  # in order, or shuffled throughout
        return []
    if len(starts) > MAX_STEPS_BACK:
        raise InputError(f"{name}: its time steps back more than the limit of {MAX_STEPS_BACK:,} times.")
    rows = np.nan_to_num(values.reshape(len(t), -1))
    runs = [in_order(Track(*run)) for run in zip(np.split(t, starts), np.split(rows, starts), strict=True)]
    times = np.sort(t)
    silences = times[1:][np.diff(times) > 1].tolist()  # when each ends
    enough = min(_INTERLEAVED_ROWS, len(t) // 4 + 1)
    restarts, longest, earliest = [], runs[0], runs[0].t[0]  # the last two are of the stretch so far
    for start, (previous, run) in zip(starts, pairwise(runs), strict=True):
        long_before = len(run) > 1 and bisect(silences, run.t[-1]) < bisect(silences, earliest)
        if long_before or any(_covers_again(run, earlier, enough) for earlier in (previous, longest)):
            restarts.append(start)
            longest, earliest = run, run.t[0]
        else:
            longest, earliest = max(longest, run, key=len), min(earliest, run.t[0])
    return restarts


def _covers_again(run: Track, earlier: Track, enough: int) -> bool:
    """Rows that were sent twice do not, unless the whole recording comes again."""
    places = np.searchsorted(earlier.t, run.t).clip(max=len(earlier) - 1)
    if np.count_nonzero(np.diff(places)) + 1 < enough:
        return False
    is_copy = (earlier.t[places] == run.t) & (earlier.values[places] == run.values).all(axis=1)
    if is_copy.sum() <= np.count_nonzero(run.t <= earlier.t[-1]) / 2:
        return not _fills_in(run, earlier, places)
    return bool(run.t[0] == earlier.t[0] and is_copy.sum() > len(earlier) / 2)


def _fills_in(run: Track, earlier: Track, places: NDArray[np.intp]) -> bool:
    """Do its rows lie on the way between the earlier ones, as when two writers took turns at one motion?"""
    between = (places > 0) & (run.t < earlier.t[places])
    if between.sum() < _INTERLEAVED_ROWS:
        return False
    after, before = places[between], places[between] - 1
    reached, steps = earlier.values[after], earlier.values[after] - earlier.values[before]
    still_to_go = (earlier.t[after] - run.t[between]) / (earlier.t[after] - earlier.t[before])
    astray = np.abs(reached - still_to_go[:, None] * steps - run.values[between]).sum()
    spread = np.abs(reached - reached.mean(axis=0)).sum()
    return bool(astray < min(_ASTRAY_BY_STEP * np.abs(steps).sum(), _ASTRAY_BY_SPREAD * spread))
