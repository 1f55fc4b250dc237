"""What the phone page and the console share: the files, the link to the page, and the commands.

A page sends messages and hears of changes to the view, over a WebSocket or, where that fails, by
posting and polling. Commands are posts either way. Stop is a route of its own that is never
rationed, so that it waits behind nothing.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Final

from aiohttp import WSCloseCode, WSMsgType, web

from gesture_bringup.web.classroom import Classroom
from gesture_bringup.web.guards import (
    MAX_MESSAGE_BYTES,
    OPEN_ROUTE,
    Message,
    guarded_app,
    parse,
    read_message,
)
from gesture_bringup.web.pages import Page, Pages
from gesture_bringup.web.stack import Stack
from gesture_perception.errors import InputError
from gesture_perception.recording import Recording

STATIC: Final = Path(__file__).with_name("static")
FRAME_S: Final = 1 / 25
MAX_POSTED_MESSAGES: Final = 200
_MAX_NAME_LENGTH: Final = 40

Command = Callable[[Page, Message], Awaitable[object]]


class Site:
    """Subclasses name their page, and say where a take comes from."""

    front_page: str

    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self._pages = Pages(self._count_pages, self._forget)
        self._classroom = Classroom(stack, stack.takes, self.capture) if stack.takes else None
        self._files = {f"static/{file.name}": file for file in STATIC.iterdir()}
        self._files[""] = STATIC / self.front_page
        self.commands: dict[str, Command] = {
            "send": self._take_posted,
            "arm": self.arm,
            "disarm": self._disarm,
            **(self._classroom.commands if self._classroom else {}),
        }

    def app(self, token: str) -> web.Application:
        app = guarded_app(token)
        app.router.add_get("/{file:(static/[^/]+)?}", self._file, name=OPEN_ROUTE)
        app.router.add_post("/api/stop", self._stop)
        app.router.add_get("/api/socket", self._socket)
        app.router.add_get("/api/view", self._poll)
        app.router.add_post("/api/{command}", self._command)
        return app

    async def capture(self, message: Message) -> Recording:
        raise NotImplementedError

    def hear(self, page: Page, message: Message) -> None:
        if message.get("stop"):
            self.stack.stop()
        if "teaching" in message:
            page.teaching = bool(message["teaching"])
            self._count_pages(page)

    def cut_off(self, page: Page) -> None:
        """The page's socket has closed, or the page has gone."""

    async def arm(self, page: Page, _message: Message) -> None:
        if self._classroom:
            self.hear(page, {"teaching": False})  # the page's own word may still be on its way
            await self._classroom.emptied()
        await asyncio.to_thread(self.stack.ask, "arm")

    async def _disarm(self, _page: Page, _message: Message) -> None:
        await asyncio.to_thread(self.stack.ask, "disarm")

    async def _take_posted(self, page: Page, batch: Message) -> None:
        messages = batch.get("messages")
        if not isinstance(messages, list) or len(messages) > MAX_POSTED_MESSAGES:
            raise InputError(f"Send a list of at most {MAX_POSTED_MESSAGES} messages.")
        for message in messages:
            if not isinstance(message, dict):
                raise InputError("The message is not a JSON object.")
            self.hear(page, message)
            await asyncio.sleep(0)  # a stop may be waiting

    async def _file(self, request: web.Request) -> web.StreamResponse:
        file = self._files.get(request.match_info["file"])
        if file is None:
            raise web.HTTPNotFound
        return web.FileResponse(file)

    async def _stop(self, _request: web.Request) -> web.StreamResponse:
        self.stack.stop()
        return web.json_response({})

    async def _command(self, request: web.Request) -> web.StreamResponse:
        command = self.commands.get(request.match_info["command"])
        if command is None:
            raise web.HTTPNotFound
        with self._visit(request) as page:
            return web.json_response(await command(page, await read_message(request, page.allowance)) or {})

    async def _poll(self, request: web.Request) -> web.StreamResponse:
        try:
            since = int(request.query.get("since", "0"))
        except ValueError as error:
            raise InputError("since must be a version of the view.") from error
        with self._visit(request) as page:
            page.allowance.spend(0)
            version, sections = await self.stack.view.changes(since)
            return web.json_response({"version": version, "sections": sections})

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse(heartbeat=5.0, max_msg_size=MAX_MESSAGE_BYTES, compress=False)
        with self._visit(request) as page:
            page.allowance.spend(0)
            await socket.prepare(request)
            page.sockets += 1
            telling = asyncio.create_task(self._tell(socket))
            try:
                refusal = await self._listen(page, socket)
            finally:
                telling.cancel()
                page.sockets -= 1
                if not page.sockets:
                    self.cut_off(page)
            await socket.close(code=WSCloseCode.POLICY_VIOLATION, message=refusal.encode())
        return socket

    async def _listen(self, page: Page, socket: web.WebSocketResponse) -> str:
        """Until the socket closes, or has to be closed for the reason that is returned."""
        try:
            async for frame in socket:
                if frame.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    page.allowance.spend(len(frame.data))
                    self.hear(page, parse(frame.data))
                    await asyncio.sleep(0)  # a stop may be waiting
        except InputError as error:
            return str(error)
        return ""

    async def _tell(self, socket: web.WebSocketResponse) -> None:
        version = 0
        with contextlib.suppress(ConnectionError):
            while True:
                version, sections = await self.stack.view.changes(version)
                await socket.send_json({"sections": sections})
                await asyncio.sleep(FRAME_S)

    def _visit(self, request: web.Request) -> contextlib.AbstractContextManager[Page]:
        return self._pages.visit(request.query.get("page", "")[:_MAX_NAME_LENGTH])

    def _forget(self, page: Page) -> None:
        self.cut_off(page)
        self._count_pages(page)

    def _count_pages(self, _page: Page) -> None:
        self.stack.watch(bool(self._pages.open))
        if self._classroom:
            self._classroom.attend(any(page.teaching for page in self._pages.open.values()))
