"""From answers to figures. Shares are in percent, and everything is plain JSON."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, Final

from gesture_hmm.evaluation.corpus import Corpus, Take
from gesture_hmm.evaluation.trials import Answer

Figures = dict[str, Any]
Z_95: Final = 1.96


def accuracy(corpus: Corpus, answers: Sequence[Answer]) -> float:
    return _percent(sum(_is_right(corpus, answer) for answer in answers), len(answers))


def scores(corpus: Corpus, answers: Sequence[Answer]) -> Figures | None:
    """For a protocol that tests each take once."""
    if not answers:
        return None
    by_person = _tallies(corpus, answers, lambda take: take.person)
    confused = Counter((corpus.takes[answer.take].gesture, answer.best) for answer in answers)
    accepted = sum(answer.accepted and _is_right(corpus, answer) for answer in answers)
    gestures = corpus.gestures
    return {
        "accuracy": accuracy(corpus, answers),
        "interval": interval(list(by_person.values())),
        "accepted": _percent(accepted, len(answers)),
        "tested": len(answers),
        "unjudged": sum(answer.best is None for answer in answers),
        "people": {
            person: {"accuracy": _percent(*tally), "interval": interval([tally]), "tested": tally[1]}
            for person, tally in by_person.items()
        },
        "confusion": [[confused[given, named] for named in gestures] for given in gestures],
    }


def curve_point(corpus: Corpus, size: int, answers: Sequence[Answer]) -> Figures:
    by_gesture = _tallies(corpus, answers, lambda take: take.gesture)
    lowest, worst = min((_percent(*tally), gesture) for gesture, tally in by_gesture.items())
    return {
        "takes": size,
        "accuracy": accuracy(corpus, answers),
        "worst_gesture": worst,
        "worst_accuracy": lowest,
    }


def interval(people: Sequence[tuple[int, int]]) -> list[float]:
    """Wilson's 95% interval from each person's (right, tested).

    One person's takes succeed and fail together. So where people differ by more than chance, the takes
    count as that many fewer (Kish's design effect).
    """
    right, tested = (sum(column) for column in zip(*people, strict=True))
    share, count = right / tested, float(tested)
    scatter = sum((own_right - share * own_tested) ** 2 for own_right, own_tested in people)
    if len(people) > 1 and scatter > 0:
        variance = len(people) / (len(people) - 1) * scatter / tested**2
        count = min(count, share * (1 - share) / variance)
    centre = share + Z_95**2 / (2 * count)
    margin = Z_95 * math.sqrt(share * (1 - share) / count + Z_95**2 / (4 * count**2))
    return [abs(_percent(bound, 1 + Z_95**2 / count)) for bound in (centre - margin, centre + margin)]


def _tallies(
    corpus: Corpus, answers: Sequence[Answer], key: Callable[[Take], str]
) -> dict[str, tuple[int, int]]:
    tested = Counter(key(corpus.takes[answer.take]) for answer in answers)
    right = Counter(key(corpus.takes[answer.take]) for answer in answers if _is_right(corpus, answer))
    return {name: (right[name], tested[name]) for name in sorted(tested)}


def _is_right(corpus: Corpus, answer: Answer) -> bool:
    return answer.best == corpus.takes[answer.take].gesture


def _percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 2)
