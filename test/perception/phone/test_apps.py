import contextlib
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gesture_perception.errors import InputError
from gesture_perception.phone.apps import App, parse_app
from gesture_perception.phone.phyphox import Phyphox
from gesture_perception.phone.sensor_logger import SensorLogger
from gesture_perception.phone.sensor_server import SensorServer
from support.phone_apps import (
    ACCELERATION,
    GYROSCOPE,
    ROTATION,
    phyphox_answer,
    sensor_logger_batch,
    sensor_server_message,
)


@pytest.mark.parametrize(
    ("text", "app"),
    [
        ("phyphox@10.0.0.7", App("phyphox", "http://10.0.0.7:8080")),
        ("phyphox@http://10.0.0.7", App("phyphox", "http://10.0.0.7:80")),
        ("sensor-server@ws://10.0.0.7:8081", App("sensor-server", "http://10.0.0.7:8081")),
        ("sensor-logger-ios", App("sensor-logger-ios")),
    ],
)
def test_an_app_is_named_with_the_address_that_it_shows(text, app):
    assert parse_app(text) == app


@pytest.mark.parametrize("text", ["phyphox", "phyphox@host:port", "sensor-logger@host", "torch@host"])
def test_a_wrong_app_lists_the_right_ones(text):
    with pytest.raises(InputError, match="sensor-server@HOST"):
        parse_app(text)


def test_sensor_server_joins_its_two_sensors():
    app = SensorServer()
    assert app.read(sensor_server_message(81234.5, GYROSCOPE)) is None
    assert app.read(sensor_server_message(81234.51)).samples[0] == pytest.approx(
        [81234.51, *ACCELERATION, *ROTATION]
    )
    assert np.isnan(app.read(sensor_server_message(81235.1)).samples[0, 4:]).all()


def test_sensor_servers_default_rate_is_refused_with_the_fix():
    app = SensorServer()
    with pytest.raises(InputError, match="20000"):
        for step in range(10):
            app.read(sensor_server_message(0.2 * step))


@pytest.mark.parametrize(
    ("sign", "names"),
    [
        (1, ("accelerometer", "gravity", "gyroscope")),
        (-1, ("accelerometer", "gravity", "gyroscope")),
        (1, ("accelerometer", "totalacceleration", "gyroscope")),
        (1, ("accelerometer", "gravity", "totalacceleration", "gyroscope")),
    ],
)
def test_sensor_logger_gives_each_sample_once_with_gravity_and_our_sign(sign, names):
    report = SensorLogger(negated=sign < 0).read(sensor_logger_batch(0, [1.0, 1.01], sign, names))
    np.testing.assert_allclose(report.samples, [[t, *ACCELERATION, *ROTATION] for t in (1.0, 1.01)])


@pytest.mark.parametrize(("sign", "right"), [(-1, "sensor-logger-ios"), (1, "sensor-logger")])
def test_sensor_logger_with_the_other_sign_is_refused(sign, right):
    with pytest.raises(InputError, match=f"the app is {right}[.]"):
        SensorLogger(negated=sign > 0).read(sensor_logger_batch(0, [1.0], sign))


def test_sensor_logger_without_gravity_is_refused():
    with pytest.raises(InputError, match="no gravity"):
        SensorLogger(negated=False).read(sensor_logger_batch(0, [1.0], names=["accelerometer"]))


@pytest.mark.parametrize(
    ("arrivals", "heard"),
    [([0, 2, 1, 3], [0, 1, 2, 3]), ([0, 2, 3, 1, 4], [0, 2, 3, 4]), ([0, 0, 1], [0, 1])],
)
def test_sensor_loggers_batches_come_out_in_order(arrivals, heard):
    app = SensorLogger(negated=False)
    reports = [app.read(sensor_logger_batch(number, [number])) for number in arrivals]
    assert [t for report in reports if report for t in report.samples[:, 0]] == heard


def poll(app, count, **options):
    return app.read(phyphox_answer(app.question(), [index / 50 for index in range(count)], **options))


def test_phyphox_skips_what_is_old_and_then_misses_nothing():
    app = Phyphox()
    assert poll(app, 0) is None
    assert poll(app, 100) is None
    samples = np.concatenate([poll(app, count).samples for count in (130, 131, 140)])
    np.testing.assert_allclose(samples[:, :4], [[index / 50, *ACCELERATION] for index in range(100, 140)])
    everything = phyphox_answer(dict.fromkeys(app.question(), "-1|acc_time"), [i / 50 for i in range(141)])
    assert app.read(everything).samples[:, 0].tolist() == [140 / 50]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"acceleration": [0.1, 0.2, 0.0]}, "no gravity"),
        ({"measuring": False}, "paused"),
        ({"session": "other"}, "another experiment"),
    ],
)
def test_phyphox_says_what_is_wrong(options, words):
    app = Phyphox()
    poll(app, 1)
    with pytest.raises(InputError, match=words):
        poll(app, 50, **options)


def test_phyphox_in_another_experiment_names_the_right_one():
    with pytest.raises(InputError, match="Acceleration with g"):
        Phyphox().read(phyphox_answer({}, []))


def damaged(value, junk, path):
    """`value` with the part that `path` leads to replaced."""
    if not path or not isinstance(value, dict | list) or not value:
        return junk
    keys = sorted(value) if isinstance(value, dict) else range(len(value))
    key, copy = keys[path[0] % len(keys)], value.copy()
    copy[key] = damaged(value[key], junk, path[1:])
    return copy


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([None, "x", [], {}, [[]], True, float("nan"), float("inf"), 10**400, -1]),
    st.lists(st.integers(0, 5), max_size=5),
)
def test_a_damaged_message_is_read_or_refused_but_breaks_nothing(junk, path):
    for read, message in [
        (lambda message: SensorServer().read(json.dumps(message)), json.loads(sensor_server_message(1))),
        (SensorLogger(negated=False).read, sensor_logger_batch(0, [1.0])),
        (Phyphox().read, phyphox_answer(Phyphox().question(), [1.0])),
    ]:
        with contextlib.suppress(InputError):
            report = read(damaged(message, junk, path))
            assert report is None or np.isfinite(report.samples[:, :4]).all()
