"""Each method's costs, stage 2, and evaluation

The second paper's size: 9 phone gestures of 21 takes, here the synthetic performer's. Training is that
of `gesture train` once the files are read, so it includes the spotter and the rejection limits, and the
size is the model file's. The paper's figures are from MATLAB on a 1.4 GHz Celeron M. Stage 2 is timed
on the shipped tasks and on 50 random ones. Times are CPU time on one thread.
"""

import random
import time

from gesture_hmm.evaluation import evaluate
from gesture_hmm.evaluation.corpus import Corpus
from gesture_hmm.evaluation.trials import Costing
from gesture_hmm.methods import METHODS
from gesture_hmm.tasks import Demonstration, TaskModel, TaskTracker, load_tasks
from gesture_perception.performer import synthetic_lessons

PUBLISHED = {"st-dtw": "783 s, 902 ms", "cwt-dtw": "751 ms a clip", "lmnn": "12.5 s, 6 ms, under 22 KB"}
GOALS = {"lmnn": "under 1 s and 22 KB"}


def seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def task_row(title, demonstrations):
    training = seconds(lambda: TaskModel(demonstrations))
    tracker, gestures = TaskTracker(TaskModel(demonstrations)), list(demonstrations[0].gestures) * 20
    each = seconds(lambda: [tracker.observe(gesture, 0.9, 0) for gesture in gestures]) / len(gestures)
    print(f"| {title} | {training:.3f} s | {1000 * each:.2f} ms | | | |")


def main():
    corpus = Corpus.of({"one": synthetic_lessons("phone", takes=21)})
    print("| | Training | A gesture | File | In the paper | Goal |\n|---|---|---|---|---|---|")
    for method in METHODS:
        costs = Costing(method, 0)(corpus)
        figures = (
            f"{costs.training_s:.2f} s | {costs.recognition_ms:.2f} ms | {costs.model_bytes / 1000:.1f} KB"
        )
        print(f"| `{method}` | {figures} | {PUBLISHED.get(method, '')} | {GOALS.get(method, '')} |")

    task_row("Stage 2, the shipped tasks", load_tasks("builtin").demonstrations)
    rng, names = random.Random(0), [f"g{n}" for n in range(20)]
    task_row(
        "Stage 2, 50 tasks of 20 gestures",
        [Demonstration(f"t{n}", rng.choices(names, k=20)) for n in range(50)],
    )

    people = {"one": synthetic_lessons("phone", takes=3)}
    whole = seconds(lambda: evaluate(people, jobs=1))
    print(f"| `evaluate`, all methods, 9 gestures of 3 takes | {whole:.1f} s | | | | |")


if __name__ == "__main__":
    main()
