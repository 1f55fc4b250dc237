"""Every offline job, at its usual size and at ten times that.

A command's wall time includes its start and its files, and stands beside its peak memory. Python's is CPU
time for the same job on data in memory, once its libraries are loaded. Growth is Python's time at ten times
the size over that at the usual size, or the command's where there is no Python interface. Each is one run.
The motion is the synthetic performer's, at 30 Hz for a skeleton and 60 Hz for a phone; further gestures are
its own, turned. Clips and streams go to `builtin`. The video is one of UTD-MHAD's (Chen, Jafari and
Kehtarnavaz), looped. Some jobs grow faster by their nature: `st-dtw` compares all pairs of a gesture's takes,
a gesture is compared with up to 29 others, `evaluate` goes from five folds to ten, and any step of a task
may follow any other.
"""

import random
import tempfile
import time
from functools import cache, partial
from importlib import import_module
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np

from bench_commands import cost
from gesture_hmm.default.signals import interpolate
from gesture_hmm.evaluation import evaluate, write_report
from gesture_hmm.methods import METHODS
from gesture_hmm.model import Model, load_model
from gesture_hmm.spotting import spot
from gesture_hmm.tasks import Demonstration, TaskModel, save_tasks
from gesture_perception.camera.extraction import read_video
from gesture_perception.camera.weights import has_weights
from gesture_perception.files.listing import IDLE
from gesture_perception.files.recordings import read_recording, write_recording
from gesture_perception.performer import Performer, gestures_of, synthetic_lessons
from gesture_perception.performer.body import turned
from gesture_perception.recording import Lessons, Recording, Track
from support.bags import messages_of, write_bag
from support.camera import pictures, video_path, write_video
from support.command import GESTURE
from support.runs import write_takes

SCRATCH = tempfile.TemporaryDirectory()
SERIAL = count()
SEED = 4100  # of people whom no test and no shipped model has met


def fresh(suffix=""):
    return Path(SCRATCH.name) / f"{next(SERIAL)}{suffix}"


def written(recording):
    write_recording(path := fresh(".csv"), recording)
    return path


@cache
def folder_of(lessons):
    return write_takes(fresh(), {**lessons.takes, IDLE: lessons.idle})


@cache
def taught(sensor, people=1, gestures=None, takes=5, idle_s=0):
    return synthetic_lessons(sensor, gestures_of(sensor)[:gestures], takes, people, SEED, idle_s)


@cache
def stream_of(sensor, minutes):
    recording, _ = Performer(SEED).stream(islice(cycle(gestures_of(sensor)), 20 * minutes), sensor, 1.5)
    return recording.between(0, 60 * minutes)


def resampled(recording, rate_hz, slower=1):
    ((sensor, track),) = recording.tracks.items()
    t = np.arange(0, slower * track.t[-1], 1 / rate_hz)
    values = interpolate(slower * track.t, track.values.reshape(len(track), -1), t)
    return Recording({sensor: Track(t, values.reshape(-1, *track.values.shape[1:]))})


def changed(lessons, change):
    return Lessons({name: [change(take) for take in takes] for name, takes in lessons.takes.items()})


def in_ways(lessons, ways):
    def turn(take, way):
        track = take.tracks["skeleton"]
        return Recording({"skeleton": Track(track.t, turned(track.values, 0.6 * way, 0, 1))})

    each = ((name, takes, way) for name, takes in lessons.takes.items() for way in range(ways))
    return Lessons({f"{name}_{way}": [turn(take, way) for take in takes] for name, takes, way in each})


def train(lessons, method="default"):
    command = ["train", folder_of(lessons), "--out", fresh(), "--method", method]
    return command, lambda: Model.fit(lessons, method).save(fresh())


def refine(lessons):
    command = ["train", folder_of(lessons), "--out", fresh(), "--refine", "builtin"]
    return command, lambda: load_model("builtin").refined(lessons).save(fresh())


@cache
def builtin():
    (model := load_model("builtin")).prepare()
    return model


def classify(clips):
    return ["classify", "builtin", *map(written, clips)], partial(list, map(builtin().classify, clips))


def spotting(recording):
    return ["spot", "builtin", written(recording)], partial(spot, builtin(), recording)


@cache
def bag_of(minutes):
    return write_bag(fresh(), messages_of(stream_of("both", minutes)))


def info(path):
    return ["info", path], partial(read_recording, path)


def cut(path):
    command = ["cut", path, "--start", "+10", "--end", "+13", "--out", fresh(".csv")]
    return command, None


def perform(takes):
    command = ["perform", "--out", fresh(), "--takes", takes]
    return command, partial(synthetic_lessons, "skeleton", takes=takes, idle_s=60)


def evaluation(lessons):
    command = ["evaluate", folder_of(lessons), "--report", fresh(), "--no-curve", "--jobs", 1]
    return [*command, "--method", "default"], lambda: write_report(
        evaluate({"one": lessons}, ["default"], curve=False, jobs=1), fresh()
    )


