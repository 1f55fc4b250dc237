"""The report's pictures: curves against the number of takes, and takes themselves."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final
from xml.etree.ElementTree import Element

import numpy as np

from gesture_hmm.evaluation.figures import Figures
from gesture_hmm.evaluation.markup import polyline, tag
from gesture_perception.joints import BOTH_HANDS
from gesture_perception.recording import Floats, Recording, Sensor

MAX_POINTS: Final = 80  # a line of a take is thinned to about this many
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 448, 10, 250
_PANEL, _MARGIN = 120, 8
_VIEWS: Final[Mapping[Sensor, tuple[str, ...]]] = {
    "skeleton": ("hands, from behind", "from the side"),
    "phone": ("ax over time", "ay", "az"),
}

Styled = Sequence[tuple[Recording, str]]  # takes, each with the CSS class of its lines


def curves(methods: Mapping[str, Figures], figure: str, title: str) -> Element:
    """A line for each method, which the style sheet colours by its name."""
    sizes = [point["takes"] for point in next(iter(methods.values()))["curve"]]
    lowest = min(point[figure] for figures in methods.values() for point in figures["curve"])
    floor = min(90, int(lowest // 10) * 10)

    def x(size: int) -> float:
        return _LEFT + 10 + (_RIGHT - _LEFT - 20) * (size - 1) / max(1, sizes[-1] - 1)

    def y(percent: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (percent - floor) / (100 - floor), 1)

    svg = tag("svg", viewBox="0 0 456 290", role="img", aria_label=title, class_="chart")
    for percent in range(floor, 101, 5 if floor >= 70 else 10):
        svg.append(tag("line", x1=_LEFT, x2=_RIGHT, y1=y(percent), y2=y(percent)))
        svg.append(tag("text", f"{percent}%", x=_LEFT - 6, y=y(percent) + 4, text_anchor="end"))
    svg.extend([tag("text", str(size), x=x(size), y=_BOTTOM + 18, text_anchor="middle") for size in sizes])
    svg.append(tag("text", "takes a gesture", x=(_LEFT + _RIGHT) / 2, y=286, text_anchor="middle"))
    for method, figures in reversed(list(methods.items())):  # the first is drawn on top
        points = [(x(point["takes"]), y(point[figure])) for point in figures["curve"]]
        dots = [tag("circle", cx=f"{cx:.1f}", cy=cy, r=3) for cx, cy in points]
        svg.append(tag("g", tag("title", method), polyline(points), *dots, class_=method))
    return tag("figure", tag("figcaption", title), svg)


def takes(styled: Styled) -> Element:
    """Takes over one another, in the views of the last one's sensors. A dot marks where a path starts."""
    return tag("div", *(_panels(styled, sensor) for sensor in styled[-1][0].sensors))


def _panels(styled: Styled, sensor: Sensor) -> Element:
    drawn = [(_lines(take, sensor), style) for take, style in styled if sensor in take.tracks]
    points = np.vstack([np.zeros((1, 2)), *(line for views, _ in drawn for view in views for line in view)])
    low, high = points.min(axis=0), points.max(axis=0)
    span = np.maximum(high - low, 1e-9)
    scale = (_PANEL - 2 * _MARGIN) / (span.max() if sensor == "skeleton" else span) * np.array([1, -1])
    panels = tag("div", class_="panels")
    for index, caption in enumerate(_VIEWS[sensor]):
        svg = tag("svg", viewBox=f"0 0 {_PANEL} {_PANEL}", role="img", aria_label=caption, class_="take")
        for views, style in drawn:
            for line in views[index]:
                placed = _PANEL / 2 + (line - (low + high) / 2) * scale
                start = tag("circle", cx=f"{placed[0, 0]:.1f}", cy=f"{placed[0, 1]:.1f}", r=2)
                svg.append(tag("g", polyline(placed), start, class_=style))
        panels.append(tag("figure", svg, tag("figcaption", caption)))
    return panels


def _lines(take: Recording, sensor: Sensor) -> list[list[Floats]]:
    """For each view, its lines as (points, 2), without what was not measured."""
    track = take.tracks[sensor]
    stride = -(-len(track) // MAX_POINTS)
    t, values = track.t[::stride], track.values[::stride]
    if sensor == "phone":
        elapsed = (t - t[0]) / max(t[-1] - t[0], 1e-9)
        views = [[np.column_stack([elapsed, axis - axis.mean()])] for axis in values[:, :3].T]
    else:
        hands = [path[np.isfinite(path).all(axis=1)] for path in values[:, BOTH_HANDS].swapaxes(0, 1)]
        hands = [path for path in hands if len(path)]
        origin = np.mean([path[0] for path in hands] or [0], axis=0)  # people stand in different places
        # Forwards, which is towards the camera, is drawn to the right.
        views = [
            [(path - origin)[:, :2] for path in hands],
            [(path - origin)[:, [2, 1]] * (-1, 1) for path in hands],
        ]
    return [[line for line in view if np.isfinite(line).all()] for view in views]
