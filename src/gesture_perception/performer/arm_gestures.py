"""The gestures made before a camera. Each raises the arm, does its part, and lowers the arm."""

from collections.abc import Callable
from functools import partial
from typing import Final

import numpy as np

from gesture_perception.performer.actor import Actor
from gesture_perception.performer.pen import Pen
from gesture_perception.performer.shapes import SHAPES, Canvas, canvas_axes
from gesture_perception.recording import Floats


def _draw(actor: Actor, shape: str) -> None:
    style = actor.style
    centre = actor.own_side(
        (
            style.habit("canvas out", (0.08, 0.16), (0.0, 0.2)),
            style.habit("canvas up", (-0.02, 0.08), (-0.14, 0.18)),
            style.habit("canvas forward", (0.4, 0.48), (0.3, 0.62)),
        )
    )
    axes = canvas_axes(actor, style.habit("figure size", (0.22, 0.3), (0.15, 0.38)))

    def begin(first: Floats) -> None:
        actor.swing(actor.lead, centre + first)
        actor.lead.wait(style.habit("poise", (0.0, 0.08), (-0.08, 0.15)))

    SHAPES[shape](Canvas(actor, axes, begin, haste=style.habit("drawing haste", (1.2, 1.4), (1.05, 1.6))))
    _lower(actor, actor.lead)


def _wave(actor: Actor) -> None:
    style, hand = actor.style, actor.lead
    centre = actor.own_side(
        (
            style.habit("wave out", (0.24, 0.32), (0.16, 0.38)),
            style.habit("wave up", (0.1, 0.22), (0.0, 0.45)),
            style.habit("wave forward", (0.28, 0.36), (0.18, 0.48)),
        )
    )
    width = style.habit("wave width", (0.11, 0.15), (0.07, 0.2))
    beat_s = style.habit("wave beat", (0.36, 0.42), (0.22, 0.38)) + 0.3 * width
    way = style.variant("wave way", (1, -1))
    droop = width**2 / 0.6  # the hand swings about the elbow
    actor.swing(hand, centre + actor.own_side((way * width * 0.7, -droop, 0)))
    for beat in range(style.variant("wave beats", (4, 3, 4, 5, 6))):
        out = -way * (-1) ** beat * width * style.rng.uniform(0.85, 1.15)
        hand.move(
            centre + actor.own_side((out, -droop, 0)), beat_s / actor.pace, 0.1 / actor.pace, (0, droop, 0)
        )
    _lower(actor, hand)


def _clap(actor: Actor) -> None:
    style = actor.style
    up = style.habit("clap up", (-0.16, -0.06), (-0.2, 0.08))
    forward = style.habit("clap forward", (0.3, 0.36), (0.22, 0.42))
    apart = style.habit("clap apart", (0.2, 0.26), (0.08, 0.3))
    reopen = style.habit("clap reopen", (0.7, 0.9), (0.2, 0.9))
    beat_s = style.habit("clap beat", (0.26, 0.3), (0.16, 0.3)) / actor.pace
    for hand, side in _hands(actor):
        actor.swing(hand, (side * apart, up, forward - 0.03))
    actor.sync()
    for hand, side in _hands(actor):
        for clap in range(style.variant("claps", (2, 2, 3, 3, 4))):
            if clap:
                hand.move((side * max(apart * reopen, 0.06), up, forward - 0.02), beat_s * 1.1, 0.04)
            hand.move((side * 0.025, up + 0.02, forward), beat_s, 0.07 if clap else 0.16)
        _lower(actor, hand)


def _arm_cross(actor: Actor) -> None:
    style = actor.style
    across = style.habit("cross over", (0.13, 0.18), (0.07, 0.22))
    up = style.habit("cross up", (-0.12, -0.02), (-0.22, 0.12))
    forward = style.habit("cross forward", (0.26, 0.32), (0.16, 0.4))
    hold_s = style.habit("cross hold", (0.25, 0.45), (0.1, 1.3))
    wide = style.habit("cross wide", (0.05, 0.12), (0.0, 0.2))
    settle = style.habit("cross settle", (0.0, 0.02), (0.0, 0.14))  # the arms overshoot, and sink back
    outer = style.variant("outer arm", (1, -1))
    for hand, side in _hands(actor):
        bow = np.array([side * wide, -0.03, 0.16])
        crossed = np.array([-side * across, up, forward + 0.03 * side * outer])
        actor.reach(hand, crossed + settle * np.array([side * 0.3, 0.7, 1]), haste=1.1, bow=bow)
        actor.reach(hand, crossed, overlap=0.25)
        hand.wait(hold_s)
        actor.reach(hand, hand.home, haste=0.95, bow=bow * (0.7, 1, 1))


def _push(actor: Actor) -> None:
    style = actor.style
    out = style.habit("push out", (0.17, 0.22), (0.1, 0.27))
    up = style.habit("push up", (-0.08, 0.0), (-0.16, 0.16))
    near = style.habit("push from", (0.2, 0.26), (0.16, 0.4))
    far = style.habit("push to", (0.6, 0.66), (0.52, 0.72))
    rise = style.habit("push rise", (0.0, 0.04), (-0.05, 0.16))
    hold_s = style.habit("push hold", (0.1, 0.2), (0.0, 0.45))
    for hand, side in _hands(actor):
        actor.swing(hand, (side * out, up - rise, near), haste=1.1)
        actor.reach(hand, (side * out * 0.9, up, far), haste=1.25, overlap=0.1)
        hand.wait(hold_s)
        if style.variant("push draws back", (False, False, True)):
            actor.reach(hand, (side * out, up - 0.1, near + 0.08), haste=1.25)
        _lower(actor, hand)


def _hands(actor: Actor) -> tuple[tuple[Pen, int], ...]:
    return (actor.lead, actor.side), (actor.other, -actor.side)


def _lower(actor: Actor, hand: Pen) -> None:
    overlap = actor.style.habit("hurry down", (0.05, 0.15), (-0.2, 0.25))
    actor.swing(hand, hand.home, overlap, haste=actor.style.habit("lowering", (0.9, 1.0), (0.75, 1.15)))


ARM_GESTURES: Final[dict[str, Callable[[Actor], None]]] = {
    "swipe_left": partial(_draw, shape="swipe_left"),
    "swipe_right": partial(_draw, shape="swipe_right"),
    "wave": _wave,
    "clap": _clap,
    "arm_cross": _arm_cross,
    "draw_x": partial(_draw, shape="draw_x"),
    "circle_clockwise": partial(_draw, shape="circle_clockwise"),
    "circle_counterclockwise": partial(_draw, shape="circle_counterclockwise"),
    "triangle": partial(_draw, shape="triangle"),
    "push": _push,
}
