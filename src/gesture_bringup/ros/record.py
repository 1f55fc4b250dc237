"""The node behind `gesture record`. It spins on a thread, so that the command reads from top to bottom."""

import queue
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import Joy

from gesture_bringup.ros.teaching import TeachingNode
from gesture_bringup.teaching.tape import SENSOR_WORDS, Tape
from gesture_perception.errors import InputError
from gesture_perception.feed import Buttons, Sample
from gesture_perception.messages import BUTTONS_TOPIC, buttons_of, rows_of
from gesture_perception.recording import SENSORS, Recording, Sensor
from gesture_perception.ros.node import start_ros
from gesture_perception.ros.spinner import Spinner

DISCOVERY_S: Final = 7.0  # DDS announces itself every 3 s, and the first may be missed
PERSON_PATIENCE_S: Final = 60.0
_FIRST_SAMPLE_S: Final = 1.0
_SETTLE_S: Final = 0.2  # for samples that are on their way


class RecordNode(TeachingNode):
    def __init__(self) -> None:
        super().__init__("record")
        self._discovered_at = time.monotonic() + DISCOVERY_S
        self._tape = Tape()
        self._heard: set[Sensor] = set()
        self._presses: queue.SimpleQueue[Buttons] = queue.SimpleQueue()
        self._gestures: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.hear_samples(self._on_sample)
        self.listen(Joy, BUTTONS_TOPIC, lambda joy: self._presses.put(buttons_of(joy, self.now_s())))
        self.listen(DiagnosticArray, "gesture/events", self._on_events)

    def recognizers_takes(self) -> Path | None:
        """The gesture folder of the running recognizer, if there is one and it has one."""
        return Path(takes) if (takes := self.recognizers("takes", DISCOVERY_S)) else None

    def live_sensors(self, wanted: tuple[Sensor, ...]) -> tuple[Sensor, ...]:
        """Wait for these sensors. With none named: for any, and then the camera before the phone."""
        deadline = max(self._discovered_at, time.monotonic() + _FIRST_SAMPLE_S)
        while not (self._heard and self._heard >= set(wanted)):
            if time.monotonic() > deadline:
                absent = [SENSOR_WORDS[sensor] for sensor in wanted or SENSORS if sensor not in self._heard]
                raise InputError(f"No {' or '.join(absent)} is sending motion. Start one with `gesture run`.")
            time.sleep(0.05)
        time.sleep(_SETTLE_S)
        return wanted or (next(sensor for sensor in SENSORS if sensor in self._heard),)

    def timed_take(self, sensors: tuple[Sensor, ...], seconds: float) -> Recording:
        with self._tape.rolling():
            time.sleep(seconds)
            return self._tape.recording(sensors)

    def held_take(self, sensors: tuple[Sensor, ...]) -> Recording:
        """From the next press of the phone's button to its release."""
        with self._tape.rolling():
            self._presses = queue.SimpleQueue()
            pressed_t = None
            while (buttons := self._next_press()).hold or buttons.stop or pressed_t is None:
                pressed_t = buttons.t if buttons.hold else None
            time.sleep(_SETTLE_S)
            phone_first = sorted(sensors, key=lambda sensor: sensor != "phone")  # the button is on its clock
            return self._tape.recording(phone_first).between(pressed_t, buttons.t)

    def gestures(self, pause_s: float) -> Iterator[str]:
        """What is recognised from now until a pause."""
        self._gestures = queue.SimpleQueue()
        patience_s = PERSON_PATIENCE_S
        while True:
            try:
                yield self._gestures.get(timeout=patience_s)
            except queue.Empty:
                return
            patience_s = pause_s

    def _next_press(self) -> Buttons:
        try:
            return self._presses.get(timeout=PERSON_PATIENCE_S)
        except queue.Empty:
            raise InputError("The phone's button was not used. Hold it on the page's Drive tab.") from None

    def _on_sample(self, sample: Sample, arrived_s: float) -> None:
        self._heard.add(sample.sensor)
        self._tape.hear(sample, arrived_s)

    def _on_events(self, message: DiagnosticArray) -> None:
        for gesture, _ in rows_of(message):
            self._gestures.put(gesture)


@contextmanager
def record_node(namespace: str) -> Iterator[RecordNode]:
    start_ros(["--ros-args", "-r", f"__ns:={namespace}"])
    node = RecordNode()
    spinner = Spinner(node)

    def spin() -> None:
        while not node.finished:
            spinner.spin_once(0.05)

    thread = threading.Thread(target=spin)
    thread.start()
    try:
        yield node
    finally:
        node.teach(False)
        node.finished = True
        thread.join()
        node.destroy_node()
        rclpy.shutdown()
