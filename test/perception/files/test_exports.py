import json
import shutil

import numpy as np
import pytest

from gesture_perception.errors import InputError
from gesture_perception.files.folders import read_lessons
from gesture_perception.files.recordings import read_recording
from gesture_perception.files.units import lacks_gravity
from gesture_perception.recording import GRAVITY
from support.shared import SHARED, needs_shared

T = np.arange(50) / 50
LINEAR = np.column_stack([np.sin(2 * np.pi * T), T - 0.5, 0 * T])
UP = np.tile([0, 0.6 * GRAVITY, 0.8 * GRAVITY], (50, 1))
GYRO = np.column_stack([T, -T, 2 * T])
WHOLE = np.hstack([LINEAR + UP, GYRO])


def csv(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in np.column_stack(columns).tolist()), ""])


def axes(pattern):
    return ",".join(pattern.format(axis) for axis in "xyz")


def logger_files(platform, standardised=False, **sensors):
    files = {
        f"{name}.csv": csv("time,seconds_elapsed,z,y,x", 1.7e18 + T * 1e9, T, v[:, ::-1])
        for name, v in sensors.items()
    }
    return {
        **files,
        "Metadata.csv": f"version,platform,standardisation\n3,{platform},{str(standardised).lower()}",
    }


FOLDERS = {
    "Sensor Logger, Android": logger_files(
        "android", Accelerometer=LINEAR, TotalAcceleration=LINEAR + UP, Gyroscope=GYRO, Magnetometer=UP * 5
    ),
    "Sensor Logger, iOS": logger_files("ios", Accelerometer=-LINEAR, Gravity=-UP, Gyroscope=GYRO),
    "Sensor Logger, iOS, standardised": logger_files(
        "ios", True, Accelerometer=LINEAR, Gravity=UP, Gyroscope=GYRO
    ),
    "Sensor Logger, iOS, raw": logger_files(
        "ios", Accelerometer=-LINEAR, AccelerometerUncalibrated=-(LINEAR + UP) / GRAVITY, Gyroscope=GYRO
    ),
    "phyphox": {
        "Accelerometer.csv": csv('"Time (s)",' + axes('"{} (m/s^2)"'), T, LINEAR + UP),
        "Linear Accelerometer.csv": csv('"Time (s)",' + axes('"{} (m/s^2)"'), T, LINEAR),
        "Gyroscope.csv": csv('"Time (s)",' + axes('"Gyroscope {} (rad/s)"'), T[::7], GYRO[::7]),
        "Magnetometer.csv": csv('"Time (s)",' + axes('"{} (µT)"'), T, UP),
        "meta/device.csv": '"property","value"\n',
    },
}
TOOLBOX = csv(f"time,{axes('gF{}')},{axes('a{}')},{axes('w{}')}", T, (LINEAR + UP) / GRAVITY, LINEAR, GYRO)
TABLES = {
    "Physics Toolbox": "\n" + TOOLBOX,
    "Physics Toolbox, clock time": "\n".join(
        f"10:59:59:{round(float(t) * 1000):03},{rest}" if t != "time" else f"{t},{rest}"
        for t, rest in (line.split(",", 1) for line in TOOLBOX.splitlines())
    ),
    "AndroSensor": csv(
        f"{axes('LINEAR ACCELERATION {} (m/s²)')},{axes('GRAVITY {} (m/s²)')},"
        f"{axes('GYROSCOPE {} (°/s)')},Time since start in ms ",
        LINEAR,
        UP,
        np.degrees(GYRO),
        T * 1000,
    ),
}


