"""The phone page

Headless Chromium with emulated sensors opens the page of `gesture run --phone` on loopback, and drives a
simulated NXT behind a pseudo-terminal with the `builtin` model. A time runs from the browser's stamp on the
pointer event to the arrival of the motor command at the robot's end of the port, before any radio delay.
The flood is ten other pages that send motion as fast as they can, reconnecting whenever they are refused.
A take counts as in use when the page is told so. The ratio is the goal over the median.
"""

import asyncio
import contextlib
import multiprocessing
import os
import re
import tempfile
import time
from pathlib import Path

import aiohttp
import numpy as np

from gesture_perception.performer import Performer
from support.browser import Phone, chromium
from support.isolation import claim_domain
from support.robots import Simulator
from support.ros import Ros, wait_until
from support.runs import Run
from support.web import Visitor, motion, session

ROUNDS = 7
MOTOR_ON = re.compile(rb"\x0c\x00\x80\x04.[^\x00]", re.DOTALL)  # SetOutputState with some power
MOTOR_OFF = re.compile(rb"\x0c\x00\x80\x04.\x00", re.DOTALL)
NOTE_POINTER = """for (const kind of ["pointerdown", "pointerup"])
    addEventListener(kind, (event) => (window[kind] = event.timeStamp / 1000), true);"""


def page_clock_offset(page):
    """Errs towards an earlier press, and so towards a longer time."""
    return max(time.monotonic() - page.evaluate("performance.now() / 1000") for _ in range(30))


def delay_ms(robot, pattern, since):
    def arrivals():
        return [t for t, data in list(robot.chunks) if t > since and pattern.search(data)]

    return 1000 * (wait_until(arrivals, "a motor command", 5)[0] - since)


def drive(phone, robot, performer, rounds):
    """The delays of each release, and of each stop."""
    offset, releases, stops = page_clock_offset(phone.page), [], []
    for _ in range(rounds):
        phone.gesture(performer.take("swipe_up", "phone"))
        robot.wait_until_driven()
        releases.append(delay_ms(robot, MOTOR_ON, offset + phone.page.evaluate("pointerup")))
        phone.press("Stop")
        robot.wait_until_still()
        phone.page.mouse.up()
        stops.append(delay_ms(robot, MOTOR_OFF, offset + phone.page.evaluate("pointerdown")))
    return releases, stops


def flood(url):
    async def one_page():
        visitor = Visitor(url)
        async with session() as client:
            while True:
                with contextlib.suppress(aiohttp.ClientError, ConnectionError):
                    async with client.ws_connect(visitor.url("socket")) as link:
                        reading = asyncio.create_task(drain(link))
                        while not reading.done():
                            await link.send_json(motion())
                            await asyncio.sleep(0)
                await asyncio.sleep(0.1)

    async def drain(link):
        async for _ in link:
            pass

    async def pages():
        await asyncio.gather(*(one_page() for _ in range(10)))

    os.nice(19)  # a real flood costs another machine's CPU
    asyncio.run(pages())


def teach(phone, performer):
    phone.button("Teach").click()
    phone.field("Gesture name").fill("mine")
    times = []
    for _ in range(3):
        with phone.page.expect_response("**/api/take*"):
            phone.gesture(performer.take("swipe_left", "phone"), "Hold to record a take")
            released = time.monotonic()
        times.append(1000 * (time.monotonic() - released))
    return times


def main():
    rows, performer = [], Performer(1)
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        folder = Path(scratch)
        os.environ.update(
            ROS_DOMAIN_ID=str(claim_domain()),
            ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST",
            XDG_STATE_HOME=scratch,
        )
        with Simulator("nxt", folder) as robot, Ros(folder) as ros:
            options = ["--takes", folder / "takes", "--robot", "nxt", "--port", robot.port]
            url = Run(ros, "--phone", "--host", "127.0.0.1", *options).first("phone_url")
            with Phone(browser, sockets=False) as phone:
                phone.page.add_init_script(NOTE_POINTER)
                phone.start(url)
                phone.arm()
                releases, _ = drive(phone, robot, performer, ROUNDS)
                rows.append(("Release to the robot, WebSockets blocked", releases, 20))
                phone.set_hidden(True)
            with Phone(browser) as phone:
                phone.page.add_init_script(NOTE_POINTER)
                phone.start(url)
                phone.page.wait_for_timeout(1000)  # the new phone disarms the robot
                phone.arm()
                releases, stops = drive(phone, robot, performer, ROUNDS)
                rows = [("Release to the robot", releases, 20), *rows, ("Stop to the robot", stops, 50)]
                flooder = multiprocessing.get_context("spawn").Process(target=flood, args=[url])
                flooder.start()
                try:
                    phone.page.wait_for_timeout(2000)
                    rows.append(("Stop to the robot, in a flood", drive(phone, robot, performer, 3)[1], 50))
                finally:
                    flooder.terminate()
                    flooder.join()
                rows.append(("Release to a take saved and in use", teach(phone, performer), 1000))
    print("| | median, ms | worst, ms | goal, ms | ratio |\n|---|---|---|---|---|")
    for name, times, goal in rows:
        median = np.median(times)
        print(f"| {name} | {median:.1f} | {max(times):.1f} | {goal} | {goal / median:.1f}x |")


if __name__ == "__main__":
    main()
