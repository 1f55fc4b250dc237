"""Reading recordings

`read_recording` on the performer's motion, beside `numpy.loadtxt` on the same numbers in a clean file.
The best of three runs each, in CPU time. `loadtxt` cannot read the untidy files, so they have no goal.
"""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from gesture_perception.files.recordings import read_recording, write_recording
from gesture_perception.performer import Performer

GOAL = 1.5


def best_seconds(action):
    times = []
    for _ in range(3):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return min(times)


def row(label, path, clean):
    ours = best_seconds(partial(read_recording, path))
    peer = best_seconds(partial(np.loadtxt, clean, delimiter=",", skiprows=1))
    goal = f"at most {GOAL}" if path == clean else ""
    size = f"{path.stat().st_size / 1e6:.0f} MB"
    print(f"| {label} | {size} | {ours * 1e3:.0f} ms | {peer * 1e3:.0f} ms | {ours / peer:.2f} | {goal} |")


def main():
    print("| File | Size | Ours | `numpy.loadtxt` | Ratio | Goal |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        clean, untidy = Path(folder, "clean.csv"), Path(folder, "untidy.csv")
        for sensor, minutes in (("phone", 120), ("phone", 12), ("skeleton", 60), ("skeleton", 6)):
            write_recording(clean, Performer().idle(60 * minutes, sensor))
            row(f"{sensor}, {minutes} min", clean, clean)
        text = clean.read_text().replace(",", ";").replace(".", ",")
        untidy.write_text(f"A title\n\n{text}", encoding="utf-8-sig", newline="\r\n")
        row("the same with a title, CRLF and decimal commas", untidy, clean)


if __name__ == "__main__":
    main()
