"""HTML and SVG as element trees, whose serialiser escapes every name that users chose."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

Child = Element | str | None


def tag(name: str, *children: Child, **attributes: object) -> Element:
    """`class_` is `class`, and `text_anchor` is `text-anchor`. A child that is None is left out."""
    element = Element(
        name, {key.rstrip("_").replace("_", "-"): str(value) for key, value in attributes.items()}
    )
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + child
        elif child:
            element.text = (element.text or "") + child
    return element


def table(header: Sequence[Child], rows: Iterable[Sequence[Child]], class_: str = "") -> Element:
    """The first cell of a row is its heading. A cell that is already a `td` stays as it is."""

    def cell(content: Child) -> Element:
        return content if isinstance(content, Element) and content.tag == "td" else tag("td", content)

    head = tag("tr", *(tag("th", tag("span", title), scope="col") for title in header))
    body = [tag("tr", tag("th", first, scope="row"), *map(cell, rest)) for first, *rest in rows]
    return tag("div", tag("table", tag("thead", head), tag("tbody", *body), class_=class_), class_="scroll")


def polyline(points: Iterable[Iterable[float]], **attributes: object) -> Element:
    return tag("polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points), **attributes)
