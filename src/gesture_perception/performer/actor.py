"""A person's plan of motion, which gestures and everyday activities write and sensors observe.

Points are (right, up, forward) from the base of the neck, in metres on a body of average size.
"""

from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from gesture_perception.performer.pen import Pen
from gesture_perception.performer.style import Style
from gesture_perception.recording import Floats

# The trunk's channels: metres, metres, 0 to 1, three angles in radians, 0 to 1.
TRUNK: Final = ("right", "forward", "crouch", "lean", "tilt", "turn", "gait")


class Actor:
    """`side` is 1 for the right-handed and -1 for the left-handed; `lead` is the hand that gestures."""

    def __init__(self, style: Style, side: int, holds_phone_up: bool) -> None:
        self.style = style
        self.side = side
        hanging = (
            style.trait("hang out", (0.19, 0.25)),
            -0.7,
            style.trait("hang forward", (0.04, 0.13), (0.02, 0.2)),
        )
        self.lead = Pen(self.own_side((0.15, -0.28, 0.33) if holds_phone_up else hanging))
        self.other = Pen(self.own_side(hanging) * (-1, 1, 1))
        self.trunk = Pen(np.zeros(len(TRUNK)))
        self.wrist = Pen(np.zeros(3))  # the phone's pitch, roll and yaw, from the way it is usually held
        self.holds_button = False  # pressed as the plan begins
        self.pace = 1.0

    def own_side(self, point: ArrayLike) -> Floats:
        """A point given for the right-handed, as this person has it."""
        return np.asarray(point, float) * (self.side, 1, 1)

    def sync(self, pause_s: float = 0.0) -> float:
        """Let every part finish, and pause. Returns the time then."""
        pens = (self.lead, self.other, self.trunk, self.wrist)
        now = max(pen.now for pen in pens) + pause_s
        for pen in pens:
            pen.now = now
        return now

    def reach(
        self, hand: Pen, target: ArrayLike, haste: float = 1.0, overlap: float = 0.0, bow: ArrayLike = 0.0
    ) -> None:
        """Move a hand in the time that such a distance takes, and miss a little."""
        distance = float(np.linalg.norm(target - hand.at))
        seconds = (0.3 + 0.62 * distance**0.7) / (self.pace * haste) * self.style.rng.uniform(0.93, 1.07)
        aim = self.style.trait("aim", (0.015, 0.03), (0.015, 0.06)) * min(distance, 0.5)
        miss, stray = self.style.rng.normal(0, aim, (2, 3))
        hand.move(target + miss, seconds, overlap / self.pace, bow + stray)

    def swing(self, hand: Pen, target: ArrayLike, overlap: float = 0.0, haste: float = 1.0) -> None:
        """Raise or lower an arm: the forearm swings out in front on the way."""
        height = abs((target - hand.at)[1])
        outward = self.style.habit("swing out", (0.0, 0.1), (-0.04, 0.2)) * np.sign(hand.home[0])
        forward = self.style.habit("swing forward", (0.14, 0.22), (0.1, 0.28))
        self.reach(hand, target, haste, overlap, np.multiply((outward, 0, forward), height))

    def pose(self, seconds: float, **channels: float) -> None:
        """Move the trunk. Channels that are not named stay."""
        self.trunk.move(
            [channels.get(name, at) for name, at in zip(TRUNK, self.trunk.at, strict=True)], seconds
        )
