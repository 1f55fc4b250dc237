"""The pieces of work in an evaluation. Each is a picklable callable of the corpus."""

from __future__ import annotations

import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Final, NamedTuple

from gesture_hmm.classifier import Classifier
from gesture_hmm.evaluation.corpus import Corpus
from gesture_hmm.evaluation.splits import Split
from gesture_hmm.methods import classifier_class
from gesture_hmm.model import Model
from gesture_hmm.papers.hmms import FullCovarianceHmm
from gesture_hmm.papers.method import PaperMethod
from gesture_perception.errors import InputError

TIMED_CLIPS: Final = 30


class Answer(NamedTuple):
    take: int
    best: str | None  # None if the method could not judge the take, which counts as wrong
    accepted: bool


@dataclass(frozen=True)
class Trial:
    method: str
    split: Split
    seed: int
    rejecting: bool = True  # False where only `best` is used, which spares the papers' methods work
    size: tuple[int, int] | None = None  # states and mixtures, for a cell of the grid

    def __call__(self, corpus: Corpus) -> list[Answer]:
        answers = {take: Answer(take, None, False) for take in self.split.test}
        with suppress(InputError):  # this split's takes may lack the sensor that the method needs
            classifier = self._fit(corpus)
            for take in answers:
                with suppress(InputError):
                    verdict = classifier.classify(corpus.takes[take].recording)
                    answers[take] = Answer(take, verdict.best, verdict.accepted)
        return list(answers.values())

    def _fit(self, corpus: Corpus) -> Classifier:
        kind, lessons = classifier_class(self.method), corpus.lessons(self.split.train)
        if self.size and issubclass(kind, FullCovarianceHmm):
            kind = kind.sized(*self.size)
        if issubclass(kind, PaperMethod):
            return kind.fit(lessons, self.seed, self.rejecting)
        return kind.fit(lessons, self.seed)


class Costs(NamedTuple):
    training_s: float
    recognition_ms: float
    model_bytes: int


@dataclass(frozen=True)
class Costing:
    """Train on every take as `gesture train` does. CPU time, since other trials run alongside."""

    method: str
    seed: int

    def __call__(self, corpus: Corpus) -> Costs | InputError:
        with suppress(InputError):  # loads the method's libraries, which is no part of its training time
            Model.fit(corpus.lessons([0, len(corpus.takes) - 1]), self.method)
        started = time.process_time()
        try:
            model = Model.fit(corpus.lessons(range(len(corpus.takes))), self.method, self.seed)
        except InputError as refusal:
            return refusal
        training_s = time.process_time() - started

        times = []
        for take in corpus.takes[:: -(-len(corpus.takes) // TIMED_CLIPS)]:
            started = time.process_time()
            with suppress(InputError):
                model.classify(take.recording)
                times.append(time.process_time() - started)
        with tempfile.TemporaryDirectory() as folder:
            model.save(path := Path(folder) / "model")
            return Costs(training_s, 1000 * median(times or [0]), path.stat().st_size)
