"""The figures that a hand draws in the upright plane, with or without a phone in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from gesture_perception.performer.actor import Actor
from gesture_perception.recording import Floats

Corners = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Canvas:
    """Where a figure goes. `begin` is told its first point, and brings the hand or the canvas there."""

    actor: Actor
    axes: Floats  # (2, 3): half the figure's width, and half its height
    begin: Callable[[Floats], None]
    haste: float

    @property
    def size(self) -> float:
        return float(np.linalg.norm(self.axes, axis=1).mean())

    @property
    def overlap(self) -> float:
        return self.actor.style.habit("round corners", (0.08, 0.16), (0.04, 0.26))


def _lines(canvas: Canvas, corners: Corners, haste: float = 1.0, bows: Sequence[ArrayLike] = ()) -> None:
    """`bows` bend the strokes, in shares of the figure's size."""
    actor, points = canvas.actor, np.array(corners) @ canvas.axes
    canvas.begin(points[0])
    centre = actor.lead.at - points[0]
    for point, bow in zip_longest(points[1:], bows, fillvalue=0.0):
        actor.reach(
            actor.lead, centre + point, canvas.haste * haste, canvas.overlap, np.multiply(bow, canvas.size)
        )


def _swipe(canvas: Canvas, right: float, up: float) -> None:
    style = canvas.actor.style
    # The hand swings about the elbow and the shoulder, so its path arches.
    arch = (
        0,
        abs(right) * style.habit("arch up", (0.05, 0.2), (0, 0.5)),
        style.habit("arch out", (0.1, 0.3), (0, 0.6)),
    )
    _lines(canvas, [(-1.3 * right, -1.3 * up), (1.3 * right, 1.3 * up)], haste=0.85, bows=[arch])


def _circle(canvas: Canvas, clockwise: int) -> None:
    actor, style = canvas.actor, canvas.actor.style
    # Angles run clockwise from the top.
    start = style.variant(
        "circle start", (0.0, 0.0, 0.0, 0.0, np.pi, np.pi, -clockwise * np.pi / 2, actor.side * np.pi / 2)
    )
    start += clockwise * style.habit("circle lead-in", (-0.2, 0.2), (-0.7, 0.3))
    sweep = 2 * np.pi * style.habit("circle turns", (0.98, 1.08), (0.92, 1.25))
    spiral, dent, dent_at = style.rng.normal(0, (0.06, 0.03, 3))

    def curve(along: Floats) -> Floats:
        angle = start + clockwise * sweep * along
        radius = 1 + spiral * (along - 0.5) + dent * np.sin(2 * angle + dent_at)
        return radius * np.hstack([np.sin(angle), np.cos(angle)]) @ canvas.axes

    canvas.begin(curve(np.zeros((1, 1)))[0])
    length = sweep * canvas.size
    seconds = (1.3 + 0.45 * length) / (actor.pace * canvas.haste)
    actor.lead.follow(curve, seconds, (canvas.overlap + 0.1) / actor.pace)


def _closed(canvas: Canvas, name: str, clockwise: Corners, starts: Sequence[int]) -> None:
    style = canvas.actor.style
    start, way = style.variant(f"{name} start", starts), style.variant(f"{name} way", (-1, -1, 1))
    _lines(canvas, [clockwise[(start + way * i) % len(clockwise)] for i in range(len(clockwise) + 1)])


def _triangle(canvas: Canvas) -> None:
    apex = canvas.actor.style.habit("apex", (-0.1, 0.1), (-0.3, 0.3))
    _closed(canvas, "triangle", [(apex, 1), (1.1, -0.9), (-1.1, -0.9)], starts=(0, 0, 0, 0, 0, 0, 2, 1))


def _square(canvas: Canvas) -> None:
    _closed(canvas, "square", [(-0.9, 0.9), (0.9, 0.9), (0.9, -0.9), (-0.9, -0.9)], starts=(0, 0, 0, 3))


def _corner(canvas: Canvas) -> None:
    _lines(canvas, [(-1, 1), (1, 1), (1, -1)])


def _cross(canvas: Canvas) -> None:
    style = canvas.actor.style
    first = 0.8 * style.variant("x start", (1, 1, -1)) * canvas.actor.side
    # Between the strokes the hand comes off the imagined board, in a loop.
    lift = style.habit("x lift", (0.1, 0.3), (0, 0.55))
    bows = [(0, 0, lift), (-0.7 * first * lift, 0, -lift), (0, 0, lift)]
    _lines(canvas, [(first, 1), (-first, -1), (-first, 1), (first, -1)], haste=1.2, bows=bows)


def scribble(canvas: Canvas) -> None:
    """Two to four random strokes that neither close a figure nor turn our corner."""
    rng = canvas.actor.style.rng
    while True:
        corners = rng.integers(-1, 2, (rng.integers(3, 6), 2))
        strokes = np.diff(corners, axis=0)
        is_corner = len(strokes) == 2 and strokes[0, 0] > 0 > strokes[1, 1]
        if np.abs(strokes).max(axis=1).min() == 2 and any(corners[0] != corners[-1]) and not is_corner:
            break
    _lines(canvas, corners.tolist(), bows=[(*rng.normal(0, 0.3, 2), 0) for _ in strokes])


SHAPES: Final[dict[str, Callable[[Canvas], None]]] = {
    "swipe_left": partial(_swipe, right=-1, up=0),
    "swipe_right": partial(_swipe, right=1, up=0),
    "swipe_up": partial(_swipe, right=0, up=1),
    "swipe_down": partial(_swipe, right=0, up=-1),
    "circle_clockwise": partial(_circle, clockwise=1),
    "circle_counterclockwise": partial(_circle, clockwise=-1),
    "square": _square,
    "triangle": _triangle,
    "corner": _corner,
    "draw_x": _cross,
}


def canvas_axes(actor: Actor, size: float) -> Floats:
    """Axes for a figure of this half-size: nobody draws quite square, level or upright."""
    style = actor.style
    aspect = style.habit("aspect", (0.92, 1.08), (0.75, 1.2))
    slant = style.habit("slant", (-0.06, 0.06), (-0.18, 0.18))
    shear = style.habit("shear", (-0.05, 0.05), (-0.2, 0.2))
    yaw = style.habit("canvas yaw", (-0.1, 0.1), (-0.3, 0.3))
    pitch = style.habit("canvas pitch", (-0.1, 0.1), (-0.25, 0.3))
    return size * np.array(
        [np.multiply((1, slant, yaw), aspect), np.divide((shear - slant, 1, pitch), aspect)]
    )
