"""Teaching, as commands of a page."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from pathlib import Path
from typing import Final

from gesture_bringup.teaching.teacher import Teacher
from gesture_bringup.web.guards import Message
from gesture_bringup.web.pages import Page
from gesture_bringup.web.stack import Stack
from gesture_perception.files.listing import IDLE
from gesture_perception.recording import Recording
from robot_bridge.actions.taught import CHOICES, check_action

PILOT_NOTICES_S: Final = 0.7  # that teaching has ended, once it has asked the other teachers


class Classroom:
    """Keeps the robot disarmed while any page is teaching. Disk and learning stay off the web thread."""

    def __init__(
        self, stack: Stack, folder: Path, capture: Callable[[Message], Awaitable[Recording]]
    ) -> None:
        self._stack, self._capture = stack, capture
        self._teacher = Teacher(folder, lambda: stack.ask("reload"), stack.model_in_use)
        self._attended = False
        self._changed_at = 0.0
        self._writing = asyncio.Lock()
        self._unreviewed = False
        self._review: asyncio.Task[None] | None = None
        self.commands = {
            "take": self._take,
            "delete": self._delete,
            "action": self._action,
            "task": self._task,
        }
        stack.view.show(
            "actions", [(label, action, check_action(action)) for label, action in CHOICES.items()]
        )
        stack.on_new_model = self._review_soon  # another teacher may have been at work

    def attend(self, attended: bool) -> None:
        if attended != self._attended:
            self._attended, self._changed_at = attended, time.monotonic()
            self._stack.teach(attended)
            self._review_soon()

    async def emptied(self) -> None:
        """Wait until an Arm that follows straight on teaching will be accepted."""
        await asyncio.sleep(self._changed_at + PILOT_NOTICES_S - time.monotonic())

    async def _take(self, _page: Page, message: Message) -> Message:
        gesture = IDLE if message.get("idle") else self._teacher.name_for(message.get("gesture"))
        action = None if gesture == IDLE else message.get("action")
        if action is not None:
            check_action(str(action))
        take = await self._capture(message)

        def save() -> Message:
            path = self._teacher.add(gesture, take)
            if action is not None:
                self._teacher.choose_action(gesture, action)
            return {"gesture": gesture, "file": path.name}

        return await self._change(save)

    async def _delete(self, _page: Page, message: Message) -> Message:
        return await self._change(lambda: self._teacher.remove(message.get("gesture"), message.get("file")))

    async def _action(self, _page: Page, message: Message) -> Message:
        gesture = self._teacher.name_for(message.get("gesture"))
        return await self._change(lambda: self._teacher.choose_action(gesture, message.get("action")))

    async def _task(self, _page: Page, message: Message) -> Message:
        task, gestures = message.get("task"), message.get("gestures")
        return await self._change(lambda: {"task": self._teacher.demonstrate(task, gestures)})

    async def _change(self, write: Callable[[], Message | None]) -> Message:
        """Answers once the change is on disk and in use."""
        try:
            async with self._writing:
                answer = await asyncio.to_thread(write)
        finally:
            self._review_soon()
        return {**(answer or {}), "warning": await asyncio.to_thread(self._teacher.put_to_use)}

    def _review_soon(self) -> None:
        self._unreviewed = self._attended
        if self._review is None or self._review.done():
            self._review = asyncio.create_task(self._show_lessons())

    async def _show_lessons(self) -> None:
        while self._unreviewed:
            self._unreviewed = False
            self._stack.view.show("lessons", asdict(await asyncio.to_thread(self._teacher.overview)))
