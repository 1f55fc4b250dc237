"""Run pieces of work on every core, each of which reads the corpus once."""

from __future__ import annotations

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from gesture_hmm.evaluation.corpus import Corpus

Work = Callable[[Corpus], Any]


@contextmanager
def workers(corpus: Corpus, jobs: int | None) -> Iterator[Callable[[Iterable[Work]], Iterator[Any]]]:
    """Yields a function from pieces of work to their results, in order. `jobs` None is one a core."""
    from joblib import Parallel, delayed, parallel_config

    # As an argument, the corpus would be sent again with every piece.
    with tempfile.NamedTemporaryFile() as file, parallel_config("loky", inner_max_num_threads=1):
        pickle.dump(corpus, file)
        file.flush()
        try:
            yield lambda pieces: Parallel(jobs or -1, return_as="generator", batch_size=1)(
                delayed(_do)(work, file.name) for work in pieces
            )
        finally:
            _corpus.cache_clear()


def _do(work: Work, path: str) -> Any:
    return work(_corpus(path))


@lru_cache(maxsize=1)
def _corpus(path: str) -> Corpus:
    return pickle.loads(Path(path).read_bytes())
