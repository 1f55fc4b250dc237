"""What the pages show, in named sections."""

import asyncio
import contextlib
from typing import Final

HEARTBEAT_S: Final = 1.0  # a page hears this often even if nothing changes, and so notices a dead link


class View:
    """Keeps only the newest of each section, so a slow page skips ahead and costs no memory."""

    def __init__(self) -> None:
        self._version = 0
        self._sections: dict[str, tuple[int, object]] = {}
        self._changed = asyncio.Event()

    def show(self, section: str, content: object) -> None:
        """`content` is JSON data, which the caller will not change afterwards."""
        if section in self._sections and self._sections[section][1] == content:
            return
        self._version += 1
        self._sections[section] = (self._version, content)
        self._changed.set()

    async def changes(self, since: int) -> tuple[int, dict[str, object]]:
        """The present version, and the sections that are newer than the version `since`."""
        if since == self._version:
            self._changed.clear()
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self._changed.wait(), HEARTBEAT_S)
        sections = self._sections.items()
        return self._version, {name: content for name, (version, content) in sections if version > since}
