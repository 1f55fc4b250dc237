"""The clock of a playback."""


class PlaybackClock:
    """Runs at `rate` times the steady clock, and never past `limit`."""

    def __init__(self, start: float, rate: float, steady_s: float) -> None:
        self.limit = start
        self._rate, self._anchor = rate, (start, steady_s)

    def time(self, steady_s: float) -> float:
        at, anchor_s = self._anchor
        return min(at + (steady_s - anchor_s) * self._rate, self.limit)

    def wait_s(self, at: float, steady_s: float) -> float:
        """How long until `at` is due; negative if it is overdue."""
        return (at - self._anchor[0]) / self._rate - (steady_s - self._anchor[1])

    def resume(self, at: float, steady_s: float) -> None:
        self._anchor = (at, steady_s)
