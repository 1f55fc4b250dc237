"""Finds packets in a stream of bytes that may be cut anywhere and hold anything."""

import re
from collections.abc import Sequence

Shape = Sequence[int | None]  # a packet's fixed bytes, with None for each that may be anything


class Scanner:
    """Matches may overlap, so a packet that was cut short cannot swallow the start of the next."""

    def __init__(self, *shapes: Shape) -> None:
        self._patterns = [re.compile(b"(?=(%s))" % _pattern(shape), re.DOTALL) for shape in shapes]
        self._kept = max(map(len, shapes)) - 1
        self._tail = b""
        self._unclaimed = 0  # bytes since the last packet
        self.gaps = 0  # how often a packet did not follow straight on the one before

    def feed(self, data: bytes) -> list[bytes]:
        """Every packet that ends in these bytes, in order."""
        seen, stream = len(self._tail), self._tail + data
        self._tail = stream[-self._kept :]
        found = [(match.end(1), match[1]) for pattern in self._patterns for match in pattern.finditer(stream)]
        packets, last_end = [], seen - self._unclaimed
        for end, packet in sorted(found):
            if end > seen:
                packets.append(packet)
                self.gaps += end - len(packet) != last_end
                last_end = end
        self._unclaimed = len(stream) - last_end
        return packets


def _pattern(shape: Shape) -> bytes:
    return b"".join(b"." if byte is None else re.escape(bytes([byte])) for byte in shape)
