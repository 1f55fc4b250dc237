"""Past each stated limit, a command refuses in one line, under a cap on its memory and on its CPU time."""

import os
import resource
import zipfile

import pytest

from gesture_perception.joints import JOINTS
from support.command import gesture

MEMORY, CPU_S = 600 * 2**20, 10
PHONE = "t,ax,ay,az\n"
SKELETON = ",".join(["t", *(f"{joint}_{axis}" for joint in JOINTS for axis in "xyz")]) + "\n"
ALIASES = "note: [&a [" + "440, " * 500 + "], &b [" + "*a, " * 500 + "], [" + "*b, " * 500 + "]]"


def text(make):
    return lambda path: path.write_text(make())


def sparse(path):
    path.touch()
    os.truncate(path, 50 * 2**30)


def zipped(names, megabytes=0):
    def make(path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name in names:
                with archive.open(str(name), "w") as member:
                    member.writelines([bytes(10**6)] * megabytes)

    return make


def folder(names):
    def make(path):
        for name in names:
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).touch()

    return make


INFO, CLASSIFY, TRAIN = "info {}", "classify {} x.csv", "train {} --out m"
CASES = {
    "a.csv: is larger than the limit of 256 MB": (INFO, sparse),
    "a.csv: has more than the limit of 5,000,000 lines": (INFO, text(lambda: PHONE + "0,,,\n" * 5_000_001)),
    "a.csv: has more than the limit of 1,000,000 lines": (INFO, text(lambda: SKELETON + "0\n" * 1_000_001)),
    "a.csv: has a line of more than 100,000": (INFO, text(lambda: PHONE + "," * 20_000_000)),
    "a.csv: has no header row": (INFO, text(lambda: ("a;," * 40_000 + "\n") * 101 + PHONE)),
    "a.csv: its time steps back": (
        INFO,
        text(lambda: PHONE + "".join(f"{n % 5 / 9},0,0,9\n" for n in range(60_000))),
    ),
    "a.json: is larger than the limit of 64 MB": (INFO, sparse),
    "a.zip, unpacked: is larger than the limit of 256 MB": (INFO, zipped(["Raw Data.csv"], 257)),
    "a.zip: holds more than the limit of 10,000 files": (INFO, zipped(range(10_001))),
    "a.model: is larger than the limit of 128 MB": (CLASSIFY, sparse),
    "a.model (model.json): is larger than the limit of 16 MB": (CLASSIFY, zipped(["model.json"], 17)),
    "a: holds 501 gestures": (TRAIN, folder(f"{n}/1.csv" for n in range(501))),
    "a: holds 20,001 takes": (TRAIN, folder(f"wave/{n}.csv" for n in range(20_001))),
    "a.tsv: is larger than the limit of 16 MB": ("tasks train {} --out m", sparse),
    "a.tsv: is over the limit of 20,000 rows": (
        "tasks classify builtin {}",
        text(lambda: "gestures\n" + "a\n" * 7_000_000),
    ),
    "a.yaml: its aliases expand past the limit": ("replay take.csv --actions {}", text(lambda: ALIASES)),
}


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_S, CPU_S))


@pytest.mark.parametrize("message", CASES)
def test_input_past_a_limit_is_refused(message, tmp_path):
    command, make = CASES[message]
    name = message.split()[0].rstrip(":,")
    make(tmp_path / name)
    (tmp_path / "take.csv").write_text(PHONE + "0,0,0,9.8\n")
    done = gesture(*command.format(name).split(), cwd=tmp_path, preexec_fn=capped)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert message in done.stderr
