"""Which of the people in view is the operator. In doubt, nobody is: that halts the robot."""

import math
from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from gesture_perception.camera.body import HEAD, PAIRS, Person, Skeleton
from gesture_perception.camera.clothes import likeness
from gesture_perception.camera.steadying import Steadier
from gesture_perception.recording import Floats

ABSENT_AFTER_S: Final = 2.0
CLAIM_S: Final = 3.0  # how long somebody else holds a hand over their head to take over a disarmed robot
_CLAIM_GAP_S: Final = 1.5

_SIDESTEP_M: Final = 0.2  # from one frame to the next, and more as time passes
_WALKING_M_S: Final = 1.5
_SAME_PLACE_M: Final = 0.5
_SAME_DISTANCE: Final = 0.2  # as a share
_SAME_CLOTHES: Final = 0.75
_CLOTHES_SETTLE_S: Final = 3.0


class _Claim(NamedTuple):
    person: Person
    since: float
    seen_at: float


class Operator:
    """Follows one person from frame to frame. While `armed` is set, nobody can take their place."""

    def __init__(self, *, mirrored: bool = False, may_roam: bool = False) -> None:
        """With `may_roam`, someone who has been absent is known by their clothes alone, wherever they return."""
        self.armed = False
        self.number = 0  # of the people who have been the operator
        self.person: Person | None = None  # as last seen
        self._mirrored, self._may_roam = mirrored, may_roam
        self._seen_at = -math.inf
        self._look: Floats | None = None
        self._claim: _Claim | None = None
        self._steadier = Steadier()

    def follow(self, t: float, people: Sequence[Person]) -> Skeleton:
        """The operator's skeleton, level and steady; all NaN if they are not among the people."""
        if not self.armed and self.is_absent(t):
            self.person = None
        chosen = self._newcomer(t, people)
        if chosen:
            self.number += 1
            self._look, self._claim, self._steadier = None, None, Steadier()
        elif last := self.person:
            known = [person for person in people if self.recognises(t, person)]
            chosen = min(known, key=lambda person: math.dist(person.place, last.place), default=None)
        if chosen is None:
            return Skeleton.unseen()
        self._remember(t, chosen)
        skeleton = self._steadier.steady(t, chosen)
        return skeleton.mirrored() if self._mirrored else skeleton

    def is_absent(self, t: float) -> bool:
        return abs(t - self._seen_at) > ABSENT_AFTER_S  # a replay's clock may jump back

    def recognises(self, t: float, person: Person) -> bool:
        if self.person is None or person.tag != self.person.tag:
            return False
        if self._look is not None and person.look is not None:
            if likeness(self._look, person.look) < _SAME_CLOTHES:
                return False
        elif self.is_absent(t):  # trackers give an old number to a new body
            return False
        return (self._may_roam and self.is_absent(t)) or _could_be(
            self.person, person, abs(t - self._seen_at)
        )

    def _newcomer(self, t: float, people: Sequence[Person]) -> Person | None:
        if self.person is None:
            return min(filter(_could_gesture, people), key=_remoteness, default=None)
        if self.armed:
            self._claim = None
            return None
        claimants = [person for person in people if _hand_is_up(person) and not self.recognises(t, person)]
        if not claimants:
            return None
        person, claim = min(claimants, key=_remoteness), self._claim
        goes_on = claim and 0 <= t - claim.seen_at <= _CLAIM_GAP_S and _could_be(claim.person, person, 1.0)
        self._claim = _Claim(person, claim.since if claim and goes_on else t, t)
        return person if t - self._claim.since >= CLAIM_S else None

    def _remember(self, t: float, person: Person) -> None:
        if self._look is None:
            self._look = person.look
        elif person.look is not None:  # slowly, so as to follow the light but not someone who steps in front
            self._look = self._look + (person.look - self._look) * (
                min(abs(t - self._seen_at), 0.1) / _CLOTHES_SETTLE_S
            )
        self.person, self._seen_at = person, t


def _could_be(earlier: Person, later: Person, seconds: float) -> bool:
    """Sideways and in depth apart, since a webcam judges distance far less well than direction."""
    if not later.distance > 0:
        return False
    ratio = earlier.distance / later.distance
    sideways = math.dist(earlier.place, later.place * ratio)
    reach = min(_SIDESTEP_M + _WALKING_M_S * seconds, _SAME_PLACE_M)
    return sideways <= reach and abs(math.log(ratio)) <= _SAME_DISTANCE


def _could_gesture(person: Person) -> bool:
    return person.distance > 0 and bool(person.skeleton.confidence[PAIRS["shoulder"]].all())


def _hand_is_up(person: Person) -> bool:
    height = person.skeleton.joints[:, 1]
    return _could_gesture(person) and bool(np.any(height[PAIRS["hand"]] > height[HEAD]))


def _remoteness(person: Person) -> float:
    """Whoever stands near and in the middle is most likely addressing the camera."""
    return person.distance + abs(float(person.place[0]))
