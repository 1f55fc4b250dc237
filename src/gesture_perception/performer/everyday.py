"""Motion that is no gesture."""

from collections.abc import Callable
from functools import partial
from typing import Final

import numpy as np

from gesture_perception.performer.actor import Actor
from gesture_perception.performer.pen import Pen

Point = tuple[float, float, float]
Activity = Callable[[Actor], None]


def _potter(actor: Actor, hand: Pen, spread: float, seconds: float, haste: float = 1.0) -> None:
    """Small aimless moves about the place where the hand is."""
    rng, centre, end = actor.style.rng, hand.at, hand.now + seconds
    while hand.now < end:
        actor.reach(hand, centre + rng.normal(0, spread, 3), haste * rng.uniform(0.6, 1.2))
        hand.wait(rng.exponential(0.25) / haste**2)


def _visit(actor: Actor, place: Point, spread: float, haste: float = 1.0, both: bool = False) -> None:
    """Take a hand somewhere, busy it there, and drop it."""
    rng = actor.style.rng
    hands = [actor.lead, actor.other] if rng.random() < 0.65 else [actor.other, actor.lead]
    seconds, target = rng.uniform(0.6, 3.5), rng.normal(place, 0.025, 3)
    for hand in hands if both else hands[:1]:
        hand.wait(rng.uniform(0, 0.4))
        actor.swing(hand, target * (np.sign(hand.home[0]), 1, 1), haste=rng.uniform(0.6, 1.0))
        _potter(actor, hand, spread, seconds, haste)
        actor.swing(hand, hand.home, haste=rng.uniform(0.6, 1.0))


def _to_and_fro(actor: Actor, place: Point, stroke: Point, both: bool = False) -> None:
    """Work at something, as in wiping a table."""
    rng = actor.style.rng
    centre, reach = rng.normal(place, 0.03, 3), rng.uniform(0.6, 1.3, 3) * stroke
    strokes, haste = rng.integers(2, 8), rng.uniform(0.8, 1.5)
    for hand in (actor.lead, actor.other) if both else (actor.lead,):
        side = (np.sign(hand.home[0]), 1, 1)
        actor.swing(hand, centre * side)
        for number in range(strokes):
            actor.reach(hand, (centre + reach * (-1) ** number) * side, haste, overlap=0.08)
        actor.swing(hand, hand.home, haste=0.8)


def _sit(actor: Actor) -> None:
    """Sit with the hands in the lap, and lift one now and then."""
    rng = actor.style.rng
    actor.pose(1.5, crouch=1, lean=rng.normal(0, 0.15))
    for hand in (actor.lead, actor.other):
        lap = rng.normal((0.14, -0.42, 0.32), 0.04) * (np.sign(hand.home[0]), 1, 1)
        actor.reach(hand, lap, haste=0.6)
        for _ in range(2):
            _potter(actor, hand, 0.025, rng.uniform(0.5, 2))
            actor.reach(hand, lap + rng.normal((0, 0.3, -0.05), (0.08, 0.15, 0.06)), haste=0.8)
            hand.wait(rng.exponential(0.6))
            actor.reach(hand, lap, haste=0.8)
    actor.sync()
    actor.pose(1.5, crouch=0, lean=0)
    for hand in (actor.lead, actor.other):
        actor.reach(hand, hand.home, haste=0.6)


def _fidget(actor: Actor) -> None:
    rng = actor.style.rng
    actor.pose(
        rng.uniform(1, 2), right=rng.normal(0, 0.05), tilt=rng.normal(0, 0.04), turn=rng.normal(0, 0.15)
    )
    for hand in (actor.lead, actor.other):
        _potter(actor, hand, 0.03, rng.uniform(1, 3))
        actor.reach(hand, hand.home, haste=0.6)
    actor.pose(1.0, tilt=0, turn=0)


def _walk(actor: Actor) -> None:
    rng = actor.style.rng
    for _ in range(2):
        actor.pose(0.7, gait=rng.uniform(0.6, 1.2), turn=rng.normal(0, 0.6))
        actor.pose(rng.uniform(2, 3.5), right=rng.uniform(-0.9, 0.9), forward=rng.uniform(-0.5, 0.5))
    actor.pose(0.8, gait=0, turn=0)