def demonstrations(tasks=6, length=8, rows=1000):
    """And their table. One gesture in ten is a slip."""
    rng, names = random.Random(SEED), gestures_of("skeleton")
    plans = [(f"task_{number}", rng.choices(names, k=length)) for number in range(tasks)]
    shown = [
        Demonstration(task, [rng.choice(names) if rng.random() < 0.1 else name for name in plan])
        for task, plan in islice(cycle(plans), rows)
    ]
    lines = (f"{task},{' '.join(gestures)}\n" for task, gestures in shown)
    (table := fresh(".csv")).write_text("task,gestures\n" + "".join(lines))
    return shown, table


def train_tasks(**size):
    shown, table = demonstrations(**size)
    return ["tasks", "train", table, "--out", fresh()], lambda: save_tasks(TaskModel(shown), fresh())


def classify_tasks(**size):
    shown, table = demonstrations(**size)
    save_tasks(model := TaskModel(shown), path := fresh())
    return ["tasks", "classify", path, table], lambda: [model.classify(gestures) for _, gestures in shown]


def extract(frames):
    video = write_video(fresh(".avi"), list(islice(cycle(pictures("wave", 1)), frames)))
    return ["extract", video, "--out", fresh(".csv")], partial(read_video, video)


def jobs():
    """A title, with the amount that grows in bold, and from 1 or 10 to a command and a Python call."""
    arms, phone = taught("skeleton"), taught("phone")
    clips = [take for takes in arms.takes.values() for take in takes]
    yield "train, 2 gestures of **1 take**", lambda n: train(taught("skeleton", n, gestures=2, takes=1))
    yield "train, 10 gestures of **5 takes**", lambda n: train(taught("skeleton", n))
    yield "train, **10 gestures** of 5 takes", lambda n: train(in_ways(arms, n))
    yield "train, takes of **3 s**", lambda n: train(changed(arms, lambda take: resampled(take, 30, n)))
    yield "train, a phone at **40 Hz**", lambda n: train(changed(phone, lambda take: resampled(take, 40 * n)))
    yield "train, with **1 min** of `_idle/`", lambda n: train(taught("phone", idle_s=60 * n))
    for method in METHODS[1:]:
        title = f"train `{method}`, 9 phone gestures of **5 takes**"
        yield title, lambda n, method=method: train(taught("phone", n), method)
    yield "refine `builtin`, 9 phone gestures of **5 takes**", lambda n: refine(taught("phone", n))
    yield "classify, **50 files**", lambda n: classify(clips * n)
    yield "classify, a clip of **3 s**", lambda n: classify([resampled(clips[0], 30, n)])
    for sensor in ("skeleton", "phone", "both"):
        yield f"spot, {sensor}, **1 min**", lambda n, sensor=sensor: spotting(stream_of(sensor, n))
    yield "spot, 1 min of a phone at **40 Hz**", lambda n: spotting(resampled(stream_of("phone", 1), 40 * n))
    yield "replay, a bag of both, **1 min**", lambda n: (["replay", bag_of(n)], None)
    yield "cut, from that bag", lambda n: cut(bag_of(n))
    yield "info, a skeleton file of **1 min**", lambda n: info(written(stream_of("skeleton", n)))
    yield "perform, 10 gestures of **3 takes**", lambda n: perform(3 * n)
    yield "evaluate the default, 9 gestures of **5 takes**", lambda n: evaluation(taught("phone", n))
    yield "tasks train, **1,000 rows**", lambda n: train_tasks(rows=1000 * n)
    yield "tasks classify, **1,000 rows**", lambda n: classify_tasks(rows=1000 * n)
    yield "tasks classify, 100 rows of **6 tasks**", lambda n: classify_tasks(rows=100, tasks=6 * n)
    yield "tasks classify, 100 rows of **8 gestures**", lambda n: classify_tasks(rows=100, length=8 * n)
    if has_weights() and video_path("wave", 1).exists():
        yield "extract, **30 frames**", lambda n: extract(30 * n)


def measured(command, call):
    """Two cells, and the time whose growth is shown."""
    seconds, peak = cost([*GESTURE, *command], repeats=1)
    cell = f"{seconds:.2f} s, {peak:.0f} MB"
    if not call:
        return f"{cell} | ", seconds
    started = time.process_time()
    call()
    seconds = time.process_time() - started
    return f"{cell} | {seconds:.3f} s", seconds


def main():
    for library in ("joblib", "scipy.optimize", "scipy.cluster.vq"):
        import_module(library)
    print("| Job | Command | Python | Ten times: command | Python | Growth |\n|---|--:|--:|--:|--:|--:|")
    for title, job in jobs():
        (usual, before), (large, after) = (measured(*job(times)) for times in (1, 10))
        print(f"| {title} | {usual} | {large} | {after / before:.1f}x |", flush=True)


if __name__ == "__main__":
    with SCRATCH:
        main()
