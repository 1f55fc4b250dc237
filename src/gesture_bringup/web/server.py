"""The thread on which the web servers, and all their state, live."""

from __future__ import annotations

import asyncio
import secrets
import socket
import ssl
import threading
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Final

if TYPE_CHECKING:
    from aiohttp import web

_CLOSING_S: Final = 2.0


@dataclass(frozen=True)
class Door:
    """A port that is already listening, and what it takes to come in."""

    listener: socket.socket
    name: str  # of this host, as visitors know it
    tls: ssl.SSLContext | None = None
    token: str = field(default_factory=lambda: secrets.token_urlsafe(16), repr=False)

    def url(self, path: str = "/") -> str:
        host = f"[{self.name}]" if ":" in self.name else self.name
        scheme = "https" if self.tls else "http"
        return f"{scheme}://{host}:{self.listener.getsockname()[1]}{path}?token={self.token}"


class WebThread:
    """`failed` is told of the error that ends a job."""

    def __init__(self, failed: Callable[[Exception], None]) -> None:
        self._failed = failed
        self._loop = asyncio.new_event_loop()
        self._jobs: list[asyncio.Task[None]] = []
        threading.Thread(target=self._loop.run_forever, name="web", daemon=True).start()

    def call(self, function: Callable[..., object], *arguments: object) -> None:
        """Have the web thread call `function`."""
        self._loop.call_soon_threadsafe(function, *arguments)

    def run(self, job: Coroutine[Any, Any, None]) -> None:
        """Have the web thread run `job` until `close`."""
        self.call(lambda: self._jobs.append(self._loop.create_task(self._watched(job))))

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._cancel_jobs(), self._loop).result()
        self.call(self._loop.stop)

    async def _watched(self, job: Coroutine[Any, Any, None]) -> None:
        try:
            await job
        except Exception as error:
            self._failed(error)

    async def _cancel_jobs(self) -> None:
        for job in self._jobs:
            job.cancel()
        if self._jobs:
            await asyncio.wait(self._jobs, timeout=_CLOSING_S)


async def serve(door: Door, make_app: Callable[[], web.Application]) -> None:
    """Serve for ever. aiohttp is loaded only for the first visitor, since most runs have none."""
    loop, knocked = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(door.listener, knocked.set)
    try:
        await knocked.wait()
    finally:
        loop.remove_reader(door.listener)
    from aiohttp import web

    # No access log: addresses hold the token.
    runner = web.AppRunner(make_app(), access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.SockSite(runner, door.listener, ssl_context=door.tls).start()
        await asyncio.Event().wait()
    finally:
        await runner.cleanup()
