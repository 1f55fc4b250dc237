"""What the synthetic performer does in the demo."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Final

from gesture_perception.performer import GESTURES, Performer
from gesture_perception.recording import Recording

SCRIPT: Final = ("wave", "push", "swipe_left", "push", "circle_clockwise", "swipe_left", "push", "arm_cross")
_BEAT_S: Final = 0.5
_BEATS_FOR_A_VISITOR: Final = 6
_PERSON: Final = 7


class Demo:
    """The script, and whatever a visitor asks for. Each gesture waits for the robot to halt."""

    def __init__(self, *, loop: bool) -> None:
        self._loop = loop
        self._script = deque(SCRIPT)
        self._asked: deque[str] = deque(maxlen=3)
        self._beats_left = 0

    def ask(self, gesture: str) -> None:
        """Any other name only says that the visitor is still there, so the demo does not end."""
        self._beats_left = _BEATS_FOR_A_VISITOR
        if any(gesture in names for names in GESTURES.values()):
            self._asked.append(gesture)
            self._script.clear()

    def recordings(self, robot_is_moving: Callable[[], bool]) -> Iterator[Recording]:
        performer = Performer(_PERSON)
        while self._asked or self._script or self._beats_left or self._loop or robot_is_moving():
            yield performer.still(_BEAT_S, "skeleton")
            if self._asked:
                yield _performance(performer, self._asked.popleft())
            elif robot_is_moving():
                continue
            elif self._script:
                yield performer.take(self._script.popleft(), "skeleton")
            elif self._beats_left:
                self._beats_left -= 1
            elif self._loop:
                self._script.extend(SCRIPT)


def _performance(performer: Performer, gesture: str) -> Recording:
    """The body stays in view while the phone makes a gesture that only a phone has."""
    if gesture in GESTURES["skeleton"]:
        return performer.take(gesture, "skeleton")
    phone, _ = performer.stream([gesture], "phone")
    return Recording({**performer.still(phone.seconds, "skeleton").tracks, **phone.tracks})
