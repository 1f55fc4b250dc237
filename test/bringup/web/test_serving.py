"""Ports, addresses and certificates."""

import os
import socket
import ssl
import stat
import time
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import psutil
import pytest
from cryptography import x509
from std_srvs.srv import Trigger

from gesture_bringup.web.address import invitation, likeliest_address, open_port, public_name
from gesture_bringup.web.certificate import tls_context
from gesture_perception.errors import InputError
from support.ros import wait_until
from support.web import Visitor, fetch, start_page_node


def own_certificate(name="127.0.0.1"):
    tls_context(name)
    return next(Path(os.environ["XDG_STATE_HOME"]).rglob(f"{name}.pem"))


def test_the_certificate_is_private_kept_and_renewed():
    path = own_certificate()
    made = path.read_bytes()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    names = x509.load_pem_x509_certificate(made).extensions.get_extension_for_class(
        x509.SubjectAlternativeName
    )
    assert [str(name.value) for name in names.value] == ["127.0.0.1"]
    assert own_certificate().read_bytes() == made
    os.utime(path, (0, 0))
    assert own_certificate().read_bytes() != made


def test_a_bad_certificate_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.pem: No such file"):
        tls_context("host", str(tmp_path / "absent.pem"))
    (tmp_path / "notes.pem").write_text("hello")
    with pytest.raises(InputError, match=r"notes\.pem: not a PEM certificate"):
        tls_context("host", str(tmp_path / "notes.pem"))


@pytest.mark.live
def test_the_users_own_certificate_is_served(ros, tmp_path):
    key, mark, rest = own_certificate("robot.lab").read_text().partition("-----BEGIN CERTIFICATE")
    (tmp_path / "key.pem").write_text(key)
    (tmp_path / "own.pem").write_text(mark + rest)
    node = start_page_node(ros, "phone", certificate=tmp_path / "own.pem", key=tmp_path / "key.pem")
    assert (
        ssl.get_server_certificate(("127.0.0.1", Visitor(node.first("phone_url")).address.port))
        == mark + rest
    )


def test_a_chosen_port_that_is_taken_is_an_error_and_a_default_one_gives_way():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"port {port}"):
            open_port("127.0.0.1", port, or_any=False)
        with open_port("127.0.0.1", port, or_any=True) as other:
            assert other.getsockname()[1] != port


@pytest.mark.live
@pytest.mark.parametrize("name", ["phone", "console"])
def test_two_nodes_with_the_default_port_both_serve(ros, name):
    nodes = [start_page_node(ros, name, port=None) for _ in range(2)]
    visitors = [Visitor(node.first(f"{name}_url")) for node in nodes]
    assert [visitor.post("stop")[0] for visitor in visitors] == [200, 200]


@pytest.mark.live
def test_the_console_hears_the_busy_topics_only_while_a_page_is_open(ros):
    visitor = Visitor(start_page_node(ros, "console").first("console_url"))

    def listened_to():
        topics = ("skeleton", "phone/imu", "odom", "pilot/state")
        return {ros.node.count_subscribers(f"{ros.namespace}/{topic}") for topic in topics}

    wait_until(lambda: ros.node.count_subscribers(f"{ros.namespace}/gesture/events"))
    assert listened_to() == {0}
    wait_until(lambda: visitor.post("send", {"messages": []}) and listened_to() == {1})
    wait_until(lambda: listened_to() == {0})
    assert fetch("POST", visitor.url("take"))[0] == 404  # it was given no gesture folder


@pytest.mark.live
def test_a_page_asks_again_to_disarm_but_never_to_arm(ros):
    asked = []

    def serve(name, request, response):
        asked.append(name)
        time.sleep(2.5 * (name == "arm"))
        return Trigger.Response(success=True)

    ros.node.create_service(Trigger, "arm", partial(serve, "arm"))
    disarm = ros.node.create_service(Trigger, "disarm", partial(serve, "disarm"))
    disarm.send_response = lambda *_: delattr(disarm, "send_response")  # the first answer is lost
    visitor = Visitor(start_page_node(ros, "console").first("console_url"))
    wait_until(lambda: ros.node.count_clients(f"{ros.namespace}/disarm"), "the console")
    wait_until(lambda: visitor.post("disarm")[0] == 200, "the disarming", seconds=20)
    assert asked.count("disarm") >= 2
    assert visitor.post("arm")[0] == visitor.post("disarm")[0] == 200
    assert asked.count("arm") == 1


@pytest.mark.parametrize(
    ("addresses", "best"),
    [
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.2", "wlp2s0": "10.0.1.2"}, "10.0.1.2"),
        ({"lo": "127.0.0.1", "br-1": "172.18.0.1", "wlan0": "169.254.1.1", "enp3s0": "10.0.0.2"}, "10.0.0.2"),
        ({"lo": "127.0.0.1", "tun0": "10.8.0.2"}, "10.8.0.2"),
        ({}, "127.0.0.1"),
    ],
)
def test_the_address_for_the_phone_is_the_likeliest(addresses, best):
    assert likeliest_address(addresses) == best


def test_finding_the_address_opens_no_socket(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    own = {address.address for addresses in psutil.net_if_addrs().values() for address in addresses}
    assert public_name("0.0.0.0") in own


def test_the_printed_code_scans_as_the_address():
    url = "https://192.168.1.20:8743/?token=DAiHQQJ8WMrbytSQU3eq2Q"
    *lines, words = invitation(url).splitlines()
    lit = [[cell in half for cell in line] for line in lines for half in ("█▀", "█▄")]
    picture = np.pad(np.kron(lit, np.full((8, 8), 255)), 16, constant_values=255).astype(np.uint8)
    assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == url
    assert words.endswith(url)
    assert "Is it on a network?" in invitation(url.replace("192.168.1.20", "127.0.0.1"))
