"""Spotting, against real time

Ten skeleton gestures, or nine phone gestures, of ten takes each, by the synthetic performer. The
stream is those gestures with a second between them, which is busier than real use. It is given whole,
as `gesture spot` does, and a sample at a time with progress read ten times a second, as the live node
does. The hour is that stream over and over, and its last minutes are compared with its first.
Times are CPU time on one core.
"""

import time
from functools import partial

import numpy as np

from gesture_hmm.model import Model, load_model
from gesture_hmm.spotting import GestureStream, spot
from gesture_perception.performer import GESTURES, Performer, synthetic_lessons
from gesture_perception.recording import SENSORS, Lessons


def seconds(work, repeats=3):
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def feed_live(model, sensor, track):
    stream, shown = GestureStream(model), []
    tenths = np.diff((10 * track.t).astype(int), prepend=-1)
    for t, values, is_due in zip(track.t, track.values, tenths, strict=True):
        stream.feed(sensor, t[None], values[None])
        if is_due:
            shown.append(stream.progress)


def growth_in_an_hour(model, sensor, track):
    stream, period = GestureStream(model), track.t[-1] + track.t[1]
    rounds = [
        seconds(partial(stream.feed, sensor, track.t + start, track.values), repeats=1)
        for start in np.arange(0, 3600, period)
    ]
    return min(rounds[-5:]) / min(rounds[:5])


def row(what, measured, goal, ratio):
    print(f"| {what} | {measured} | {goal} | {ratio:.2f} |", flush=True)


def main():
    print("| | measured | goal | ratio to the goal (1 or more meets it) |\n|---|---|---|---|")
    builtin = load_model("builtin")
    for sensor in SENSORS:
        lessons = synthetic_lessons(sensor, takes=10)
        model = Model.fit(lessons)
        recording, _ = Performer(0).stream(GESTURES[sensor], sensor)
        track = recording.tracks[sensor]
        assert len(spot(model, recording)) == len(GESTURES[sensor])
        for what, work in {
            "whole recording": partial(spot, model, recording),
            "a sample at a time": partial(feed_live, model, sensor, track),
            "a sample at a time, `builtin`": partial(feed_live, builtin, sensor, track),
        }.items():
            speed = recording.seconds / seconds(work)
            row(f"{sensor}: {what}", f"{speed:.0f}x real time", "100x", speed / 100)
        growth = growth_in_an_hour(model, sensor, track)
        row(f"{sensor}: cost after an hour", f"{growth:.2f}x the first minutes'", "the same", 1 / growth)
        own = Lessons({name: takes[:3] for name, takes in lessons.takes.items()})
        for what, work in {
            "training, chains and classifier": partial(Model.fit, lessons),
            "refining `builtin` with three takes of each gesture": partial(builtin.refined, own),
        }.items():
            taken = seconds(work)
            row(f"{sensor}: {what}", f"{taken:.2f} s", "1 s", 1 / taken)


if __name__ == "__main__":
    main()
