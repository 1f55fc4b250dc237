"""The report's tables."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final
from xml.etree.ElementTree import Element

from gesture_hmm.evaluation.figures import Figures
from gesture_hmm.evaluation.markup import Child, table, tag

PROTOCOLS: Final = {"within": "Within each person", "across": "Across people"}


def swatch(method: str) -> Element:
    return tag("span", tag("i", class_=method), method, class_="swatch")


def scores_of(methods: Mapping[str, Figures], protocol: str) -> dict[str, Figures]:
    return {method: figures[protocol] for method, figures in methods.items() if figures[protocol]}


def summary(methods: Mapping[str, Figures]) -> Element:
    header = ["Method"]
    rows: dict[str, list[Child]] = {method: [swatch(method)] for method in methods}
    for protocol, title in PROTOCOLS.items():
        if scores := scores_of(methods, protocol):
            header += [title, "accepted"]
            best = max(own["accuracy"] for own in scores.values())
            for method, own in scores.items():
                rows[method] += [_accuracy(own, best), f"{own['accepted']:.0f}%"]
    for method, own in methods.items():
        kilobytes = f"{own['model_bytes'] / 1000:,.0f} KB"
        rows[method] += [f"{own['training_s']:.2f} s", f"{own['recognition_ms']:.1f} ms", kilobytes]
    return table([*header, "Training", "Recognition", "Model file"], rows.values())


def people(scores: Mapping[str, Figures]) -> Element:
    rows = []
    for person in next(iter(scores.values()))["people"]:
        each = [own["people"][person] for own in scores.values()]
        best = max(own["accuracy"] for own in each)
        rows.append([person, str(each[0]["tested"]), *(_accuracy(own, best) for own in each)])
    return table(["Person", "Takes", *scores], rows, "stacked")


def curve(methods: Mapping[str, Figures]) -> Element:
    def cell(point: Figures) -> Element:
        worst = tag("small", f"{point['worst_gesture']} {point['worst_accuracy']:.0f}%")
        return tag("td", f"{point['accuracy']:.1f}%", worst if point["worst_accuracy"] < 100 else None)

    by_size = zip(*(figures["curve"] for figures in methods.values()), strict=True)
    return table(["Takes", *methods], ([str(row[0]["takes"]), *map(cell, row)] for row in by_size), "stacked")


def confusion(gestures: Sequence[str], counts: Sequence[Sequence[int]]) -> Element:
    rows = []
    for made, row in zip(gestures, counts, strict=True):
        cells: list[Child] = [
            _shaded(
                str(count),
                count / sum(row),
                "right" if named == made else "wrong",
                title=f"{made} as {named}",
            )
            if count
            else None
            for named, count in zip(gestures, row, strict=True)
        ]
        rows.append([made, *cells])
    return table(["", *gestures], rows, "matrix")


def grid(figures: Figures, method: str) -> Element:
    """Both methods share one scale of colour."""
    values = [value for rows in figures["accuracy"].values() for row in rows for value in row]
    lowest, span = min(values), max(values) - min(values) or 1
    rows: list[list[Child]] = [
        [f"{states} states", *(_shaded(f"{value:.1f}", (value - lowest) / span, "right") for value in row)]
        for states, row in zip(figures["states"], figures["accuracy"][method], strict=True)
    ]
    return table(["Gaussians", *map(str, figures["mixtures"])], rows)


def _accuracy(scores: Figures, best: float) -> Element:
    low, high = scores["interval"]
    figure = tag("b" if scores["accuracy"] == best else "span", f"{scores['accuracy']:.1f}%")
    return tag("td", figure, tag("small", f"{low:.0f}\N{EN DASH}{high:.0f}"))


def _shaded(text: str, share: float, kind: str, **attributes: str) -> Element:
    return tag("td", text, class_=kind, style=f"--share:{share:.2f}", **attributes)
