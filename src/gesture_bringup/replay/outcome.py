"""What the stack makes of a bag: by running its cores now, or as the bag itself recorded."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gesture_hmm.live.listener import Listener
from gesture_hmm.live.records import event_record, parsed_record
from gesture_hmm.spotting import Event
from gesture_hmm.tasks import TaskModel, TaskTracker
from gesture_perception.errors import InputError
from gesture_perception.feed import Buttons
from gesture_perception.files.bags import is_bag, open_bag
from gesture_perception.files.feeds import read_feed
from gesture_perception.messages import rows_of
from robot_bridge.actions.model import Actions
from robot_bridge.pilot.offline import OfflinePilot

Outcome = dict[str, Any]  # an event's record, and the `action` that it started, or None


def replay(path: Path, listener: Listener, tasks: TaskModel, actions: Actions) -> Iterator[Outcome]:
    """The robot is ideal. It is armed whenever the bag says that it was, and otherwise from the start."""
    tracker, pilot = TaskTracker(tasks), OfflinePilot(actions)
    armed: bool | None = None

    def obey(events: list[Event], at: float) -> Iterator[Outcome]:
        for event in events:
            if armed is not None:
                pilot.set_armed(armed, at)
            obeyed = pilot.gesture(event.gesture, at)
            pilot.task(tracker.observe(event.gesture, event.confidence, at).task or "", at)
            yield {**event_record(event), "action": obeyed.action if obeyed else None}

    at = 0.0
    for at, item in heapq.merge(read_feed(path), _armed_states(path), key=lambda entry: entry[0]):
        if isinstance(item, bool):
            armed = item
            continue
        if isinstance(item, Buttons) and item.stop:
            pilot.stop(at)
        yield from obey(listener.hear(item, at, at), at)
    yield from obey(listener.tick(math.inf), at)


def recorded(path: Path) -> list[Outcome]:
    if is_bag(path):
        with open_bag(path) as bag:
            if bag.has("gesture/events"):
                motions = (row for _, message in bag.messages("pilot/motions") for _, row in rows_of(message))
                events = (row for _, message in bag.messages("gesture/events") for _, row in rows_of(message))
                try:
                    actions = {row["fired"]: row["action"] for row in motions}
                    known = bag.has("pilot/motions")
                    return [
                        parsed_record(row) | ({"action": actions.get(row["fired"])} if known else {})
                        for row in events
                    ]
                except (KeyError, ValueError) as error:
                    raise InputError(f"{path}: an event in it has a missing or bad value: {error}") from error
    raise InputError(f"{path}: holds no gesture/events to check against. Use --expect with a file.")


def _armed_states(path: Path) -> Iterator[tuple[float, bool]]:
    if is_bag(path):
        with open_bag(path) as bag:
            for at, message in bag.messages("pilot/state"):
                yield at, dict(rows_of(message)).get("pilot", {}).get("armed") == "true"