def _bend(actor: Actor) -> None:
    rng = actor.style.rng
    actor.pose(rng.uniform(1, 1.6), crouch=rng.uniform(0.2, 1), lean=rng.uniform(0.2, 0.8))
    _visit(actor, (0.2, -0.5, 0.35), 0.04, both=rng.random() < 0.5)
    actor.pose(rng.uniform(1, 1.6), crouch=0, lean=0)


def _turn_phone(actor: Actor, place: Point, angles: Point, then: Activity) -> None:
    rng = actor.style.rng
    seconds = rng.uniform(0.9, 1.6)
    actor.lead.move(actor.own_side(rng.normal(place, 0.02, 3)), seconds)
    actor.wrist.move(np.multiply(angles, (1, actor.side, actor.side)) + rng.normal(0, 0.2, 3), seconds)
    actor.sync()
    then(actor)
    actor.sync()
    actor.lead.move(actor.lead.home, seconds)
    actor.wrist.move(actor.wrist.home, seconds)


def _handle_phone(actor: Actor) -> None:
    rng, held = actor.style.rng, actor.wrist.at
    _potter(actor, actor.lead, 0.012, rng.uniform(1.5, 3))
    while actor.wrist.now < actor.lead.now:
        actor.wrist.move(held + rng.normal(0, 0.12, 3), rng.uniform(0.4, 1.2))
    actor.wrist.move(held, 0.8)


BODY_ACTIVITIES: Final[dict[str, Activity]] = {
    "fidget": _fidget,
    "walk": _walk,
    "bend": _bend,
    "scratch the head": partial(_visit, place=(0.1, 0.24, 0.04), spread=0.012, haste=2),
    "drink": partial(_visit, place=(0.04, 0.08, 0.16), spread=0.015, haste=0.5),
    "telephone": partial(_visit, place=(0.11, 0.12, 0.07), spread=0.005),
    "look at a watch": partial(_visit, place=(0.0, -0.25, 0.3), spread=0.008),
    "reach for something": partial(_visit, place=(0.35, -0.4, 0.4), spread=0.04),
    "hands on hips": partial(_visit, place=(0.2, -0.45, 0.04), spread=0.005, both=True),
    "read": partial(_visit, place=(0.12, -0.3, 0.3), spread=0.012, both=True),
    "talk": partial(_visit, place=(0.22, -0.38, 0.28), spread=0.05, both=True),
    "fold the arms": partial(_visit, place=(-0.12, -0.34, 0.16), spread=0.004, both=True),
    "hands behind the head": partial(_visit, place=(0.08, 0.18, -0.06), spread=0.006, both=True),
    "take from a shelf": partial(_visit, place=(0.22, 0.15, 0.5), spread=0.015),
    "wipe a table": partial(_to_and_fro, place=(0.15, -0.52, 0.38), stroke=(0.15, 0, 0.04)),
    "vacuum": partial(_to_and_fro, place=(0.2, -0.55, 0.22), stroke=(0.03, 0.05, 0.18)),
    "shake a bottle": partial(_to_and_fro, place=(0.2, -0.15, 0.3), stroke=(0.01, 0.07, 0.03)),
    "eat": partial(_to_and_fro, place=(0.08, -0.1, 0.22), stroke=(-0.04, 0.17, -0.07)),
    "lift a box": partial(_to_and_fro, place=(0.2, -0.35, 0.3), stroke=(0, 0.15, 0), both=True),
    "sit": _sit,
    "stretch": partial(_visit, place=(0.3, 0.42, 0.05), spread=0.03, haste=0.5, both=True),
}
PHONE_ACTIVITIES: Final[dict[str, Activity]] = {
    "fidget": _handle_phone,
    "walk": _walk,
    "read": partial(_turn_phone, place=(0.08, -0.15, 0.28), angles=(0.3, 0, 0.2), then=_handle_phone),
    "telephone": partial(_turn_phone, place=(0.11, 0.12, 0.07), angles=(0.4, -1.2, 1.3), then=_handle_phone),
    "let the arm hang": partial(
        _turn_phone, place=(0.22, -0.68, 0.1), angles=(-1.3, -1, 0), then=_handle_phone
    ),
    "carry": partial(_turn_phone, place=(0.22, -0.68, 0.1), angles=(-1.3, -1, 0), then=_walk),
}
