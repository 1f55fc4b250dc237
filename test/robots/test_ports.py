import os
import socket
from contextlib import closing
from types import SimpleNamespace

import pytest
import usb.core
import usb.util

from gesture_perception.errors import InputError
from robot_bridge.ports import bluetooth, links, names
from robot_bridge.ports.names import find_port, open_port, why_not
from robot_bridge.ports.probe import ask_nxt
from robot_bridge.sim.nxt import SimulatedNxt
from robot_bridge.workshop import search
from support.robots import Simulator

PAIRED = "Device 00:16:53:0A:0B:0C Ada\nDevice 00:16:53:00:00:01 NXT\nDevice 00:16:53:00:00:02 NXT\n"


class UsbBrick:
    """pyusb's device, as far as it is used, in front of a simulated brick."""

    bus = 1

    def __init__(self, name, address):
        self.robot, self.address = SimulatedNxt(name=name), address
        self.replies = [bytes.fromhex("020d00 c0270900")]  # left over from another program

    def set_configuration(self):
        pass

    def write(self, endpoint, telegram, timeout):
        assert endpoint == 0x01
        self.robot.receive(len(telegram).to_bytes(2, "little") + telegram)
        if reply := self.robot.run_until(self.robot.now + 0.002)[2:]:
            self.replies.append(reply)

    def read(self, endpoint, size, timeout):
        assert endpoint == 0x82
        if not self.replies:
            raise usb.core.USBTimeoutError("timed out")
        return self.replies.pop(0)


@pytest.fixture(autouse=True)
def on_usb(tmp_path, monkeypatch):
    """A computer with three paired bricks, and on USB whatever the test plugs in."""
    (tmp_path / "bluetoothctl").write_text(f"#!/bin/sh\nprintf '{PAIRED}'\n")
    (tmp_path / "bluetoothctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(bluetooth, "TTYS", tmp_path)
    monkeypatch.setattr(names, "has_bluetooth_sockets", lambda: True)
    devices = []
    monkeypatch.setattr(usb.core, "find", lambda **_: devices)
    monkeypatch.setattr(usb.util, "dispose_resources", lambda _: None)
    return devices


def test_a_brick_is_chosen_by_its_name(on_usb):
    assert find_port("nxt", "ada") == "00:16:53:0A:0B:0C"
    on_usb += [UsbBrick("Grace", 4), UsbBrick("Ada", 5)]
    assert find_port("nxt", "ada") == "usb:1.5"


@pytest.mark.parametrize(
    ("robot", "port", "cause"),
    [
        ("nxt", "Bob", "Paired: Ada, NXT"),
        ("nxt", "NXT", "Use one of 00:16:53:00:00:01, 00:16:53:00:00:02"),
        ("nxt", "usb", "no such brick"),
        ("create2", "usb", "/dev/ttyUSB0"),
        ("create2", "/no/such/tty", "no such port"),
        ("create2", __file__, "not a serial port"),
    ],
)
def test_a_port_that_cannot_be_meant_is_refused(robot, port, cause):
    with pytest.raises(InputError, match=f"^{port}: .*{cause}"):
        find_port(robot, port)


def test_a_python_without_bluetooth_is_told_to_bind_a_device_and_then_uses_it(tmp_path, monkeypatch):
    monkeypatch.setattr(names, "has_bluetooth_sockets", lambda: False)
    with pytest.raises(InputError, match="sudo rfcomm bind 0 00:16:53:0A:0B:0C"):
        find_port("nxt", "Ada")
    (tmp_path / "rfcomm77").mkdir()
    (tmp_path / "rfcomm77" / "address").write_text("00:16:53:0a:0b:0c\n")
    assert bluetooth.bound_device("00:16:53:0A:0B:0C") == "/dev/rfcomm77"


def test_an_address_is_reached_on_rfcomm_channel_1(monkeypatch):
    ours, theirs = socket.socketpair()
    calls = []
    radio = SimpleNamespace(
        settimeout=calls.append, connect=calls.append, fileno=ours.fileno, close=ours.close
    )
    module = SimpleNamespace(AF_BLUETOOTH=31, SOCK_STREAM=1, BTPROTO_RFCOMM=3, socket=lambda *_: radio)
    monkeypatch.setattr(links, "socket", module)
    with theirs, closing(open_port("00:16:53:0A:0B:0C", 0)) as link:
        link.write(b"hello")
        assert theirs.recv(9) == b"hello"
    assert calls == [links.CONNECT_S, ("00:16:53:0A:0B:0C", 1)]


def test_usb_carries_telegrams_without_their_length_and_the_last_halt_arrives(on_usb):
    on_usb.append(brick := UsbBrick("Ada", 5))
    with closing(open_port(find_port("nxt", "usb"), 0)) as link:
        assert ask_nxt(link) == ("nxt", 8.0, "Ada", (1, 29))
        link.write(
            bytes.fromhex(
                "0c00 8004 01 32 07 01 00 20 68010000 0200 000b 0c00 8004 ff 00 07 01 00 20 00000000"
            )
        )
    assert brick.robot.motors[1].settings == (0, 7, 1, 0, 0x20, 0)


def test_a_port_that_the_user_may_not_open_names_the_group(tmp_path, monkeypatch):
    with Simulator("create2", tmp_path) as sim, pytest.raises(InputError, match="usermod -aG dialout"):
        monkeypatch.setattr(names.os, "access", lambda *_: False)  # root may open anything
        find_port("create2", str(sim.port))


def test_a_port_has_one_owner(tmp_path):
    with Simulator("create2", tmp_path) as sim, closing(open_port(str(sim.port), 115200)):
        with pytest.raises(OSError) as failure:
            open_port(str(sim.port), 115200)
        assert "in use by another program" in why_not(str(sim.port), failure.value)


@pytest.mark.live
def test_the_search_asks_robots_cables_and_only_lists_other_devices(tmp_path, monkeypatch, on_usb):
    on_usb.append(UsbBrick("Grace", 4))
    monkeypatch.setattr(names, "has_bluetooth_sockets", lambda: False)
    with Simulator("create2", tmp_path) as create, Simulator("create1", tmp_path) as other:
        (tmp_path / "ttyUSB0").symlink_to(create.port)
        ports = [SimpleNamespace(device=str(path), hwid="USB") for path in (tmp_path / "ttyUSB0", other.port)]
        monkeypatch.setattr(search, "comports", lambda: ports)
        found = "\n".join(finding.what for finding in search.search_for_robots())
    for expected in (
        "ttyUSB0: Create 2",
        "usb:1.4: NXT 'Grace'",
        "rfcomm bind",
        "create1.port was not asked",
    ):
        assert expected in found
    assert other.received == b""
