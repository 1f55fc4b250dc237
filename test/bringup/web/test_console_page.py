"""The console in real Chromium."""

import pytest
from diagnostic_msgs.msg import DiagnosticArray
from playwright.sync_api import expect

from gesture_perception.files.folders import read_lessons
from gesture_perception.joints import JOINT_INDEX
from gesture_perception.messages import rows_of
from gesture_perception.performer import Performer
from gesture_perception.ros.node import LATCHED
from support.browser import Tab
from support.ros import wait_until
from support.runs import Run
from support.sensing import LiveSensor

pytestmark = pytest.mark.live


def test_a_visitor_drives_the_demo_by_keyboard(ros, browser):
    stack = Run(ros, "--sensor", "demo", "--loop", "--armed")
    with Tab(browser) as console:
        page = console.page
        page.goto(stack.first("console_url"))
        console.state_is("Armed")
        console.button("circle clockwise").press("Enter")
        expect(page.get_by_role("cell", name="circle clockwise")).to_be_visible()
        console.state_is("Moving")
        expect(page.locator("#pose")).to_contain_text("heading -")
        page.keyboard.press("Escape")
        console.sees("Stopped")
        for shown in ("Battery", "none of these"):
            console.sees(shown)
        expect(page.locator("#skeleton .bone")).to_have_count(19)
        expect(console.button("Teach")).to_be_hidden()
        console.button("Disarm").press("Space")
        console.state_is("Disarmed")
        stack.end()
        console.state_is("Offline")
        expect(console.button("Arm")).to_be_disabled()


def test_the_console_checks_mirroring_and_teaches_a_camera(ros, browser, tmp_path):
    takes, performer = tmp_path / "takes", Performer(1)
    vocabulary = ros.collect(DiagnosticArray, "gesture/vocabulary", LATCHED)
    stack = Run(ros, "--sensor", "topics", "--takes", takes)
    with LiveSensor(ros, "skeleton") as camera, Tab(browser) as console:
        console.page.goto(stack.first("console_url"))
        rest = camera.pose
        for hand, verdict in (("hand_left", "add --mirrored"), ("hand_right", "set correctly")):
            raised = rest.copy()
            raised[JOINT_INDEX[hand], 1] = rest[JOINT_INDEX["head"], 1]
            camera.pose = raised
            console.button("Check mirroring").click()
            console.sees(verdict)
        camera.pose = rest

        console.button("Teach").click()
        console.sees("Gestures are being taught")
        console.field("Task name").fill("say hello")
        console.button("Start demonstration").click()
        camera.play(performer.take("wave", "skeleton"))
        expect(console.button("Remove step 1, wave")).to_be_visible()
        console.button("Save task").click()
        console.sees("Saved a demonstration of say hello.")
        assert (takes / "tasks.csv").read_text().split() == ["task,gestures", "say_hello,wave"]

        console.field("Gesture name").fill("grüßen")
        console.field("Length").select_option(label="2 seconds")
        console.button("Record a take").click()
        expect(console.page.locator("#cue")).to_have_text("Go")
        camera.play(performer.take("push", "skeleton"))
        console.sees("Saved a take of grüßen.")
        console.sees("Give 2 more takes.")
        assert read_lessons(takes).takes["grüßen"][0].sensors == ("skeleton",)
        wait_until(lambda: vocabulary and "grüßen" in dict(rows_of(vocabulary[-1])))
        console.field("Action").select_option(label="Turn left")
        console.sees("Action saved.")
        expect(console.page.locator("#lessons")).to_contain_text("Turn left")
        console.field("Gesture name").fill("other")
        expect(console.field("Action")).to_have_value("")

        console.button("Delete take 1 of grüßen").click()
        console.sees("Deleted the take.")
        wait_until(lambda: "grüßen" not in dict(rows_of(vocabulary[-1])))
        console.button("Drive").click()
        console.button("Arm").click()
        console.state_is("Armed")
