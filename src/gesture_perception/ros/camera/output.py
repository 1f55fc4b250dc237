"""What the skeleton node says, whatever its source: skeletons, notices and its health."""

import time
from collections import deque
from itertools import pairwise
from statistics import median
from typing import Final

from diagnostic_msgs.msg import DiagnosticArray

from gesture_perception.camera.body import Person, Skeleton
from gesture_perception.camera.operator import Operator
from gesture_perception.feed import SourceState
from gesture_perception.messages import rows_of
from gesture_perception.ros.node import Health, StackNode
from gesture_perception.ros.sensors import Source

_REPLAYED_FROM_S: Final = 5.0  # a stamp this far from the wall clock comes from a bag or a simulator
_RATE_OVER_FRAMES: Final = 60
_LONGEST_SILENCE_S: Final = 1.0
_SILENT_AFTER_S: Final = 2.0
_FIRST_FRAME_S: Final = 6.0


class Output:
    def __init__(self, node: StackNode, operator: Operator, max_silence_s: float) -> None:
        self.operator = operator
        self.source = Source(node, "skeleton", live=False, max_silence_s=max_silence_s)
        self.is_file = False
        self.doubt = ""  # for diagnostics, while skeletons still come
        self._node = node
        self._least_silence_s = max_silence_s
        self._notice: tuple[SourceState, int, bool, float] = ("streaming", 0, False, max_silence_s)
        self._why_gone, self._seen, self._delay_s = "", False, 0.0
        self._sent_s: deque[float] = deque(maxlen=_RATE_OVER_FRAMES)
        node.listen(DiagnosticArray, "pilot/state", self._on_pilot)
        self._patience = node.every(_FIRST_FRAME_S, self._miss_first_frame)

    def people(self, t: float, people: list[Person]) -> None:
        self.skeleton(t, self.operator.follow(t, people))

    def skeleton(self, t: float, skeleton: Skeleton) -> None:
        self._announce("streaming", live=not self.is_file and abs(time.time() - t) < _REPLAYED_FROM_S)
        self.source.publish(t, *skeleton)
        self._why_gone, self._seen, self._delay_s = "", skeleton.seen, self._node.now_s() - t
        if self._is_silent():
            self._sent_s.clear()
        self._sent_s.append(time.monotonic())

    def gone(self, why: str) -> None:
        if why != self._why_gone:
            self._node.get_logger().warning(why)
        self._why_gone, self._seen = why, False
        self._announce("gone", live=False)

    def ended(self) -> None:
        self._announce("ended", live=False)

    def health(self) -> Health:
        state, _, live, _ = self._notice
        if self._is_silent():
            silence = "" if state == "ended" else "No frames are coming."
            return Health(self._why_gone or self.doubt or silence, {"rate_hz": 0.0, "operator_seen": False})
        values = {
            "rate_hz": round((len(self._sent_s) - 1) / (time.monotonic() - self._sent_s[0]), 1),
            "operator_seen": self._seen,
            "delay_ms": round(1000 * self._delay_s),
            "live": live,
        }
        awaited = self.operator.armed and self.operator.person and not self._seen
        advice = "The operator is lost. Stand where you last were, or disarm." if awaited else ""
        return Health(self._why_gone or self.doubt or advice, values)

    def _miss_first_frame(self) -> None:
        self._patience.cancel()
        if not (self._sent_s or self._why_gone or self.is_file):
            self._node.get_logger().warning("No frames are coming. Is the camera's driver running?")

    def _is_silent(self) -> bool:
        return not self._sent_s or time.monotonic() - self._sent_s[-1] > _SILENT_AFTER_S

    def _announce(self, state: SourceState, *, live: bool) -> None:
        number, silence_s = self.operator.number, self._allowed_silence_s()
        if (notice := (state, number, live, silence_s)) != self._notice:
            self._notice = notice
            self.source.announce(state, operator=number, live=live, max_silence_s=silence_s)

    def _allowed_silence_s(self) -> float:
        """A slow camera or computer may miss two frames. Rounded, so that the notice seldom changes."""
        periods = [later - earlier for earlier, later in pairwise(self._sent_s)] or [0.0]
        return max(self._least_silence_s, min(round(3 * median(periods), 1), _LONGEST_SILENCE_S))

    def _on_pilot(self, message: DiagnosticArray) -> None:
        self.operator.armed = dict(rows_of(message)).get("pilot", {}).get("armed") == "true"