def unpacked(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def assert_whole(recording):
    track = recording.tracks["phone"]
    np.testing.assert_allclose(track.t - track.t[0], T, atol=1e-6)
    np.testing.assert_allclose(track.values, WHOLE, atol=1e-9)
    assert not lacks_gravity(track)


@pytest.mark.parametrize("app", TABLES)
def test_an_apps_table_comes_out_in_our_units_with_gravity(tmp_path, app):
    assert_whole(read_recording(unpacked(tmp_path, {"a.csv": TABLES[app]}) / "a.csv"))


@pytest.mark.parametrize("app", FOLDERS)
def test_an_apps_folder_and_its_zip_are_each_one_take(tmp_path, app):
    folder = unpacked(tmp_path / "wave" / "first", FOLDERS[app])
    shutil.make_archive(tmp_path / "wave" / "second", "zip", folder)
    shutil.make_archive(tmp_path / "wave" / "third", "zip", folder.parent, "first")
    takes = read_lessons(tmp_path).takes
    assert {name: len(each) for name, each in takes.items()} == {"wave": 3}
    for take in takes["wave"]:
        assert_whole(take)


def test_one_file_of_sensor_loggers_gets_its_sign_and_gravity_from_the_others(tmp_path):
    assert_whole(read_recording(unpacked(tmp_path, FOLDERS["Sensor Logger, iOS"]) / "Accelerometer.csv"))


def test_sensor_loggers_json(tmp_path):
    rows = [
        {"sensor": sensor, "seconds_elapsed": str(t), **dict(zip("xyz", map(str, vector), strict=True))}
        for sensor, values in (("Accelerometer", -LINEAR), ("Gravity", -UP), ("Gyroscope", GYRO))
        for t, vector in zip(T, values, strict=True)
    ]
    text = json.dumps([*rows, {"sensor": "Light", "lux": "3"}, {"sensor": "Metadata", "platform": "ios"}])
    unpacked(tmp_path, {"whole.json": text, "cut.json": text[:500]})
    assert_whole(read_recording(tmp_path / "whole.json"))
    with pytest.raises(InputError, match=r"cut.json: .*cut short"):
        read_recording(tmp_path / "cut.json")


def test_an_unknown_sign_is_not_guessed(tmp_path):
    files = FOLDERS["Sensor Logger, iOS"]
    with pytest.raises(InputError, match=r"lacks Sensor Logger's Metadata.csv"):
        read_recording(
            unpacked(tmp_path / "a", {name: files[name] for name in files if name != "Metadata.csv"})
        )
    for old, new in (("ios", "iphone"), ("false", "FALSCH")):
        with pytest.raises(InputError, match="as the app wrote it"):
            read_recording(unpacked(tmp_path / new, {name: files[name].replace(old, new) for name in files}))
    for name in ("Accelerometer.csv", "Gravity.csv"):
        with pytest.raises(InputError, match="whole zip or folder"):
            read_recording(unpacked(tmp_path, {"take.csv": files[name]}) / "take.csv")


def test_physics_toolboxs_linear_accelerometer_has_no_gravity(tmp_path):
    unpacked(tmp_path, {"a.csv": csv("time,ax,ay,az,aT", T, LINEAR + 5, T)})
    assert lacks_gravity(read_recording(tmp_path / "a.csv").tracks["phone"])


def test_a_zip_of_several_takes_is_not_taken_for_one(tmp_path):
    shutil.make_archive(
        tmp_path / "all", "zip", unpacked(tmp_path / "a", {"1.csv": TOOLBOX, "2.csv": TOOLBOX})
    )
    with pytest.raises(InputError, match="holds several recordings"):
        read_recording(tmp_path / "all.zip")


def test_a_damaged_zip_gives_a_recording_or_a_plain_message(tmp_path):
    path = tmp_path / "a.zip"
    shutil.make_archive(tmp_path / "a", "zip", unpacked(tmp_path / "a", FOLDERS["phyphox"]))
    whole, rng, refused = np.frombuffer(path.read_bytes(), np.uint8), np.random.default_rng(0), 0
    for _ in range(100):
        damaged = whole.copy()
        damaged[rng.integers(len(whole), size=2)] = rng.integers(256, size=2)
        path.write_bytes(damaged.tobytes())
        try:
            assert len(read_recording(path).tracks["phone"]) == len(T)
        except InputError as error:
            assert "a.zip" in str(error)
            refused += 1
    assert refused > 50


@needs_shared
@pytest.mark.parametrize(
    ("name", "seconds", "mean", "without_gravity"),
    [
        ("sensor_logger/android", 7.24, (-0.02, 4.77, 8.57), False),
        ("sensor_logger/ios", 4.03, (-1.47, 4.21, 8.17), False),
        ("sensor_logger/android.json", 9.7, (-0.3, 2.34, 8.13), False),
        ("androsensor/alarm7.csv", 1.56, (3.82, -1.66, 7.33), False),
        ("physics_toolbox/multi_daily.csv", 44.1, (2.89, -1.14, 4.9), False),
        ("phyphox/iphone_linear.zip", 21.89, (0, 0.01, -0.01), True),
        ("phyphox/semicolon_linear.csv", 3.09, (0, -0.15, 0.43), True),
        ("phyphox/tab_linear.csv", 0.64, (0.84, -2.68, -7.07), True),
    ],
)
def test_real_exports(name, seconds, mean, without_gravity):
    recording = read_recording(SHARED / "data" / "exports" / name)
    assert recording.seconds == pytest.approx(seconds, abs=0.01)
    assert recording.tracks["phone"].values[:, :3].mean(axis=0) == pytest.approx(mean, abs=0.01)
    assert lacks_gravity(recording.tracks["phone"]) == without_gravity
