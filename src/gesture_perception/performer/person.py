"""One synthetic person, and the recordings that they make."""

from collections.abc import Iterable
from typing import Final, Literal, NamedTuple

from gesture_perception.errors import InputError
from gesture_perception.performer.actor import Actor
from gesture_perception.performer.arm_gestures import ARM_GESTURES
from gesture_perception.performer.everyday import BODY_ACTIVITIES, PHONE_ACTIVITIES
from gesture_perception.performer.phone_gestures import PHONE_GESTURES, draw
from gesture_perception.performer.sensors import track_phone, track_skeleton
from gesture_perception.performer.shapes import scribble
from gesture_perception.performer.style import Style
from gesture_perception.recording import Lessons, Recording, Sensor

Sensing = Sensor | Literal["both"]  # both: gestures before the camera, with the phone in the hand
Hand = Literal["right", "left"]
GESTURES: Final[dict[Sensor, tuple[str, ...]]] = {
    "skeleton": tuple(ARM_GESTURES),
    "phone": tuple(PHONE_GESTURES),
}


class Span(NamedTuple):
    """When a gesture was made, from leaving rest to being back there."""

    gesture: str
    start: float
    end: float


def gestures_of(sensor: Sensing) -> tuple[str, ...]:
    if sensor == "both":
        return tuple(name for name in ARM_GESTURES if name in PHONE_GESTURES)
    return GESTURES[sensor]


class Performer:
    """The seed picks the person: body, habits and viewpoint. Another `session` gives their other takes.

    People make each gesture as the manual draws it, unless `free_style`: then they differ as strangers
    do who were told only its name. `speed` multiplies their own pace.
    """

    def __init__(
        self,
        seed: int = 0,
        hand: Hand = "right",
        speed: float = 1.0,
        free_style: bool = False,
        session: int = 0,
    ) -> None:
        self._style = Style(seed, session, free_style)
        self._side = 1 if hand == "right" else -1
        self._speed = speed

    def take(self, gesture: str, sensor: Sensing) -> Recording:
        """One gesture, with a moment of stillness at each end."""
        actor = self._actor(sensor)
        before, after = self._style.rng.uniform(0.2, 0.4, 2)
        actor.sync(before)
        self._make(actor, gesture, sensor)
        return self._record(actor, sensor, actor.sync(after), gesture)

    def button_take(self, gesture: str | None) -> Recording:
        """A phone gesture as the hold button cuts it, with hardly any stillness. None gives a scribble."""
        actor = self._actor("phone")
        actor.holds_button = True
        if gesture is None:
            draw(actor, scribble)
        else:
            self._make(actor, gesture, "phone")
        seconds = actor.sync() + self._style.rng.uniform(-0.15, 0.1)
        return self._record(actor, "phone", seconds, gesture or "scribble")

    def stream(
        self, gestures: Iterable[str], sensor: Sensing, pause_s: float = 1.0
    ) -> tuple[Recording, list[Span]]:
        """The gestures in one unbroken recording, with a pause before, between and after them."""
        actor, spans = self._actor(sensor), []
        for gesture in gestures:
            start = actor.sync(pause_s)
            self._make(actor, gesture, sensor)
            spans.append(Span(gesture, start, actor.sync()))
        return self._record(actor, sensor, actor.sync(pause_s), "stream"), spans

    def idle(self, seconds: float, sensor: Sensing) -> Recording:
        """Everyday motion: fidgeting, walking, scratching the head, drinking and so on."""
        actor, rng = self._actor(sensor), self._style.rng
        activities = list((PHONE_ACTIVITIES if sensor == "phone" else BODY_ACTIVITIES).values())
        to_do: list[int] = []
        while actor.sync(rng.uniform(0.2, 1.0)) < seconds:
            to_do = to_do or list(rng.permutation(len(activities)))
            activities[to_do.pop()](actor)
        return self._record(actor, sensor, seconds, "idle")

    def walk(self, seconds: float, sensor: Sensing) -> Recording:
        """Walking on the spot, from a stroll to a hurry."""
        actor = self._actor(sensor)
        actor.pose(0.5, gait=0.7)
        actor.pose(seconds, gait=1.6)
        return self._record(actor, sensor, seconds, "walk")

    def still(self, seconds: float, sensor: Sensing) -> Recording:
        """Standing at rest, with the sway and sensor noise that remain."""
        return self._record(self._actor(sensor), sensor, seconds, "still")

    def _actor(self, sensor: Sensing) -> Actor:
        return Actor(self._style, self._side, holds_phone_up=sensor == "phone")

    def _make(self, actor: Actor, gesture: str, sensor: Sensing) -> None:
        if gesture not in (known := gestures_of(sensor)):
            raise InputError(
                f"the performer has no {gesture!r} for {sensor}. Choose from: {', '.join(known)}."
            )
        actor.pace = self._speed * self._style.habit("pace", (0.9, 1.15), (0.78, 1.3))
        (PHONE_GESTURES if sensor == "phone" else ARM_GESTURES)[gesture](actor)

    def _record(self, actor: Actor, sensor: Sensing, seconds: float, name: str) -> Recording:
        trackers = {"skeleton": track_skeleton, "phone": track_phone}
        tracks = {each: trackers[each](actor, seconds) for each in GESTURES if sensor in (each, "both")}
        return Recording(tracks, f"the performer's {name}")


def synthetic_lessons(
    sensor: Sensing,
    gestures: Iterable[str] | None = None,
    takes: int = 3,
    people: int = 1,
    seed: int = 0,
    idle_s: float = 0.0,
    hand: Hand = "right",
) -> Lessons:
    """Takes by `Performer(seed)`, `Performer(seed + 1)` and so on, but none that those will repeat."""
    cast = [Performer(seed + person, hand, session=1) for person in range(people)]
    names = gestures_of(sensor) if gestures is None else gestures
    return Lessons(
        {name: [person.take(name, sensor) for person in cast for _ in range(takes)] for name in names},
        [person.idle(idle_s, sensor) for person in cast if idle_s],
    )
