"""Dynamic time warping as the second paper has it: Euclidean steps, summed, with no band."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from gesture_perception.recording import Floats


class References:
    """Sequences to warp a signal against, all at once."""

    def __init__(self, sequences: Sequence[Floats]) -> None:
        self.lengths = np.array([len(sequence) for sequence in sequences])
        # (features, references, frames). Padding comes after a reference's end, so it cannot reach it.
        self._padded = np.zeros((sequences[0].shape[1], len(sequences), self.lengths.max()))
        for index, sequence in enumerate(sequences):
            self._padded[:, index, : len(sequence)] = sequence.T

    def rows(self, signal: Floats) -> Iterator[Floats]:
        """The rows of the cost matrices, (references, frames), one for each frame of the signal."""
        arrivals = np.full(self._padded.shape[1:], np.inf)
        arrivals[:, 0] = 0
        for frame in signal:
            apart = self._padded - frame[:, None, None]
            steps = np.sqrt(np.einsum("frt,frt->rt", apart, apart))
            # A run along the row costs a difference of running sums, so its best start is a running minimum.
            running = steps.cumsum(axis=1)
            row = running + np.minimum.accumulate(arrivals + steps - running, axis=1)
            yield row
            arrivals[:, 0] = row[:, 0]
            np.minimum(row[:, 1:], row[:, :-1], out=arrivals[:, 1:])

    def distances(self, signal: Floats) -> Floats:
        (last,) = deque(self.rows(signal), maxlen=1)
        return last[np.arange(len(last)), self.lengths - 1]


def warping_path(signal: Floats, reference: Floats) -> list[tuple[int, int]]:
    """The pairs of frames, (signal, reference), of the cheapest alignment."""
    costs = np.pad(np.concatenate([*References([reference]).rows(signal)]), (1, 0), constant_values=np.inf)
    path = [(len(signal), len(reference))]
    while path[-1] != (1, 1):
        row, column = path[-1]
        path.append(min((row - 1, column - 1), (row - 1, column), (row, column - 1), key=costs.__getitem__))
    return [(row - 1, column - 1) for row, column in reversed(path)]
