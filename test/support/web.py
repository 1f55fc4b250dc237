"""A plain client of the pages' servers, for tests that need no browser."""

import asyncio
import secrets
import sys
import threading
import time
from contextlib import contextmanager

import aiohttp
from aiohttp import web
from yarl import URL

from support.runs import Printing


def start_page_node(ros, name, **parameters):
    """The phone or console node alone, on loopback."""
    command = [
        sys.executable,
        "-m",
        f"gesture_bringup.ros.{name}",
        "--ros-args",
        "-r",
        f"__ns:={ros.namespace}",
    ]
    for key, value in {"host": "127.0.0.1", "port": 0, "json": True, **parameters}.items():
        if value is not None:
            command += ["-p", f"{key}:={value}"]
    return Printing(ros, command)


@contextmanager
def loop_thread():
    """Yields a function that runs a coroutine on a loop of its own, and returns the result."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield lambda coroutine: asyncio.run_coroutine_threadsafe(coroutine, loop).result(60)
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()


@contextmanager
def serving(routes):
    """Yields the port of a server on loopback."""
    app = web.Application()
    app.add_routes(routes)
    runner = web.AppRunner(app, shutdown_timeout=0.1)

    async def start():
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()

    with loop_thread() as run:
        run(start())
        try:
            yield runner.addresses[0][1]
        finally:
            run(runner.cleanup())


def session():
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=False))


class Visitor:
    """One page, as its server sees it."""

    def __init__(self, url, page=None):
        self.address, self.name = URL(url), page or secrets.token_hex(4)

    def url(self, route):
        return (
            self.address.with_path(f"/api/{route}")
            .with_query(self.address.query)
            .update_query(page=self.name)
        )

    def post(self, route, body=None, **options):
        return fetch("POST", self.url(route), json=body, **options)

    def view(self):
        return fetch("GET", self.url("view"))[1]["sections"]


def fetch(method, url, **options):
    """The status, and the answer as JSON if it is that."""

    async def ask():
        async with session() as client, client.request(method, url, **options) as response:
            is_json = response.content_type == "application/json"
            return response.status, await (response.json() if is_json else response.text())

    with loop_thread() as run:
        return run(ask())


def motion(x=0.0, held_since=None):
    """A page's message with one sample, marked by its `x`."""
    now = time.monotonic()
    samples = [[now, x, 9.8, 0, 0, 0, 0]]
    return {"motion": {"sent": now, "samples": samples, "cut": "button", "heldSince": held_since}}
