from pathlib import Path

import numpy as np
import pytest
import yaml

from gesture_perception.errors import InputError
from gesture_perception.files.bag_storage import typestore
from gesture_perception.files.bag_writer import BagWriter
from gesture_perception.files.recordings import read_recording
from gesture_perception.files.signals import MAX_LINES
from gesture_perception.messages import skeleton_of
from gesture_perception.performer import Performer
from support.bags import EPOCH, cloud, imu, messages_of, write_bag
from support.command import gesture, gesture_json, refusal
from support.shared import SHARED, needs_shared

TAKE = Performer(1).take("swipe_left", "both")
IMU = "sensor_msgs/msg/Imu"


def assert_is_take(recording):
    assert recording.sensors == ("skeleton", "phone")
    for sensor, track in TAKE.tracks.items():
        np.testing.assert_allclose(recording.tracks[sensor].t - EPOCH, track.t, atol=1e-6)
        np.testing.assert_allclose(recording.tracks[sensor].values, track.values, atol=1e-6)


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
def test_topics_are_found_by_type(tmp_path, storage):
    lidar = [(EPOCH, "/lidar", cloud(EPOCH, np.zeros((500, 3))))]
    messages = lidar + messages_of(TAKE, {"skeleton": "/body", "phone": "/wrist/data"})
    assert_is_take(read_recording(write_bag(tmp_path / "bag", messages, storage)))


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
def test_split_bag_reads_whole_with_or_without_its_metadata(tmp_path, storage):
    messages, bag, names = messages_of(TAKE), tmp_path / "bag", []
    metadata = yaml.safe_load((write_bag(bag, messages, storage) / "metadata.yaml").read_text())
    next(bag.glob("bag.*")).unlink()
    for index, rows in enumerate(np.array_split(range(len(messages)), 12)):
        part = write_bag(tmp_path / f"bag_{index}", [messages[row] for row in rows], storage)
        file = next(part.glob("bag_*"))
        names.append(file.rename(bag / file.name).name)
    metadata["rosbag2_bagfile_information"]["relative_file_paths"] = names
    (bag / "metadata.yaml").write_text(yaml.safe_dump(metadata))
    assert_is_take(read_recording(bag))
    (bag / "metadata.yaml").write_text(yaml.safe_dump(metadata)[:99])
    assert_is_take(read_recording(bag))
    (bag / "metadata.yaml").unlink()
    assert_is_take(read_recording(bag))


def test_several_topics_are_listed_and_one_can_be_named(tmp_path):
    messages = [
        (EPOCH + i / 50, f"/{z}g", imu(EPOCH + i / 50, [0, 0, z, 0, 0, 0])) for i in range(9) for z in (9, 10)
    ]
    bag = write_bag(tmp_path / "bag", messages)
    with pytest.raises(InputError, match="several phone topics: /10g, /9g"):
        read_recording(bag)
    assert read_recording(Path(f"{bag}:/9g")).tracks["phone"].values[0, 2] == 9
    with pytest.raises(InputError, match="/8g is not one of its sensor topics"):
        read_recording(Path(f"{bag}:/8g"))


def test_unstamped_messages_take_their_log_time(tmp_path):
    messages = [(EPOCH + i / 50, "/imu", imu(0, [0, 0, 9.8, 0, 0, 0])) for i in range(51)]
    assert read_recording(write_bag(tmp_path / "bag", messages)).seconds == pytest.approx(1)


def test_a_bag_has_the_limits_of_a_table(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no sensor gives"):
        read_recording(write_bag(tmp_path / "wild", [(EPOCH, "/imu", imu(EPOCH, [1e200] * 6))]))
    monkeypatch.setitem(MAX_LINES, "skeleton", 10)
    with pytest.raises(InputError, match="limit of 10 samples"):
        read_recording(write_bag(tmp_path / "long", messages_of(TAKE)))


def test_a_bad_message_names_its_bag(tmp_path):
    messages = [*messages_of(TAKE), (EPOCH + 99, "/skeleton", cloud(EPOCH + 99, np.zeros((3, 3))))]
    with pytest.raises(InputError, match="/bag: this point cloud is not a skeleton"):
        read_recording(write_bag(tmp_path / "bag", messages))


@pytest.mark.filterwarnings("error")
def test_a_signalling_nan_is_a_joint_that_was_not_seen():
    message = cloud(0.0, np.ones((20, 3)))
    message.data = message.data.copy()
    message.data.view("<u4")[0] = 0x7F800001
    assert np.isnan(skeleton_of(message)).sum() == 1


def test_a_crash_loses_only_what_was_not_flushed(tmp_path):
    writer, file, sizes = BagWriter(tmp_path / "bag", {"/imu": IMU}), tmp_path / "bag/bag.mcap", []
    for index in range(30):
        t = EPOCH + index / 50
        writer.write("/imu", t, typestore().serialize_cdr(imu(t, [index, 0, 9.8, 0, 0, 0]), IMU))
        if index % 10 == 9:
            writer.flush()
            sizes.append(file.stat().st_size)
    written = file.read_bytes()
    for size, samples in [(sizes[2], 30), (sizes[1] + 700, 20), (sizes[1] + 3, 20), (sizes[0], 10)]:
        (crashed := tmp_path / f"crashed_{size}").mkdir()
        (crashed / "bag.mcap").write_bytes(written[:size])
        assert read_recording(crashed).tracks["phone"].values[:, 0].tolist() == list(range(samples))
    writer.close()


@pytest.mark.parametrize("name", ["bag.mcap", "bag.db3", "metadata.yaml"])
def test_damaged_bag_gets_one_message(tmp_path, name):
    (tmp_path / name).write_bytes(b"no bag at all" * 20)
    assert "cannot be read as a bag" in refusal("info", tmp_path)


def test_a_stretch_becomes_a_take(tmp_path):
    stream, spans = Performer(2).stream(["push", "clap", "wave"], "skeleton")
    bag, take = write_bag(tmp_path / "bag", messages_of(stream)), tmp_path / "clap/missed.csv"
    cut = [
        "cut",
        bag,
        "--start",
        f"+{spans[1].start - stream.start}",
        "--end",
        EPOCH + spans[1].end,
        "--out",
        take,
    ]
    assert gesture(*cut).returncode == 0
    assert gesture_json("classify", "builtin", take)[0]["best"] == "clap"
    assert "exists already" in refusal(*cut)
    assert "which is +0 to" in refusal("cut", bag, "--start", 1, "--end", 2, "--out", tmp_path / "none.csv")


@needs_shared
def test_other_peoples_bags():
    bags = SHARED / "data/bags"
    (info,) = gesture_json("info", bags / "sqlite_lift")
    assert (info["sensors"], info["samples"]) == (["phone"], 1082)
    assert info["mean_accel"][2] == pytest.approx(9.8, abs=0.1)
    assert "/imu/data, /imu/data_raw" in refusal("info", bags / "sqlite_calibration")
    assert "/topic (std_msgs/msg/String)" in refusal("info", bags / "mcap_talker")
