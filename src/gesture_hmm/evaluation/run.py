"""Plan an evaluation, run it, and gather its figures."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, Final, NamedTuple

from gesture_hmm.evaluation import figures, splits
from gesture_hmm.evaluation.corpus import Corpus
from gesture_hmm.evaluation.findings import Coaching, Findings, find
from gesture_hmm.evaluation.trials import Answer, Costing, Costs, Trial
from gesture_hmm.evaluation.workers import workers
from gesture_hmm.methods import METHODS
from gesture_perception.errors import InputError
from gesture_perception.recording import Lessons

GRID_METHODS: Final = ("fcgm-hmm", "dcgm-hmm")
GRID_STATES: Final = (2, 3, 4, 5, 6)
GRID_MIXTURES: Final = (1, 2, 3, 4, 5, 6)
GRID_FOLDS: Final = 3

Progress = Callable[[str, int, int], None]  # the stage, the pieces done, and their number
_Key = tuple[Any, ...]  # the method, the protocol, and the point on the curve or in the grid


class Evaluation(NamedTuple):
    figures: figures.Figures  # what report.json holds
    corpus: Corpus
    findings: Findings


def evaluate(
    people: Mapping[str, Lessons],
    methods: Sequence[str] = METHODS,
    *,
    name: str = "the takes",
    curve: bool = True,
    grid: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = lambda *_: None,
) -> Evaluation:
    """`name` stands for the takes in messages and in the title. `jobs` None uses every core."""
    corpus = Corpus.of(people)
    protocols = {"within": [*splits.within_people(corpus, seed)], "across": [*splits.across_people(corpus)]}
    if not any(protocols.values()):
        raise InputError(f"{name}: nothing can be tested until some gesture has two different takes.")
    sizes = splits.curve_sizes(corpus) if curve else []
    grid_protocol = "across" if protocols["across"] else "within"

    with workers(corpus, jobs) as run:
        costs: dict[str, Costs] = {}
        refusals: dict[str, str] = {}
        methods = list(dict.fromkeys(methods))
        for method, outcome in zip(methods, run([Costing(m, seed) for m in methods]), strict=True):
            if isinstance(outcome, Costs):
                costs[method] = outcome
            else:
                refusals[method] = str(outcome)
            if costs:
                progress("Timing", len(costs) + len(refusals), len(methods))
        if not costs:
            raise InputError(refusals[methods[0]])

        planned = list(_trials(corpus, list(costs), protocols, sizes, seed))
        planned += _grid_trials(corpus, grid_protocol, seed) if grid else []
        answers: dict[_Key, list[Answer]] = defaultdict(list)
        results = run([trial for _, trial in planned])
        for done, ((key, _), result) in enumerate(zip(planned, results, strict=True), 1):
            answers[key] += result
            progress("Testing", done, len(planned))
        advice = dict(zip(corpus.people, run(map(Coaching, corpus.people)), strict=True))

    by_method = [answers[method, "within"] or answers[method, "across"] for method in costs]
    findings = find(corpus, advice, by_method)
    report = {
        "name": name,
        "seed": seed,
        "people": corpus.people,
        "gestures": corpus.gestures,
        "takes": len(corpus.takes),
        "methods": {
            method: _method_figures(corpus, method, costs[method], sizes, answers) for method in costs
        },
        "refused": refusals,
        "grid": _grid_figures(corpus, grid_protocol, answers) if grid else None,
        "copies": [{"file": file, "same_as": original} for file, original in corpus.copies],
        **findings.figures(corpus),
    }
    return Evaluation(report, corpus, findings)


def _trials(
    corpus: Corpus, methods: list[str], protocols: dict[str, list[splits.Split]], sizes: list[int], seed: int
) -> Iterator[tuple[_Key, Trial]]:
    """The methods take turns, so that progress is steady."""
    for protocol, folds in protocols.items():
        for split, method in product(folds, methods):
            yield (method, protocol), Trial(method, split, seed)
    for size in sizes:
        for split, method in product(splits.with_takes(corpus, size, seed), methods):
            yield (method, "curve", size), Trial(method, split, seed, rejecting=False)


def _grid_trials(corpus: Corpus, protocol: str, seed: int) -> Iterator[tuple[_Key, Trial]]:
    if protocol == "across":
        folds = splits.across_people(corpus, GRID_FOLDS)
    else:
        folds = splits.within_people(corpus, seed, GRID_FOLDS)
    for split, method, size in product(folds, GRID_METHODS, product(GRID_STATES, GRID_MIXTURES)):
        yield (method, "grid", *size), Trial(method, split, seed, rejecting=False, size=size)


def _method_figures(
    corpus: Corpus, method: str, costs: Costs, sizes: list[int], answers: Mapping[_Key, list[Answer]]
) -> figures.Figures:
    return {
        "within": figures.scores(corpus, answers[method, "within"]),
        "across": figures.scores(corpus, answers[method, "across"]),
        "curve": [figures.curve_point(corpus, size, answers[method, "curve", size]) for size in sizes],
        **{name: round(value, 3) for name, value in costs._asdict().items()},
    }


def _grid_figures(corpus: Corpus, protocol: str, answers: Mapping[_Key, list[Answer]]) -> figures.Figures:
    tables = {
        method: [
            [
                figures.accuracy(corpus, answers[method, "grid", states, mixtures])
                for mixtures in GRID_MIXTURES
            ]
            for states in GRID_STATES
        ]
        for method in GRID_METHODS
    }
    return {"protocol": protocol, "states": [*GRID_STATES], "mixtures": [*GRID_MIXTURES], "accuracy": tables}
