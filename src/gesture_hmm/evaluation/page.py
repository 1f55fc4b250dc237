"""The report: one HTML page that needs nothing else, and the same figures as JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import median
from typing import Final
from xml.etree.ElementTree import Element, tostring

from gesture_hmm.evaluation import drawings, tables
from gesture_hmm.evaluation.corpus import Corpus
from gesture_hmm.evaluation.figures import Figures
from gesture_hmm.evaluation.markup import tag
from gesture_hmm.evaluation.run import Evaluation
from gesture_hmm.evaluation.tables import PROTOCOLS
from gesture_perception.files.atomic import atomic_write
from gesture_perception.words import counted

PAGE: Final = "index.html"
FIGURES: Final = "report.json"
MAX_CARDS: Final = 12
MAX_FELLOWS: Final = 8
_STYLE: Final = Path(__file__).with_name("static") / "report.css"


def write_report(evaluation: Evaluation, folder: Path) -> Path:
    """Returns the page's path."""
    page = "<!doctype html>\n" + tostring(_page(evaluation), encoding="unicode", method="html")
    for name, text in ((FIGURES, json.dumps(evaluation.figures, allow_nan=False)), (PAGE, page)):
        with atomic_write(Path(folder) / name) as file:
            file.write(f"{text}\n".encode(errors="replace"))  # a file's name need not be valid text
    return Path(folder) / PAGE


def _page(evaluation: Evaluation) -> Element:
    figures = evaluation.figures
    title = f"Evaluation of {figures['name']}"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag(
            "meta",
            http_equiv="Content-Security-Policy",
            content="default-src 'none'; style-src 'unsafe-inline'",
        ),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", _STYLE.read_text(encoding="utf-8")),
    )
    sections = {
        "Methods": _methods(figures),
        "Takes that look wrong": _suspects(evaluation),
        "Gestures that are too alike": _alike(evaluation),
        "How many takes are enough": _curves(figures["methods"]),
        "Each person": _people(figures),
        "Confusion": _confusion(figures),
        "States by mixtures": _grid(figures["grid"]),
    }
    filled = [
        tag("section", tag("h2", name), *parts) for name, rest in sections.items() if (parts := [*rest])
    ]
    sizes = (
        f"{counted(figures['takes'], 'take')} of {counted(len(figures['gestures']), 'gesture')} "
        f"by {counted(len(figures['people']), 'person', 'people')}. Seed {figures['seed']}."
    )
    return tag("html", head, tag("body", tag("h1", title), tag("p", sizes), *filled), lang="en")


def _note(*words: Element | str) -> Element:
    return tag("p", *words, class_="note")


def _fold(summary: str, *content: Element, opened: bool = False) -> Element:
    return tag("details", tag("summary", summary), *content, **({"open": ""} if opened else {}))


def _methods(figures: Figures) -> Iterator[Element]:
    yield tables.summary(figures["methods"])
    yield _note(
        "Accuracy is the share of unseen takes named rightly, with its 95% interval; accepted are those that "
        "the method was also sure enough to act on. Within each person, their other takes teach. Across "
        "people, only other people's do. Costs are for a model of all takes, in CPU time."
    )
    if len(figures["people"]) == 1:
        yield _note(
            "To see how new people fare, evaluate a folder that holds a gesture folder for each person."
        )
    for method, refusal in figures["refused"].items():
        yield _note(tag("b", method), f" was left out. {refusal}")
    for method, own in figures["methods"].items():
        if unjudged := max(own[protocol]["unjudged"] for protocol in PROTOCOLS if own[protocol]):
            lacking = f"{counted(unjudged, 'take')} for want of the right sensor"
            yield _note(tag("b", method), f" could not judge {lacking}; they count as wrong.")
    if copies := figures["copies"]:
        lines = [tag("li", f"{copy['file']} is the same as {copy['same_as']}") for copy in copies]
        yield _fold(f"Left out: {counted(len(copies), 'copy', 'copies')} of other takes", tag("ul", *lines))


def _fellows(corpus: Corpus, person: str, gesture: str, style: str, but: int = -1) -> drawings.Styled:
    """This person's other takes of the gesture, or everyone's if there are none."""
    others = [take for n, take in enumerate(corpus.takes) if take.gesture == gesture and n != but]
    own = [take for take in others if take.person == person]
    return [(take.recording, style) for take in (own or others)[:MAX_FELLOWS]]


