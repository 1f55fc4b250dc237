"""Which of the people in view is the operator. In doubt, nobody is: that halts the robot.

The pose network tends to leap to somebody who walks past in front. So the operator is followed only while
their shoulders move as a body can. After any break, they must be found standing where they were last seen,
which a passer-by does not do. Throughout, their clothes must keep their colours.
"""

import math
from collections.abc import Sequence
from typing import Final

import numpy as np

from gesture_perception.camera.body import HEAD, PAIRS, Person, Skeleton
from gesture_perception.camera.clothes import blended, likeness
from gesture_perception.camera.steadying import Steadier
from gesture_perception.recording import Floats

ABSENT_AFTER_S: Final = 2.0
CLAIM_S: Final = 3.0  # how long somebody else holds a hand over their head to take over a disarmed robot
RETURN_S: Final = 0.3  # how long the operator stands still to be known again

_DROPOUT_S: Final = 0.25  # frames with nobody in them are no break, for this long
_WOBBLE_M: Final = 0.08  # of the shoulders, between frames
_ACCELERATION_M_S2: Final = 10.0
_WALKING_M_S: Final = 1.5
_SAME_PLACE_M: Final = 0.5
_SAME_DISTANCE: Final = 0.2  # as a share
_SAME_CLOTHES: Final = 0.7
_CLOTHES_SETTLE_FRAMES: Final = 60  # to follow the light, but not someone who steps in front


class _Vigil:
    """Waits for somebody to stay in one place. A search may miss them for `gap_s`."""

    def __init__(self, seconds: float, *, within_m: float, gap_s: float) -> None:
        self._seconds, self._within_m, self._gap_s = seconds, within_m, gap_s
        self._place: Floats | None = None
        self._since = self._seen_at = -math.inf

    def kept_by(self, t: float, person: Person | None) -> Person | None:
        if person is None:
            return None
        is_same = self._place is not None and _is_near(self._place, person.place, self._within_m)
        if not (is_same and 0 <= t - self._seen_at <= self._gap_s):
            self._place, self._since = person.place, t
        self._seen_at = t
        return person if t - self._since >= self._seconds else None

    def reset(self) -> None:
        self._place = None


class _Trail:
    """What is known of one operator."""

    def __init__(self, t: float, person: Person) -> None:
        self.person, self.seen_at, self.look = person, t, person.look
        self.velocity: Floats | None = None
        self.broken = False
        self.steadier = Steadier()

    def extend(self, t: float, person: Person) -> None:
        earlier = self.person.place * person.distance / self.person.distance
        is_step = not self.broken and t > self.seen_at
        self.velocity = (person.place - earlier) / (t - self.seen_at) if is_step else None
        if self.look is not None and person.look is not None:
            self.look = blended(self.look, person.look, 1 / _CLOTHES_SETTLE_FRAMES)
        self.person, self.seen_at, self.broken = person, t, False


class Operator:
    """Follows one person from frame to frame. While `armed` is set, nobody can take their place."""

    def __init__(self, *, mirrored: bool = False, may_roam: bool = False) -> None:
        """With `may_roam`, an absent operator is known by their clothes alone, wherever they return."""
        self.armed = False
        self.mirrored = mirrored
        self.number = 0  # goes up when the operator is replaced
        self._may_roam = may_roam
        self._trail: _Trail | None = None
        self._frame_t = -math.inf
        self._return = _Vigil(RETURN_S, within_m=_WOBBLE_M, gap_s=1.0)
        self._claim = _Vigil(CLAIM_S, within_m=_SAME_PLACE_M, gap_s=2.5)

    @property
    def person(self) -> Person | None:
        """As last seen."""
        return self._trail.person if self._trail else None

    def follow(self, t: float, people: Sequence[Person]) -> Skeleton:
        """The operator's skeleton, level and steady; all NaN if they are not among the people."""
        people = [person for person in people if 0 < person.distance < math.inf]
        trail = self._trail
        if chosen := self._newcomer(t, people):
            self.number += trail is not None
            trail = self._trail = _Trail(t, chosen)
        elif trail and (chosen := self._found(t, people, trail)):
            trail.extend(t, chosen)
        self._frame_t = t
        if not (trail and chosen):
            return Skeleton.unseen()
        self._return.reset()
        skeleton = trail.steadier.steady(t, chosen)
        return skeleton.mirrored() if self.mirrored else skeleton

    def is_absent(self, t: float) -> bool:
        return self._trail is None or abs(t - self._trail.seen_at) > ABSENT_AFTER_S  # a replay may jump back

    def continues_as(self, t: float, person: Person) -> bool:
        """Whether this is the operator, one unbroken step further."""
        trail = self._trail
        if trail is None or trail.broken or self.is_absent(t) or self._frame_t - trail.seen_at > _DROPOUT_S:
            return False
        step_s = abs(t - trail.seen_at)
        expected, reach_m = trail.person.place, _WOBBLE_M + _ACCELERATION_M_S2 / 2 * step_s**2
        if trail.velocity is None:
            reach_m += _WALKING_M_S * step_s
        else:
            expected = expected + trail.velocity * min(step_s, _DROPOUT_S)
        is_there = _is_near(expected, person.place, min(reach_m, _SAME_PLACE_M))
        return is_there and self._resembles(t, person, trail)

    def _found(self, t: float, people: Sequence[Person], trail: _Trail) -> Person | None:
        place = trail.person.place
        people = sorted(people, key=lambda person: math.dist(person.place, place))
        if same := next((person for person in people if self.continues_as(t, person)), None):
            return same
        trail.broken |= any(person.tag == trail.person.tag for person in people)
        if not (self._may_roam and self.is_absent(t)):
            people = [person for person in people if _is_near(place, person.place, _SAME_PLACE_M)]
        alike = (person for person in people if self._resembles(t, person, trail))
        return self._return.kept_by(t, next(alike, None))

    def _resembles(self, t: float, person: Person, trail: _Trail) -> bool:
        if (alike := likeness(trail.look, person.look)) is not None:
            return alike >= _SAME_CLOTHES
        # Trackers give an old tag to a new body.
        return person.tag == trail.person.tag and not self.is_absent(t)

    def _newcomer(self, t: float, people: Sequence[Person]) -> Person | None:
        able = [person for person in people if person.skeleton.confidence[PAIRS["shoulder"]].all()]
        if self._trail is None or (self.is_absent(t) and not self.armed):
            return min(able, key=_remoteness, default=None)
        if self.armed:
            return None
        place = self._trail.person.place
        others = [person for person in able if not _is_near(place, person.place, _SAME_PLACE_M)]
        return self._claim.kept_by(t, min(filter(_hand_is_up, others), key=_remoteness, default=None))


def _is_near(place: Floats, other: Floats, sideways_m: float) -> bool:
    """Sideways and in depth apart, since a webcam judges distance far less well than direction."""
    ratio = math.hypot(*place) / math.hypot(*other)
    return abs(math.log(ratio)) <= _SAME_DISTANCE and math.dist(place, other * ratio) <= sideways_m


def _hand_is_up(person: Person) -> bool:
    height = person.skeleton.joints[:, 1]
    return bool(np.any(height[PAIRS["hand"]] > height[HEAD]))


def _remoteness(person: Person) -> float:
    """Whoever stands near and in the middle is most likely addressing the camera."""
    return person.distance + abs(float(person.place[0]))
