"""The command line, and offline replay.

Wall time of whole commands, the best of five. The clip is classified against ten gestures of ten synthetic
takes. The bags hold a skeleton at 30 Hz, a phone at 60 Hz or both, with a gesture every four seconds,
and are replayed with `builtin`; peak memory is that of the `gesture replay` process.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gesture_hmm.model import Model
from gesture_perception.files.recordings import write_recording
from gesture_perception.performer import Performer, gestures_of, synthetic_lessons
from support.bags import messages_of, write_bag
from support.command import GESTURE

ROUNDS = 4


def cost(command: list[object], repeats: int = 5) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    runs = []
    for _ in range(repeats):
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
        peak = 0.0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
            peak = float(status[0]) / 1024 if status else peak
            time.sleep(0.002)
        process.returncode = ended[1]
        assert not process.returncode, command
        runs.append((time.perf_counter() - began, peak))
    return min(runs)


def main(folder: Path) -> None:
    Model.fit(synthetic_lessons("skeleton", takes=10)).save(model := folder / "my.model")
    write_recording(clip := folder / "clip.csv", Performer(0).take("clap", "skeleton"))
    base, _ = cost([sys.executable, "-c", "import numpy, scipy.linalg"])
    print("| Command | Time | Ratio | Goal |\n|---|---|---|---|")
    print(f'| `python -c "import numpy, scipy.linalg"` | {base:.2f} s | 1x | |')
    for name, arguments, goal in (
        ("--help", ["--help"], "at most 1x"),
        ("classify", ["classify", model, clip], "at most 2x"),
        ("classify builtin", ["classify", "builtin", clip], "at most 2x"),
    ):
        seconds, _ = cost([*GESTURE, *arguments])
        print(f"| `gesture {name}` | {seconds:.2f} s | {seconds / base:.2f}x | {goal} |")
    for sensor in ("skeleton", "phone", "both"):
        minute, _ = Performer(0).stream((list(gestures_of(sensor)) * 4)[:20], sensor)
        parts = (minute.shifted(i * (minute.seconds + 0.02)) for i in range(ROUNDS))
        messages = (message for part in parts for message in messages_of(part))
        seconds, peak = cost([*GESTURE, "replay", write_bag(folder / sensor, messages)], 1)
        length = ROUNDS * minute.seconds
        print(
            f"| `gesture replay`: {sensor}, {length / 60:.0f} min | {seconds:.1f} s, {peak:.0f} MB "
            f"| {length / seconds:.0f}x real time | at least 50x |"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
