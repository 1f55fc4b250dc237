"""A kill or a full disk in the middle of any write loses nothing. A limit on file size brings both about."""

import multiprocessing
import resource
import signal
import sys

import pytest

from gesture_bringup.monitor.picture import save_picture
from gesture_bringup.monitor.trip import Trip
from gesture_bringup.replay.comparison import Check, write_expected, write_junit
from gesture_bringup.teaching.shelf import Shelf
from gesture_bringup.web.certificate import tls_context
from gesture_hmm.model import load_model
from gesture_hmm.tasks import append_demonstration, load_tasks, save_tasks
from gesture_perception.errors import InputError
from gesture_perception.files.bag_storage import typestore
from gesture_perception.files.bag_writer import BagWriter
from gesture_perception.files.recordings import read_recording, write_recording
from gesture_perception.performer import Performer
from robot_bridge.actions.taught import write_action
from robot_bridge.hardware.settings import Settings
from robot_bridge.hardware.settings_file import save_settings
from support.bags import EPOCH, imu

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
TAKE = Performer().take("triangle", "phone")
IMU = "sensor_msgs/msg/Imu"
REFUSED = 3
# Each is called twice, with 1 and then 2.
WRITES = {
    "model": lambda folder, _: load_model("builtin").save(folder / "m"),
    "task model": lambda folder, _: save_tasks(load_tasks("builtin"), folder / "m"),
    "task table": lambda folder, n: append_demonstration(folder / "t.csv", f"task {n}", ["push"]),
    "recording": lambda folder, n: write_recording(folder / "r.csv", TAKE.shifted(n)),
    "take": lambda folder, _: Shelf(folder).add("wave", TAKE),
    "taught action": lambda folder, n: write_action(folder / "a.yaml", f"g{n}", "stop"),
    "calibration": lambda _, n: save_settings("nxt", f"brick {n}", Settings()),
    "expectation": lambda folder, n: write_expected(
        folder / "e", [{"fired": n, "gesture": "g", "action": ""}]
    ),
    "junit": lambda folder, n: write_junit(folder / "j.xml", "bag", [Check(str(n), "")]),
    "picture": lambda folder, _: save_picture(folder / "p.png", Trip()),
    "certificate": lambda _, n: tls_context(f"127.0.0.{n}"),
}


def exit_code(write, room, *, killed):
    """Of a process that calls `write`, and in which no file can grow beyond `room` bytes."""

    def run():
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if killed else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        try:
            write()
        except InputError as error:
            sys.exit(REFUSED if str(error).endswith("File too large") else 1)

    sys.stdout.flush()
    (process := multiprocessing.get_context("fork").Process(target=run)).start()
    process.join()
    return process.exitcode


def contents(folder, pattern):
    return {path: path.read_bytes() for path in folder.rglob(pattern) if path.is_file()}


@pytest.mark.parametrize("name", WRITES)
def test_what_was_there_stays(name, tmp_path, monkeypatch):
    for kind in ("CONFIG", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path))
    WRITES[name](tmp_path, 1)
    assert (before := contents(tmp_path, "*"))
    assert exit_code(lambda: WRITES[name](tmp_path, 2), 20, killed=False) == REFUSED
    assert contents(tmp_path, "*") == before
    assert exit_code(lambda: WRITES[name](tmp_path, 2), 20, killed=True) == -signal.SIGXFSZ
    assert contents(tmp_path, "[!.]*") == before  # the part that was written is hidden, and passed over


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize("flush_every", [10, 100_000])
def test_a_bag_keeps_what_reached_the_disk(killed, flush_every, tmp_path):
    def record():
        writer = BagWriter(tmp_path / "bag", {"/imu": IMU})
        try:
            for index in range(10_000):
                t = EPOCH + index / 50
                writer.write("/imu", t, typestore().serialize_cdr(imu(t, [index, 0, 9.8, 0, 0, 0]), IMU))
                if index % flush_every == flush_every - 1:
                    writer.flush()
        finally:
            writer.close()

    typestore()
    assert exit_code(record, 1_500_000, killed=killed) == (-signal.SIGXFSZ if killed else REFUSED)
    kept = read_recording(tmp_path / "bag").tracks["phone"].values[:, 0].tolist()
    assert len(kept) > 2500
    assert kept == list(range(len(kept)))
