"""A fence that is a colour on the floor."""

from typing import Final

from robot_bridge.hazards import Hazard

_CLEAR_BY: Final = 0.02  # m


class Line:
    """A robot may roll past a strip of tape as it halts, so the hazard holds until it has driven back."""

    def __init__(self) -> None:
        self._hazard: Hazard | None = None
        self._reached_at = 0.0

    def hazard(self, fence: str, seen: str, travelled: float, *, reversing: bool) -> Hazard | None:
        if not fence:
            self._hazard = None
            return None
        back = (
            self._reached_at - travelled
            if self._hazard is Hazard.LINE_AHEAD
            else travelled - self._reached_at
        )
        if seen == fence and not self._hazard:
            self._hazard = Hazard.LINE_BEHIND if reversing else Hazard.LINE_AHEAD
            self._reached_at = travelled
        elif seen not in ("", fence) and back > _CLEAR_BY:
            self._hazard = None
        return self._hazard if seen else Hazard.FLOOR_UNSEEN
