"""The pages that are open in browsers."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Final

from gesture_bringup.web.guards import Allowance, Refusal

MAX_PAGES: Final = 64
LINGER_S: Final = 2.0  # bridges the gap between two requests, or two sockets


@dataclass
class Page:
    name: str  # which the page makes up when it loads
    allowance: Allowance = field(default_factory=Allowance)
    teaching: bool = False
    sockets: int = 0
    visits: int = 0
    farewell: asyncio.TimerHandle | None = None


class Pages:
    def __init__(self, arrived: Callable[[Page], None], left: Callable[[Page], None]) -> None:
        self.open: dict[str, Page] = {}
        self._arrived, self._left = arrived, left

    @contextmanager
    def visit(self, name: str) -> Iterator[Page]:
        """A page counts as open during each request or socket, and for a moment after."""
        page = self.open.get(name) or self._admit(name)
        if page.farewell:
            page.farewell.cancel()
        page.visits += 1
        try:
            yield page
        finally:
            page.visits -= 1
            if not page.visits:
                page.farewell = asyncio.get_running_loop().call_later(LINGER_S, self._forget, page)

    def _admit(self, name: str) -> Page:
        if len(self.open) >= MAX_PAGES:
            raise Refusal(429, f"Too many pages are open: the limit is {MAX_PAGES}.")
        page = self.open[name] = Page(name)
        self._arrived(page)
        return page

    def _forget(self, page: Page) -> None:
        del self.open[page.name]
        self._left(page)
