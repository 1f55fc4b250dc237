"""A sensor for a running stack, whose motion a test chooses as it goes."""

import threading
import time

import numpy as np

from gesture_perception.performer import Performer
from gesture_perception.ros.sensors import SENSOR_TOPICS, imu_message, skeleton_message
from support.ros import wait_until


class LiveSensor:
    """Use in a `with`. It repeats `pose` until it is given a take to play."""

    def __init__(self, ros, sensor):
        self.pose = Performer(1).still(1, sensor).tracks[sensor].values[0]
        self._sensor, self._playing, self._done = sensor, None, threading.Event()
        self._publisher = ros.node.create_publisher(*SENSOR_TOPICS[sensor], 100)
        self._thread = threading.Thread(target=self._publish, daemon=True)

    def play(self, take):
        self._playing = (take.tracks[self._sensor], time.monotonic())
        wait_until(lambda: self._playing is None, "the take to end")

    def _publish(self):
        message = skeleton_message if self._sensor == "skeleton" else imu_message
        while not self._done.wait(0.025):
            if self._playing:
                track, began = self._playing
                index = np.searchsorted(track.t, track.t[0] + time.monotonic() - began)
                self.pose = track.values[min(index, len(track) - 1)]
                if index >= len(track):
                    self._playing = None
            self._publisher.publish(message(time.time(), self.pose))

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()
