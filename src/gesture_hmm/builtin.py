"""Trains the models that ship, on the synthetic performer alone: `python -m gesture_hmm.builtin`."""

from dataclasses import replace
from pathlib import Path
from typing import Final

from gesture_hmm.model import BUILTIN, Model
from gesture_perception.performer import GESTURES, Hand, Performer
from gesture_perception.performer.style import TROUPE
from gesture_perception.recording import Lessons, Recording

FIRST_SEED: Final = 100_000 * TROUPE  # far from the people of the demo and the tests
PEOPLE: Final = 24
SCRIBBLES: Final = 5
IDLE_SECONDS: Final = 55.0
WALK_SECONDS: Final = 10.0  # one step is much like a gentle swipe up
FILES: Final[dict[Hand, Path]] = {"right": BUILTIN["builtin"], "left": BUILTIN["builtin-left"]}


def train_builtin(hand: Hand) -> Model:
    """One take of each gesture by each of many people, a few of whom follow the manual."""
    cast = [Performer(FIRST_SEED + person, hand, free_style=person % 6 > 0) for person in range(PEOPLE)]
    model = Model.fit(_hands_free_lessons(cast))
    # A swipe that the button cuts short looks like a part of any figure, or like the hand coming back.
    # So those takes teach the classifier, but are not looked for in a stream.
    held = {gesture: [person.button_take(gesture) for person in cast] for gesture in GESTURES["phone"]}
    # A wave is the gesture most like everyday motion, and needs more takes to stand out from it.
    others = [Performer(FIRST_SEED + PEOPLE + person, hand, free_style=True) for person in range(PEOPLE)]
    waves = [person.take("wave", "skeleton") for person in others]
    # With the button held, anything that is drawn is judged, so the classifier must know other figures too.
    scribbles = [person.button_take(None) for person in cast + others for _ in range(SCRIBBLES)]
    judge = model.judge.refined(Lessons({**held, "wave": waves})).warned_of(scribbles)
    judge.prepare()
    return replace(model, judge=judge)


def _hands_free_lessons(cast: list[Performer]) -> Lessons:
    takes: dict[str, list[Recording]] = {}
    for sensor, gestures in GESTURES.items():
        for gesture in gestures:
            takes.setdefault(gesture, []).extend(person.take(gesture, sensor) for person in cast)
    # Each person's own idle motion is what most resembles their gestures: it has their build and grip.
    idle = [person.idle(IDLE_SECONDS, sensor) for person in cast for sensor in GESTURES]
    return Lessons(takes, idle + [person.walk(WALK_SECONDS, "phone") for person in cast])


def main() -> None:
    for hand, path in FILES.items():
        train_builtin(hand).save(path)
        print(f"{path}: {path.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
