"""The phone page in real Chromium, from emulated sensors to the wheels of a simulated NXT."""

import math

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from playwright.sync_api import expect
from sensor_msgs.msg import Imu, Joy

from gesture_perception.files.folders import read_lessons
from gesture_perception.messages import phone_of
from gesture_perception.performer import Performer
from gesture_perception.ros.keyed import keyed
from gesture_perception.ros.sensors import stamp_at
from support.browser import Phone
from support.robots import Simulator
from support.ros import wait_until
from support.runs import Run
from support.shared import SHARED, as_recording, dataset
from support.web import start_page_node

pytestmark = pytest.mark.live

ACTIONS = {"zed": "Turn left", "ell": "Back up 0.25 m", "vee": "Turn right"}


def four_takes_each():
    if not SHARED.is_dir():
        performer = Performer(3)
        shapes = zip(ACTIONS, ("triangle", "corner", "square"), strict=True)
        return {name: [performer.take(shape, "phone") for _ in range(4)] for name, shape in shapes}
    recordings = dataset("letters").of(["3"])
    return {
        name: [as_recording(take) for take in recordings if take.label == f"letter_{letter}"][2:6]
        for name, letter in zip(ACTIONS, "zlv", strict=True)
    }


def run_with_phone(ros, robot, takes):
    return Run(
        ros, "--phone", "--host", "127.0.0.1", "--takes", takes, "--robot", "nxt", "--port", robot.port
    )


@pytest.mark.parametrize(
    "kind", [{}, {"ios": True, "sockets": False}], ids=["android", "ios_without_sockets"]
)
def test_gestures_taught_on_the_phone_drive_the_nxt_after_a_restart(ros, browser, tmp_path, kind):
    takes, folder = four_takes_each(), tmp_path / "takes"
    with Simulator("nxt", tmp_path) as robot, Phone(browser, **kind) as phone:
        stack = run_with_phone(ros, robot, folder)
        phone.start(stack.first("phone_url"))
        phone.arm()
        phone.button("Teach").click()
        phone.state_is("Disarmed")
        for name, action in ACTIONS.items():
            phone.teach(name, action, takes[name][:3])
        stack.end()
        assert not robot.starts_after(0)
        for name, saved in read_lessons(folder).takes.items():
            means = [
                [take.tracks["phone"].values[:, :3].mean(axis=0) for take in each[:3]]
                for each in (saved, takes[name])
            ]
            np.testing.assert_allclose(*means, atol=2)

        stack = run_with_phone(ros, robot, folder)
        phone.start(stack.first("phone_url"))
        expect(phone.page.locator("body")).to_contain_text("zed")  # so the recognizer is heard
        phone.arm()
        for name, pose in zip(ACTIONS, [(0, 0, 90), (0, -0.25, 90), (0, -0.25, 0)], strict=True):
            phone.gesture(takes[name][3])
            expect(phone.page.locator("#gesture")).to_have_text(name)
            phone.state_is("Moving")
            phone.state_is("Armed")
            assert math.dist(robot.pose[:2], pose[:2]) < 0.04
            assert robot.degrees == pytest.approx(pose[2], abs=9)
        assert stack.all("gesture") == list(ACTIONS)


def test_each_way_of_letting_go_halts_a_robot_that_would_drive_for_ever(ros, browser, tmp_path):
    (tmp_path / "actions.yaml").write_text("gestures: {swipe_up: {cruise: ahead}}")
    performer = Performer(1)
    with Simulator("nxt", tmp_path) as robot, Phone(browser) as phone:
        stack = run_with_phone(ros, robot, tmp_path)
        phone.start(stack.first("phone_url"))

        def set_off(perform=phone.gesture):
            phone.arm()
            phone.page.wait_for_timeout(400)  # gestures straight after a stop are ignored
            perform(performer.take("swipe_up", "phone"))
            robot.wait_until_driven()
            phone.state_is("Moving")

        set_off()
        phone.button("Stop").click()
        robot.wait_until_still()

        set_off()
        phone.set_hidden(True)
        robot.wait_until_still()
        phone.set_hidden(False)

        phone.field("Hands-free").check()
        set_off(phone.move)
        phone.page.goto("about:blank")
        robot.wait_until_still()


@pytest.fixture
def node(ros, tmp_path):
    """The address of a phone node with no stack behind it."""
    return start_page_node(ros, "phone", takes=tmp_path / "takes").first("phone_url")


@pytest.mark.parametrize("kind", [{"ios": True}, {"sockets": False}], ids=["ios", "without_sockets"])
def test_motion_arrives_in_si_units_with_gravity_upward(ros, browser, node, kind):
    samples, felt = ros.collect(Imu, "phone/imu"), np.array([1.0, -2.0, 9.5, 0.5, -1.0, 2.0])
    with Phone(browser, **kind) as phone:
        phone.start(node)
        phone.feel(felt)
        wait_until(lambda: samples and np.allclose(phone_of(samples[-1]), felt, atol=0.01))


def test_the_page_asks_for_motion_keeps_the_screen_awake_and_buzzes(ros, browser, node):
    with Phone(browser) as phone:
        phone.page.add_init_script(
            """window.calls = [];
            DeviceMotionEvent.requestPermission = async () => {
                calls.push(navigator.userActivation.isActive ? "asked in a tap" : "asked");
                return calls.length > 1 ? "granted" : "denied";
            };
            navigator.wakeLock.request = async () => calls.push("awake");
            navigator.vibrate = () => calls.push("buzz");"""
        )
        requested = []
        phone.page.on("request", lambda request: requested.append(request.url))
        phone.page.goto(node)
        phone.button("Start").click()
        phone.sees("Motion was not allowed")
        phone.button("Start").click()
        expect(phone.button("Hold to gesture")).to_be_focused()
        tap = "pad => { pad.onkeydown({key: ' '}); pad.onkeyup({key: ' '}); }"
        phone.button("Hold to gesture").evaluate(tap)
        phone.sees("Keep it held")
        phone.set_hidden(True)
        phone.set_hidden(False)
        name = "<img src=x onerror=calls.push(1)>"
        events = ros.publisher(DiagnosticArray, "gesture/events")
        events.publish(keyed(stamp_at(0), [(name, {"confidence": 0.9})]))
        phone.sees(name)
        assert phone.page.evaluate("calls") == ["asked in a tap"] * 2 + ["awake"] * 2 + ["buzz"]
        assert all(url.startswith(node.partition("?")[0]) for url in requested)


def test_a_cut_link_abandons_the_gesture_and_mends_itself(ros, browser, node):
    buttons, samples = ros.collect(Joy, "phone/buttons"), ros.collect(Imu, "phone/imu")
    with Phone(browser) as phone, Phone(browser) as other:
        phone.page.add_init_script(
            "window.WebSocket = class extends WebSocket { constructor(url) { window.socket = super(url); } };"
        )
        phone.start(node)
        wait_until(lambda: samples)
        other.page.goto(node)
        other.sees("Another phone is driving")
        phone.page.keyboard.down("Space")
        wait_until(lambda: buttons)
        phone.page.evaluate("socket.close()")
        wait_until(lambda: len(buttons) == 3)
        samples.clear()
        wait_until(lambda: len(samples) > 10, "the page to connect again")
        phone.page.wait_for_timeout(400)  # a shorter hold is a tap
        phone.page.keyboard.up("Space")
        phone.sees("Not recognised")
        assert [list(joy.buttons) for joy in buttons] == [[1, 0], [0, 1], [0, 0]]

        other.page.goto(node + "stale")
        other.sees("This address is out of date")