def _cards(cards: list[Element], total: int) -> Iterator[Element]:
    yield tag("div", *cards, class_="cards")
    if total > len(cards):
        yield _note(f"These are the plainest {len(cards)} of {total}. {FIGURES} lists them all.")


def _suspects(evaluation: Evaluation) -> Iterator[Element]:
    corpus, suspects = evaluation.corpus, evaluation.findings.suspects
    if not suspects:
        yield tag("p", "None were found.")
        return
    yield _note(
        "Each ", tag("b", "take", class_="odd"), " is drawn over its ", tag("b", "fellows", class_="fellow"),
        ". If it is a slip, delete it or record it again.",
    )  # fmt: skip
    cards = []
    for number, taken_for, missed_by in suspects[:MAX_CARDS]:
        person, gesture, recording = corpus.takes[number]
        verdict = f"Taken for {taken_for}." if taken_for else "Unlike its fellows."
        missed = f" Missed by {missed_by} of {counted(len(evaluation.figures['methods']), 'method')}."
        file = recording.name.removeprefix(f"{evaluation.figures['name']}/")
        fellows = _fellows(corpus, person, gesture, "fellow", number)
        usual = median(take.seconds for take, _ in fellows)
        lengths = tag("p", f"Lasts {recording.seconds:.1f} s; its fellows {usual:.1f} s.")
        drawing = drawings.takes([*fellows, (recording, "odd")])
        words = tag("p", verdict, missed if missed_by else None)
        cards.append(tag("article", tag("h3", gesture), words, lengths, drawing, tag("code", file)))
    yield from _cards(cards, len(suspects))


def _alike(evaluation: Evaluation) -> Iterator[Element]:
    corpus, alike = evaluation.corpus, evaluation.findings.alike
    if not alike:
        yield tag("p", "None were found.")
        return
    yield _note("These are, or easily could be, taken for each other. Change one of each pair.")
    cards = []
    for (one, other), people in alike[:MAX_CARDS]:
        heading = tag("h3", tag("span", one, class_="one"), " and ", tag("span", other, class_="other"))
        whose = tag("p", f"As made by {', '.join(people)}.") if len(corpus.people) > 1 else None
        drawn = [*_fellows(corpus, people[0], one, "one"), *_fellows(corpus, people[0], other, "other")]
        cards.append(tag("article", heading, whose, drawings.takes(drawn)))
    yield from _cards(cards, len(alike))


def _curves(methods: Mapping[str, Figures]) -> Iterator[Element]:
    if not next(iter(methods.values()))["curve"]:
        return
    yield _note("Each person teaches with this many takes a gesture, and is tested on their others.")
    yield tag("p", *map(tables.swatch, methods), class_="legend")
    charts = (("accuracy", "Accuracy"), ("worst_accuracy", "The worst gesture's accuracy"))
    yield tag("div", *(drawings.curves(methods, figure, title) for figure, title in charts), class_="pair")
    yield _fold("As a table", tables.curve(methods))


def _people(figures: Figures) -> Iterator[Element]:
    for protocol, title in PROTOCOLS.items():
        scores = tables.scores_of(figures["methods"], protocol)
        if scores and len(figures["people"]) > 1:
            yield tag("h3", title)
            yield tables.people(scores)


def _confusion(figures: Figures) -> Iterator[Element]:
    yield _note("A row is the gesture that was made, and a column the name that it was given.")
    columns = tag("div", class_="columns")
    for protocol, title in PROTOCOLS.items():
        folds = [
            _fold(
                f"{method}: {scores['accuracy']:.1f}%",
                tables.confusion(figures["gestures"], scores["confusion"]),
                opened=index == 0,
            )
            for index, (method, scores) in enumerate(tables.scores_of(figures["methods"], protocol).items())
        ]
        if folds:
            columns.append(tag("div", tag("h3", title), *folds))
    yield columns


def _grid(grid: Figures | None) -> Iterator[Element]:
    if grid:
        yield _note(f"Accuracy in percent, {PROTOCOLS[grid['protocol']].lower()}, in three folds.")
        pair = [tag("div", tag("h3", method), tables.grid(grid, method)) for method in grid["accuracy"]]
        yield tag("div", *pair, class_="pair")
