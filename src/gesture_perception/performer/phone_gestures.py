"""The gestures drawn with a phone. Each starts from where the phone is held."""

from collections.abc import Callable
from functools import partial
from typing import Final

import numpy as np

from gesture_perception.performer.actor import Actor
from gesture_perception.performer.shapes import SHAPES, Canvas, canvas_axes


def draw(actor: Actor, shape: Callable[[Canvas], None]) -> None:
    style, hand = actor.style, actor.lead
    axes = canvas_axes(actor, style.habit("phone figure size", (0.12, 0.16), (0.1, 0.28)))
    haste = style.habit("phone haste", (1.1, 1.3), (0.75, 1.45))
    hand.wait(0.25)  # the first stroke starts early, to overlap a raising of the arm that is not needed here
    shape(Canvas(actor, axes, lambda _first: None, haste))
    stays = actor.holds_button and style.variant("lets go before coming back", (True, True, False))
    if np.linalg.norm(hand.at - hand.home) > 0.1 and not stays:
        actor.reach(
            hand, hand.home, haste * style.habit("coming back", (0.52, 0.58), (0.55, 0.85)), overlap=0.05
        )


PHONE_GESTURES: Final[dict[str, Callable[[Actor], None]]] = {
    name: partial(draw, shape=shape) for name, shape in SHAPES.items() if name != "draw_x"
}
