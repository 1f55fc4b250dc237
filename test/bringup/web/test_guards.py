"""Each guard of the pages, tried on the real nodes on loopback."""

import asyncio
import contextlib
import hmac
import json
import socket
import ssl
import time
from types import SimpleNamespace

import aiohttp
import psutil
import pytest
from aiohttp.test_utils import TestClient, TestServer
from sensor_msgs.msg import Imu
from std_msgs.msg import Empty

from gesture_bringup.web.guards import MAX_MESSAGE_BYTES, guarded_app
from gesture_bringup.web.pages import MAX_PAGES
from gesture_perception.files.recordings import read_recording
from support.ros import Ros, wait_until
from support.web import Visitor, fetch, loop_thread, motion, session, start_page_node

pytestmark = pytest.mark.live

POSTS = ["stop", "arm", "disarm", "send", "take", "delete", "action", "task", "perform", "unknown"]
TAKE = [[step / 50, step % 7, 9.8, 0, 0, 0, 0] for step in range(50)]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guards")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(folder / "state"))
        patch.setenv("ROS_LOG_DIR", str(folder / "log"))
        with Ros(folder) as ros:
            takes = folder / "takes"
            phone = start_page_node(ros, "phone", takes=takes)
            console = start_page_node(ros, "console", takes=takes, performer=True, host=None)
            urls = {"phone": phone.first("phone_url"), "console": console.first("console_url")}
            stops, samples = ros.collect(Empty, "stop"), ros.collect(Imu, "phone/imu")
            for url in urls.values():
                stops.clear()
                wait_until(lambda url=url: Visitor(url).post("stop") and stops, "the probe to be heard")
            time.sleep(0.3)
            yield SimpleNamespace(
                folder=folder, urls=urls, stops=stops, samples=samples, console=console, phone=phone
            )


@pytest.fixture(params=["phone", "console"])
def visitor(request, stack):
    return Visitor(stack.urls[request.param])


@pytest.fixture
def phone(stack):
    return Visitor(stack.urls["phone"])


def on_socket(visitor, talk, **options):
    async def connect():
        async with session() as client, client.ws_connect(visitor.url("socket"), **options) as link:
            return await talk(link)

    with loop_thread() as run:
        return run(connect())


async def closing(link):
    while (frame := await link.receive()).type == aiohttp.WSMsgType.TEXT:
        pass
    return frame.data, frame.extra


@pytest.mark.parametrize("query", [{}, {"token": "wrong"}, {"token": "é"}])
def test_every_route_but_the_files_needs_the_token(visitor, query):
    for method, route in [("GET", "view"), ("GET", "socket"), *(("POST", route) for route in POSTS)]:
        status, answer = fetch(method, visitor.url(route).with_query(query))
        assert (status, "out of date" in answer["error"]) == (403, True), route
    assert fetch("GET", visitor.address.with_path("/"))[0] == 200
    assert fetch("GET", visitor.address.with_path("/static/link.js"))[0] == 200


def test_tokens_are_long_and_differ(stack):
    first, second = (Visitor(url).address.query["token"] for url in stack.urls.values())
    assert first != second
    assert min(len(first), len(second)) >= 22


def test_the_token_is_compared_in_constant_time(monkeypatch):
    compared = []
    monkeypatch.setattr(hmac, "compare_digest", lambda *pair: compared.append(pair))

    async def ask():
        async with TestClient(TestServer(guarded_app("right"), host="127.0.0.1")) as client:
            return (await client.get("/anything?token=right")).status

    with loop_thread() as run:
        assert run(ask()) == 403
    assert compared == [(b"right", b"right")]


def test_only_the_pages_own_files_are_served(visitor):
    for path in ("/static/..%2Fguards.py", "/static/%2E%2E", "/static/guards.py"):
        assert fetch("GET", visitor.address.with_path(path, encoded=True))[0] in (403, 404)


def test_a_page_from_elsewhere_is_refused_even_with_the_token(visitor):
    for origin in (str(visitor.address.origin().with_port(1)), "null"):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            on_socket(visitor, closing, origin=origin)
        assert visitor.post("arm", headers={"Origin": origin})[0] == 403
    own = str(visitor.address.origin())
    assert "sections" in on_socket(visitor, lambda link: link.receive_json(), origin=own)


def test_the_console_listens_on_loopback_only(stack):
    connections = psutil.Process(stack.console.process.pid).net_connections("tcp")
    assert [each.laddr.ip for each in connections if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]


def test_one_phone_drives_and_any_may_stop(stack, phone):
    other = Visitor(stack.urls["phone"])

    def heard(x):
        return any(sample.linear_acceleration.x == x for sample in list(stack.samples))

    wait_until(lambda: phone.post("send", {"messages": [motion(1.0)]}) and heard(1.0))
    other.post("send", {"messages": [motion(2.0)]})
    assert other.post("arm") == (409, {"error": "Another phone is driving."})
    stack.stops.clear()
    assert other.post("stop")[0] == 200
    wait_until(lambda: stack.stops)
    wait_until(lambda: phone.post("send", {"messages": [motion(3.0)]}) and heard(3.0))
    assert not heard(2.0)
    phone.post("send", {"messages": [{"leave": True}]})
    wait_until(lambda: other.post("send", {"messages": [motion(4.0)]}) and heard(4.0))
    other.post("send", {"messages": [{"leave": True}]})


