"""What every request must pass, since these pages move a robot."""

import hmac
import json
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Any, Final

from aiohttp import web
from aiohttp.http import HttpProcessingError

from gesture_perception.errors import InputError

Message = dict[str, Any]
Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

OPEN_ROUTE: Final = "static"  # the name of the one route that needs no token
MAX_MESSAGE_BYTES: Final = 256 * 1024
MESSAGES_A_SECOND: Final = 300  # a page sends about 30
_LARGEST_COUNTS_AS: Final = 250  # messages
HEADERS: Final = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Refusal(InputError):
    """Bad input with an HTTP status other than 400."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Allowance:
    """A token bucket that holds two seconds' worth. A long message counts as several."""

    def __init__(self, max_bytes: int = MAX_MESSAGE_BYTES) -> None:
        self.max_bytes = max_bytes
        self._left = self._most = 2.0 * MESSAGES_A_SECOND
        self._counted_at = time.monotonic()

    def spend(self, size: int) -> None:
        now = time.monotonic()
        self._left = min(self._most, self._left + (now - self._counted_at) * MESSAGES_A_SECOND)
        self._counted_at = now
        cost = 1 + _LARGEST_COUNTS_AS * size / self.max_bytes
        if cost > self._left:
            raise Refusal(429, f"Too many messages: the limit is {MESSAGES_A_SECOND} a second.")
        self._left -= cost


def parse(text: str | bytes) -> Message:
    try:
        message = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError("The message is not JSON.") from error
    if not isinstance(message, dict):
        raise InputError("The message is not a JSON object.")
    return message


async def read_message(request: web.Request, allowance: Allowance) -> Message:
    try:
        body = await request.clone(client_max_size=allowance.max_bytes).read()
    except web.HTTPRequestEntityTooLarge as error:
        raise Refusal(413, f"The message is too large: the limit is {allowance.max_bytes} bytes.") from error
    allowance.spend(len(body))
    return parse(body or "{}")


def guarded_app(token: str) -> web.Application:
    """An application whose routes need the token, and whose refusals are `{"error": reason}`."""

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            if request.match_info.route.name != OPEN_ROUTE:
                _admit(request, token)
            return await handler(request)
        except InputError as error:
            status = error.status if isinstance(error, Refusal) else 400
            return web.json_response({"error": str(error)}, status=status)

    async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(HEADERS)

    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    app = web.Application(middlewares=[guard])
    app.on_response_prepare.append(add_headers)
    return app


def _admit(request: web.Request, token: str) -> None:
    offered = request.query.get("token", "").encode(errors="replace")
    if not hmac.compare_digest(offered, token.encode()):
        raise Refusal(403, "This address is out of date or incomplete. Use the one in the terminal.")
    # Browsers always name the origin of a socket or a post. Other programs have none.
    own_origin = f"{request.scheme}://{request.host}"
    if request.headers.get("Origin", own_origin) != own_origin:
        raise Refusal(403, "Pages from elsewhere may not connect.")


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp would log a malformed request word for word, token and all."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))
