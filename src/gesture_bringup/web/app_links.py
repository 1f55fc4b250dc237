"""Connections to the apps that stand in for the page."""

import asyncio
import time
from collections.abc import Callable
from typing import Final

import aiohttp
from aiohttp import web

from gesture_bringup.web.guards import MAX_MESSAGE_BYTES, Allowance, Refusal, guarded_app, parse, read_message
from gesture_perception.errors import InputError
from gesture_perception.phone import phyphox, sensor_server
from gesture_perception.phone.apps import App
from gesture_perception.phone.remote import Remote
from gesture_perception.phone.report import Report
from gesture_perception.phone.sensor_logger import SensorLogger

PUSH_PATH: Final = "/push"
RETRY_S: Final = 1.0
POLL_S: Final = 0.03
PATIENCE_S: Final = 3.0
MAX_BATCH_BYTES: Final = 2 * 1024 * 1024  # a second of all of a phone's sensors
MAX_ANSWER_BYTES: Final = 16 * 1024 * 1024  # phyphox may send its whole measurement unasked


class AppLink:
    """Feeds the remote from one app. `say` is told what is wrong, and "" when all is well again."""

    def __init__(self, app: App, remote: Remote, say: Callable[[str], None]) -> None:
        self._app, self._remote, self._say = app, remote, say
        self._has_gyroscope = True
        self._started = False
        self._session = ""
        self._logger: SensorLogger | None = None

    async def follow(self) -> None:
        """Stay connected to an app that is a server, for ever."""
        read = self._poll_phyphox if self._app.name == "phyphox" else self._hear_sensor_server
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=PATIENCE_S)) as client:
            while True:
                try:
                    await read(client)
                except InputError as error:
                    self._say(str(error))
                except (aiohttp.ClientError, asyncio.TimeoutError):
                    self._say(f"{self._app.name} does not answer at {self._app.url}. Is its server on?")
                self._remote.leave(self._session, time.monotonic())
                await asyncio.sleep(RETRY_S)

    def receiver(self, token: str) -> web.Application:
        """The server to which Sensor Logger pushes."""
        allowance = Allowance(MAX_BATCH_BYTES)

        async def push(request: web.Request) -> web.StreamResponse:
            batch = await read_message(request, allowance)
            try:
                self._pass_on(self._logger_for(str(batch.get("sessionId"))).read(batch))
            except InputError as error:
                self._say(str(error))
                raise
            return web.json_response({})

        server = guarded_app(token)
        server.router.add_post(PUSH_PATH, push)
        return server

    def _logger_for(self, session: str) -> SensorLogger:
        if self._remote.driver not in (None, session):
            raise Refusal(409, "Another recording is driving.")
        if self._logger is None or session != self._session:
            self._remote.leave(self._session, time.monotonic())
            self._session, self._logger = session, SensorLogger(negated=self._app.name.endswith("-ios"))
        return self._logger

    async def _hear_sensor_server(self, client: aiohttp.ClientSession) -> None:
        path = sensor_server.BOTH_SENSORS if self._has_gyroscope else sensor_server.ACCELEROMETER_ALONE
        messages = sensor_server.SensorServer()
        async with client.ws_connect(self._app.url + path, max_msg_size=MAX_MESSAGE_BYTES) as socket:
            while (frame := await socket.receive(PATIENCE_S)).type == aiohttp.WSMsgType.TEXT:
                self._pass_on(messages.read(frame.data))
                await asyncio.sleep(0)  # a stop may be waiting
        if frame.data == sensor_server.NO_SUCH_SENSOR and self._has_gyroscope:
            self._has_gyroscope = False
        else:
            raise InputError("SensorServer has closed the connection.")

    async def _poll_phyphox(self, client: aiohttp.ClientSession) -> None:
        if not self._started:  # only once: a later pause is the user's wish
            await self._get(client, phyphox.START, {})
            self._started = True
        measurement = phyphox.Phyphox()
        answered_at = time.monotonic()
        while time.monotonic() - answered_at < PATIENCE_S:
            if report := measurement.read(parse(await self._get(client, "/get", measurement.question()))):
                self._pass_on(report)
                answered_at = time.monotonic()
            await asyncio.sleep(POLL_S)
        raise InputError("phyphox has nothing new.")  # clearing its data sets its clock back

    async def _get(self, client: aiohttp.ClientSession, path: str, query: dict[str, str]) -> bytes:
        async with client.get(self._app.url + path, params=query, allow_redirects=False) as response:
            response.raise_for_status()
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > MAX_ANSWER_BYTES:
                    raise InputError("phyphox sends too much at once. Clear its data.")
            return bytes(body)

    def _pass_on(self, report: Report | None) -> None:
        if report:
            self._remote.receive(self._session, report, time.monotonic())
            self._say("The app's data arrives too late to use." if self._remote.lagging else "")