def test_names_cannot_leave_the_gesture_folder(stack, phone):
    (stack.folder / "outside.csv").write_text("keep")
    for name in (
        "../out",
        str(stack.folder / "out"),
        "..",
        "a\\b",
        "_idle",
        "=1+1",
        "<b>",
        "a\0",
        "\ud800",
        5,
    ):
        assert phone.post("take", {"gesture": name, "samples": TAKE})[0] == 400, name
        assert phone.post("task", {"task": name, "gestures": ["wave"]})[0] == 400, name
    assert phone.post("delete", {"gesture": "..", "file": "outside.csv"})[0] == 400
    assert [path.name for path in stack.folder.rglob("*.csv")] == ["outside.csv"]


def test_a_take_is_on_disk_when_acknowledged_even_with_no_recognizer(stack, phone):
    status, answer = phone.post("take", {"gesture": "größer Kreis", "samples": TAKE})
    assert (status, answer["gesture"]) == (200, "größer_Kreis")
    assert "recognizer is not running" in answer["warning"]
    saved = stack.folder / "takes" / "größer_Kreis" / answer["file"]
    assert read_recording(saved).tracks["phone"].values[:, 0].tolist() == [row[1] for row in TAKE]
    saved.unlink()


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff", b"[" * 100_000, b'{"messages": [1]}', b"{}"], ids=len)
def test_a_malformed_post_gets_a_plain_refusal(visitor, body):
    for route in ("send", "take", "delete", "action", "task"):
        status, answer = fetch("POST", visitor.url(route), data=body)
        assert (status, answer["error"][-1]) == (400, "."), route


def test_a_message_that_is_too_large_is_refused(visitor):
    status, answer = visitor.post("send", {"messages": [], "padding": "x" * MAX_MESSAGE_BYTES})
    assert (status, str(MAX_MESSAGE_BYTES) in answer["error"]) == (413, True)

    async def talk(link):
        await link.send_str("x" * (MAX_MESSAGE_BYTES + 1))
        return await closing(link)

    assert on_socket(visitor, talk)[0] == aiohttp.WSCloseCode.MESSAGE_TOO_BIG


def test_a_flooded_socket_is_closed_with_the_reason(visitor):
    async def talk(link):
        closed = asyncio.create_task(closing(link))
        with contextlib.suppress(ConnectionError):
            while not closed.done():
                await link.send_str("{}")
                await asyncio.sleep(0)
        return await closed

    code, reason = on_socket(visitor, talk)
    assert (code, reason.startswith("Too many messages")) == (aiohttp.WSCloseCode.POLICY_VIOLATION, True)


def test_a_page_that_is_refused_for_flooding_can_still_stop(stack, visitor):
    heavy = {"messages": [], "padding": "x" * 200_000}
    wait_until(lambda: visitor.post("send", heavy)[0] == 429, "a refusal")
    stack.stops.clear()
    assert visitor.post("stop", heavy)[0] == 200
    wait_until(lambda: stack.stops)


def test_a_stop_overtakes_a_flood_that_was_sent_before_it(stack, phone):
    """Each flooding page's backlog ends in a message that gets its socket closed."""

    async def race():
        async with session() as client:
            flooders = [Visitor(stack.urls["phone"]) for _ in range(10)]
            links = [await client.ws_connect(flooder.url("socket")) for flooder in flooders]
            await (await client.post(phone.url("stop"))).read()  # opens the connection, as a page has it
            backlog = [json.dumps(motion())] * 450 + ["the end"]
            closings = [asyncio.create_task(closing(link)) for link in links]
            node.suspend()
            try:
                for link in links:
                    for text in backlog:
                        await link.send_str(text)
                stopping = asyncio.create_task(client.post(phone.url("stop")))
                await asyncio.sleep(0.05)
            finally:
                node.resume()
            assert (await stopping).status == 200
            finished_first = sum(task.done() for task in closings)
            await asyncio.gather(*closings)
            return finished_first

    node = psutil.Process(stack.phone.process.pid)
    with loop_thread() as run:
        assert run(race()) == 0


def test_the_token_stays_out_of_the_logs(stack):
    for url in stack.urls.values():
        address = Visitor(url).address
        token = address.query["token"]
        link = socket.create_connection(("127.0.0.1", address.port))
        if address.scheme == "https":
            (certificate,) = (stack.folder / "state").rglob("*.pem")
            link = ssl.create_default_context(cafile=certificate).wrap_socket(
                link, server_hostname="127.0.0.1"
            )
        with link:
            link.sendall(f"GET /?token={token} and a slip HTTP/1.1\r\n\r\n".encode())
            assert b" 400 " in link.recv(100)
        errors = "\n".join([*stack.phone.errors, *stack.console.errors])
        logs = [log.read_text() for log in (stack.folder / "log").rglob("*.log")]
        assert not any(token in text for text in [errors, *logs])
        assert "Traceback" not in errors


def test_the_number_of_pages_is_capped_but_not_their_stops(stack):
    url = stack.urls["console"]

    async def crowd():
        async with session() as client:
            for _ in range(MAX_PAGES + 1):
                try:
                    links.append(await client.ws_connect(Visitor(url).url("socket")))
                except aiohttp.WSServerHandshakeError as refusal:
                    return refusal.status, (await client.post(Visitor(url).url("stop"))).status
        return None

    links = []
    with loop_thread() as run:
        assert run(crowd()) == (429, 200)
    wait_until(lambda: Visitor(url).post("send", {"messages": []})[0] == 200, "room for a page")
