"""Spotting, against real time

Ten skeleton gestures, or nine phone gestures, of ten takes each, by the synthetic performer. The
stream is those gestures with a second between them, which is busier than real use. It is given whole,
as `gesture spot` does, and a sample at a time with progress read ten times a second, as the live node
does. One spotter is then fed that stream for an hour and one for a minute, and they are timed by turns.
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
    period = track.t[-1] + track.t[1]
    streams = {age: GestureStream(model) for age in (60, 3600)}
    for age, stream in streams.items():
        for start in -period * np.arange(np.ceil(age / period), 0, -1):
            stream.feed(sensor, track.t + start, track.values)
    turns = [
        [seconds(partial(each.feed, sensor, track.t + start, track.values), 1) for each in streams.values()]
        for start in period * np.arange(15)
    ]
    young, old = np.median(turns, axis=0)
    return old / young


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
        row(f"{sensor}: cost after an hour", f"{growth:.2f}x that after a minute", "the same", 1 / growth)
        own = Lessons({name: takes[:3] for name, takes in lessons.takes.items()})
        for what, work in {
            "training, chains and classifier": partial(Model.fit, lessons),
            "refining `builtin` with three takes of each gesture": partial(builtin.refined, own),
        }.items():
            taken = seconds(work)
            row(f"{sensor}: {what}", f"{taken:.2f} s", "1 s", 1 / taken)


if __name__ == "__main__":
    main()
