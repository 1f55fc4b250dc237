"""`gesture run` in the background, and recordings for it to play."""

import json
import subprocess
import threading

import numpy as np
import psutil

from gesture_perception.files.recordings import write_recording
from gesture_perception.recording import Recording, Track
from support.command import GESTURE
from support.ros import wait_until


class Printing:
    """A process in the background, the JSON lines that it prints, and its errors."""

    def __init__(self, ros, command):
        self.process = ros.spawn(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.lines, self.errors = [], []
        pipes = ((self.process.stdout, self.lines, json.loads), (self.process.stderr, self.errors, str.strip))
        self._readers = [threading.Thread(target=_read, args=pipe, daemon=True) for pipe in pipes]
        for reader in self._readers:
            reader.start()

    def all(self, key):
        return [line[key] for line in list(self.lines) if key in line]

    def first(self, key):
        self.wait_for(lambda: self.all(key), key)
        return self.all(key)[0]

    def wait_for(self, condition, what):
        wait_until(lambda: condition() or self.process.poll() is not None, what, seconds=90)
        assert condition(), f"ended with {self.process.returncode}: {self.lines[-5:]} {self.errors[-5:]}"

    def finish(self, status=0):
        assert self.process.wait(120) == status, self.errors[-5:]
        for reader in self._readers:
            reader.join(30)
        return self

    def end(self):
        self.process.terminate()
        return self.finish()


class Run(Printing):
    def __init__(self, ros, *arguments, namespace=None, prefix=()):
        options = ["--json", "--namespace", namespace or ros.namespace, *arguments]
        super().__init__(ros, [*prefix, *GESTURE, "run", *options])

    @property
    def events(self):
        return [line for line in list(self.lines) if "gesture" in line]

    @property
    def gestures(self):
        return self.all("gesture")

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def node(self, name):
        return next(child for child in self.children() if child.name().startswith(f"{name}_node"))


def _read(pipe, lines, parse):
    with pipe:
        for line in pipe:
            lines.append(parse(line))


def one_after_another(takes, pause_s):
    """Each take and a pause, in which the body moves slowly to where the next take begins."""
    (sensor,) = takes[0].sensors
    tracks = [take.tracks[sensor] for take in takes]
    times, values, now = [], [], 0.0
    for track, following in zip(tracks, [*tracks[1:], None], strict=True):
        times.append(track.t - track.t[0] + now)
        values.append(track.values)
        if following:
            steps = round(pause_s * 30)
            times.append(times[-1][-1] + np.arange(1, steps + 1) / 30)
            values.append(np.linspace(track.values[-1], following.values[0], steps))
            now = times[-1][-1] + 1 / 30
    return Recording({sensor: Track(np.concatenate(times), np.concatenate(values))})


def write_takes(folder, takes):
    for gesture, recordings in takes.items():
        for index, recording in enumerate(recordings):
            write_recording(folder / gesture / f"{index}.csv", recording)
    return folder
