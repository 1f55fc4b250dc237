"""The player node: publishes a recording, a bag or the demo as a sensor would."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from threading import Event, Thread
from typing import Final

from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Joy
from std_msgs.msg import String

from gesture_bringup.player.clock import PlaybackClock
from gesture_bringup.player.demo import Demo
from gesture_perception.errors import InputError
from gesture_perception.feed import USUAL_SILENCE_S, Arrival, Buttons, Item, Notice, Sample, feed_of
from gesture_perception.files.bags import is_bag
from gesture_perception.files.feeds import read_feed, sensors_in
from gesture_perception.messages import BUTTONS_TOPIC, MAX_SILENCE_S
from gesture_perception.recording import SENSORS, Sensor
from gesture_perception.ros.audience import ALONE_WAIT_S, MATCHING_S, Audience
from gesture_perception.ros.node import Health, StackNode, run_node
from gesture_perception.ros.sensors import SAMPLE_DEPTH, Source, buttons_message, stamp_at

READY_WITHIN_S: Final = 60.0
_BETWEEN_TAKES_S: Final = 1 / 30


class _Closed(Exception):
    """The node is closing, so the playback thread must end."""


class PlayerNode(StackNode):
    def __init__(self) -> None:
        super().__init__("player")
        self._file = self.setting("file", "", "The recording or bag. If empty, the synthetic performer.")
        self._path = Path(self._file) if self._file else None
        self._rate = self.setting("rate", 1.0, "Times real time; needs clock.", within=(0.05, 1000.0))
        self._loop = self.setting("loop", False, "Start again at the end.")
        self._owns_clock = self.setting("clock", False, "Publish /clock, for nodes with use_sim_time.")
        self._names = self.setting("wait_for", "", "Nodes to wait for and keep pace with, by spaces.").split()
        if self._rate != 1 and not self._owns_clock:
            raise InputError(
                "a rate other than 1 needs the parameter clock, and use_sim_time in the other nodes."
            )

        sensors = sensors_in(self._path) if self._path else SENSORS
        silence_s = self._silence_s(USUAL_SILENCE_S)
        self._sources = {
            s: Source(self, s, live=False, max_silence_s=silence_s, rate=self._rate) for s in sensors
        }
        self._buttons = self.create_publisher(Joy, BUTTONS_TOPIC, 10) if "phone" in sensors else None
        self._audience, self._demo = Audience(self, self._names, sensors), Demo(loop=self._loop)
        self._in_flight: deque[tuple[Sensor, float]] = deque(maxlen=SAMPLE_DEPTH // 2)
        self._awaited, self._played = "", 0

        keeps_its_time = self._owns_clock and self._path and is_bag(self._path)
        self._cursor = next(read_feed(self._path)).at if self._path and keeps_its_time else time.time()
        self._playback = PlaybackClock(self._cursor, self._rate, time.monotonic())
        if self._owns_clock:
            self._clock_topic, self._clock_at = self.create_publisher(Clock, "/clock", 1), 0.0
            self.every(0.05, self._publish_clock)
        if not self._path:
            self.listen(String, "perform", lambda message: self._demo.ask(message.data))
        self._closing, self._thread = Event(), Thread(target=self._run)
        self._thread.start()

    def health(self) -> Health:
        return Health(self._awaited and f"Waiting for {self._awaited}.", {"samples": self._played})

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _run(self) -> None:
        try:
            self._wait_for_audience()
            self._play_file(self._path) if self._path else self._play_demo()
            self.finished = True
        except _Closed:
            pass
        except Exception as error:
            self.failure = error

    def _wait_for_audience(self) -> None:
        def is_ready() -> bool:
            self._awaited = self._audience.awaited()
            return not self._awaited

        if not self._wait_until(is_ready, READY_WITHIN_S):
            raise InputError(
                f"the player gave up after {READY_WITHIN_S:.0f} s of waiting for {self._awaited}"
            )
        self._wait_until(lambda: all(source.listeners for source in self._sources.values()), ALONE_WAIT_S)
        self._sleep(MATCHING_S)
        self._cursor = self._cursor if self._owns_clock else time.time()
        self._playback.resume(self._cursor, time.monotonic())

    def _play_file(self, path: Path) -> None:
        while True:
            self._play(read_feed(path))
            self._let_robot_finish()
            if not self._loop:
                return
            self._cursor = self._playback.limit = self._playback.time(time.monotonic())

    def _play_demo(self) -> None:
        self._sources["phone"].announce("ended")
        for recording in self._demo.recordings(self._audience.robot_is_moving):
            self._play(filter(_keeps_the_body_in_view, feed_of(recording)))
            self._cursor += _BETWEEN_TAKES_S
        self._sources["skeleton"].announce("ended")
        self._let_robot_finish()

    def _play(self, feed: Iterable[Arrival]) -> None:
        """From the cursor on. Stamps move with it, so that time runs forward through a loop."""
        shift_s = math.nan
        for at, item in feed:
            if math.isnan(shift_s):
                shift_s = self._cursor - at
                for source in self._sources.values() if self._file else ():
                    source.play(self._file, shift_s)
            self._cursor = self._playback.limit = at + shift_s
            if self._owns_clock:
                self._keep_pace()
            self._sleep(self._playback.wait_s(self._cursor, time.monotonic()))
            self._publish(item, item.t + shift_s)

    def _keep_pace(self) -> None:
        """Our own clock can wait for a recognizer that is behind, so no rate loses a sample."""
        if len(self._in_flight) == self._in_flight.maxlen:
            self._wait_until(lambda: self._audience.has_heard(*self._in_flight[0]), ALONE_WAIT_S)
        if self._playback.wait_s(self._cursor, time.monotonic()) < -USUAL_SILENCE_S / 2:
            self._playback.resume(self._cursor, time.monotonic())

    def _publish(self, item: Item, t: float) -> None:
        if isinstance(item, Sample):
            self._sources[item.sensor].publish(t, item.values)
            self._in_flight.append((item.sensor, t - 1e-6))
            self._played += 1
        elif isinstance(item, Buttons):
            if self._buttons:
                self._buttons.publish(buttons_message(t, hold=item.hold, stop=item.stop))
        else:
            if item.state == "ended":
                self._in_flight.clear()
            silence_s = self._silence_s(item.max_silence_s)
            source = self._sources[item.sensor]
            source.announce(item.state, cut=item.cut, operator=item.operator, max_silence_s=silence_s)

    def _let_robot_finish(self) -> None:
        self._playback.limit = math.inf
        self._sleep(MATCHING_S)
        while not self._wait_until(self._audience.is_done, 10.0) and self._audience.robot_is_moving():
            pass

    def _silence_s(self, recorded_s: float) -> float:
        return min(recorded_s / min(self._rate, 1.0), MAX_SILENCE_S)

    def _publish_clock(self) -> None:
        self._clock_at = max(self._clock_at, self._playback.time(time.monotonic()))
        self._clock_topic.publish(Clock(clock=stamp_at(self._clock_at)))

    def _wait_until(self, condition: Callable[[], bool], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not (met := condition()) and time.monotonic() < deadline:
            self._sleep(0.02)
        return met

    def _sleep(self, seconds: float) -> None:
        if self._closing.wait(max(seconds, 0.0)):
            raise _Closed


def _keeps_the_body_in_view(arrival: Arrival) -> bool:
    return not (isinstance(arrival.item, Notice) and arrival.item.sensor == "skeleton")


def main() -> None:
    run_node(PlayerNode)


if __name__ == "__main__":
    main()
