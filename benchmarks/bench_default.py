"""The default classifier beside dtaidistance and MiniRocket

Every method is handed the same recordings as arrays, one clip a call, and its own preparation is timed
with it. The takes are the synthetic performer's: ten skeleton gestures at 30 Hz, and ten phone gestures
(its nine, and one with the axes swapped) at 60 Hz. dtaidistance finds the nearest take with its C code,
one call a clip, on standardised clips at their own rate. aeon's `MiniRocketClassifier`, warmed up, gets
them standardised at 64 frames; its transform is also timed without scikit-learn's part. The peers get
all joints, or all six phone channels. The 27 gestures of the large model are nine, each with the axes in
three orders. Times are the least CPU time of several runs, taken in turns; memory is the peak that
training allocates. aeon is optional: `pip install aeon`.
"""

import time
import timeit
import tracemalloc
from importlib.util import find_spec

import numpy as np
from dtaidistance import dtw_ndim

from gesture_hmm.default import DefaultClassifier
from gesture_hmm.default.signals import interpolate
from gesture_perception.performer import GESTURES, Performer
from gesture_perception.recording import SENSORS, Lessons, Recording, Track


def performed(sensor, people):
    takes = {name: [person.take(name, sensor) for person in people] for name in GESTURES[sensor]}
    if sensor == "phone":
        takes["turned_corner"] = [turned(take, sensor, 1) for take in takes["corner"]]
    return takes


def turned(take, sensor, way):
    track = take.tracks[sensor]
    vectors = np.roll(track.values.reshape(len(track), -1, 3), way, axis=2)
    return Recording({sensor: Track(track.t, vectors.reshape(track.values.shape))})


def with_27_gestures(takes, sensor):
    ways = [(name, way) for name in GESTURES[sensor][:9] for way in range(3)]
    return {f"{name}_{way}": [turned(take, sensor, way) for take in takes[name]] for name, way in ways}


def seconds(work, repeats=5):
    return min(timeit.repeat(work, timer=time.process_time, repeat=repeats, number=1))


def clip_ms(classifiers, clips):
    """For each classifier. They take turns, so that a busy spell slows all of them."""
    turns = [[seconds(lambda f=f: [f(clip) for clip in clips], 1) for f in classifiers] for _ in range(12)]
    return 1000 * np.min(turns, axis=0) / len(clips)


def standardised(clip, frames=None):
    (track,) = clip.tracks.values()
    rows = track.values.reshape(len(track), -1)
    if frames:
        rows = interpolate(track.t, rows, np.linspace(track.t[0], track.t[-1], frames))
    return (rows - rows.mean(axis=0)) / (rows.std(axis=0) + 1e-6)


def nearest_take(takes):
    series = [standardised(take) for group in takes.values() for take in group]
    block = ((0, 1), (1, len(series) + 1))
    return lambda clip: np.argmin(
        dtw_ndim.distance_matrix_fast(
            [standardised(clip), *series], block=block, compact=True, parallel=False
        )
    )


def trained_minirocket(takes):
    from aeon.classification.convolution_based import MiniRocketClassifier

    series = np.array([standardised(take, 64).T for group in takes.values() for take in group])
    return MiniRocketClassifier(random_state=0).fit(series, np.array([n for n in takes for _ in takes[n]]))


def peers(takes):
    yield "dtaidistance", nearest_take(takes)
    if find_spec("aeon"):
        rocket = trained_minirocket(takes)
        yield "MiniRocket", lambda clip: rocket.predict(standardised(clip, 64).T[None])
        transform = rocket.pipeline_[0].transform
        yield "MiniRocket's transform alone", lambda clip: transform(standardised(clip, 64).T[None])


def peak_mb(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def measure(sensor):
    many = performed(sensor, [Performer(seed) for seed in range(50)])
    small = Lessons({name: takes[:10] for name, takes in many.items()})
    large = Lessons(with_27_gestures(many, sensor))
    clips = [take for takes in performed(sensor, [Performer(50)]).values() for take in takes]

    classify = DefaultClassifier.fit(small).classify
    what = f"A {sensor} clip, 10 gestures of 10 takes"
    for name, peer in peers(small.takes):
        ours, theirs = clip_ms([classify, peer], clips)
        goal = "" if name.endswith("alone") else "2x"
        row(what, f"{ours:.2f} ms", f"{name} {theirs:.2f} ms", f"{theirs / ours:.1f}x", goal)
    if not find_spec("aeon"):
        row(what, "", "aeon is not installed", "", "2x")
    row("Training on those", f"{seconds(lambda: DefaultClassifier.fit(small)):.2f} s", "", "", "under 1 s")

    started = time.process_time()
    model = DefaultClassifier.fit(large)
    training = time.process_time() - started
    ours, slower = clip_ms([classify, model.classify], clips)
    what = f"A {sensor} clip, 27 gestures of 50 takes"
    row(what, f"{slower:.2f} ms", "", f"{slower / ours:.1f}x the cost", "at most 3x")
    peak = peak_mb(lambda: DefaultClassifier.fit(large))
    row("Training on those", f"{training:.1f} s, {peak:.0f} MB", "", "", "seconds, under 1 GB")


def main():
    row("", "Ours", "Peer", "Ratio", "Goal")
    print("|---|---|---|---|---|")
    for sensor in SENSORS:
        measure(sensor)


if __name__ == "__main__":
    main()
