"""Real Chromium as a phone, with its emulated sensors playing recordings."""

import shutil
import time
from contextlib import contextmanager

import numpy as np
from playwright.sync_api import expect, sync_playwright

from support.ros import wait_until

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 Version/17.5 Safari/604.1"
)
UPRIGHT = np.array([0, 9.8, 0, 0, 0, 0])

expect.set_options(timeout=30_000)


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


class Tab:
    """A page whose controls are found by their accessible names. Any error in its scripts fails the test."""

    def __init__(self, browser, **options):
        self.context = browser.new_context(ignore_https_errors=True, **options)
        self.page, self._errors = self.context.new_page(), []
        self.page.on("pageerror", lambda error: self._errors.append(error))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, name):
        return self.page.get_by_label(name, exact=True)

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def state_is(self, state):
        expect(self.page.locator("#state")).to_have_text(state)

    def arm(self):
        """The robot may still be connecting, or the end of teaching on its way."""

        def armed():
            if self.page.locator("#state").inner_text() == "Disarmed":
                self.button("Arm").click()
                self.page.wait_for_timeout(300)
            return self.page.locator("#state").inner_text() == "Armed"

        wait_until(armed, "the robot to be armed")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()
        assert not self._errors


class Phone(Tab):
    def __init__(self, browser, *, ios=False, sockets=True, **options):
        agent = {"user_agent": IPHONE} if ios else {}
        super().__init__(browser, **{"viewport": {"width": 390, "height": 740}, **agent, **options})
        self._signs = np.array([-1 if ios else 1] * 3 + [1] * 3)
        self._devtools = self.context.new_cdp_session(self.page)
        for sensor in ("accelerometer", "linear-acceleration", "gyroscope"):
            self._devtools.send("Emulation.setSensorOverrideEnabled", {"enabled": True, "type": sensor})
        self._set("linear-acceleration", np.zeros(3))
        self.feel(UPRIGHT)
        if not sockets:
            self.page.route_web_socket("**/api/socket*", lambda socket: socket.close())

    def start(self, url):
        self.page.goto(url)
        self.button("Start").click()
        expect(self.button("Hold to gesture")).to_be_enabled()
        expect(self.page.locator("#state")).not_to_have_text("Connecting")

    def feel(self, sample):
        sample = np.nan_to_num(sample) * self._signs
        self._set("accelerometer", sample[:3])
        self._set("gyroscope", sample[3:])

    def move(self, take):
        """Play a recording in real time."""
        track, began = take.tracks["phone"], time.monotonic()
        while (t := track.t[0] + time.monotonic() - began) < track.t[-1]:
            self.feel(track.values[np.searchsorted(track.t, t)])
            time.sleep(0.008)

    def press(self, name):
        self.button(name).hover()
        self.page.mouse.down()

    def gesture(self, take, name="Hold to gesture"):
        self.feel(take.tracks["phone"].values[0])
        self.press(name)
        self.move(take)
        self.page.mouse.up()

    def teach(self, gesture, action, takes):
        self.field("Gesture name").fill(gesture)
        self.field("Action").select_option(label=action)
        for take in takes:
            self.gesture(take, "Hold to record a take")
        expect(self.button(f"Delete take {len(takes)} of {gesture}")).to_be_attached()
        self.sees(f"Saved a take of {gesture}.")

    def set_hidden(self, hidden):
        """Headless Chromium never hides a page, so this does to the document what hiding does."""
        self.page.evaluate(
            """hidden => {
                Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    def _set(self, sensor, xyz):
        reading = {"xyz": dict(zip("xyz", xyz.tolist(), strict=True))}
        self._devtools.send("Emulation.setSensorOverrideReadings", {"type": sensor, "reading": reading})
