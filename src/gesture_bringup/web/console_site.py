"""The server of the console."""

import asyncio
from collections.abc import Callable

from gesture_bringup.teaching.checks import MAX_TAKE_S
from gesture_bringup.teaching.tape import Tape
from gesture_bringup.web.guards import Message
from gesture_bringup.web.pages import Page
from gesture_bringup.web.site import Site
from gesture_bringup.web.stack import Stack
from gesture_perception.errors import InputError
from gesture_perception.joints import BONES, JOINTS
from gesture_perception.recording import SENSORS, Recording


class ConsoleSite(Site):
    """`perform` asks the demo's performer for a gesture, where there is one."""

    front_page = "console.html"

    def __init__(self, stack: Stack, tape: Tape, perform: Callable[[str], None] | None) -> None:
        super().__init__(stack)
        self._tape = tape
        stack.view.show("body", {"joints": JOINTS, "bones": BONES})
        if perform:
            self._offer_performer(perform)

    async def capture(self, message: Message) -> Recording:
        seconds, sensors = message.get("seconds"), message.get("sensors")
        if not isinstance(seconds, int | float) or not 0 < seconds <= MAX_TAKE_S:
            raise InputError(f"A take may last up to {MAX_TAKE_S:.0f} seconds.")
        if not isinstance(sensors, list) or not sensors or any(sensor not in SENSORS for sensor in sensors):
            raise InputError("Choose the camera, the phone or both.")
        with self._tape.rolling():
            await asyncio.sleep(seconds)
            return self._tape.recording(sensors)

    def _offer_performer(self, perform: Callable[[str], None]) -> None:
        from gesture_perception.performer import GESTURES

        names = list(dict.fromkeys(name for gestures in GESTURES.values() for name in gestures))

        async def command(_page: Page, message: Message) -> None:
            if message.get("gesture") not in names:
                raise InputError("The performer does not know that gesture.")
            perform(message["gesture"])

        self.commands["perform"] = command
        self.stack.view.show("performer", names)
