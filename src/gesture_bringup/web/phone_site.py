"""The server of the phone page."""

import time

from gesture_bringup.teaching.tape import track_of
from gesture_bringup.web.guards import Message, Refusal
from gesture_bringup.web.pages import Page
from gesture_bringup.web.site import Site
from gesture_bringup.web.stack import Stack
from gesture_perception.phone.remote import Remote
from gesture_perception.phone.report import checked_samples, page_report
from gesture_perception.recording import Recording


class PhoneSite(Site):
    """Without a `remote`, an app is the sensor and the page only arms, stops and shows."""

    front_page = "phone.html"

    def __init__(self, stack: Stack, remote: Remote | None) -> None:
        super().__init__(stack)
        self._remote = remote

    def hear(self, page: Page, message: Message) -> None:
        super().hear(page, message)
        if message.get("leave"):
            self.cut_off(page)
        if self._remote and "motion" in message:
            self._remote.receive(page.name, page_report(message["motion"]), time.monotonic())

    def cut_off(self, page: Page) -> None:
        if self._remote:
            self._remote.leave(page.name, time.monotonic())

    async def arm(self, page: Page, message: Message) -> None:
        if self._remote and self._remote.driver not in (None, page.name):
            raise Refusal(409, "Another phone is driving.")
        await super().arm(page, message)

    async def capture(self, message: Message) -> Recording:
        """The page sends a take whole, so that a poor link leaves no holes in it."""
        samples = checked_samples(message.get("samples"))
        return Recording({"phone": track_of(samples[:, 0], samples[:, 1:])} if len(samples) else {})
