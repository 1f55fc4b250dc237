"""The real phone node, fed by mocks of the apps on loopback."""

import itertools
import time

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import Imu

from gesture_perception.messages import notices_of, phone_of, seconds_of
from gesture_perception.ros.sensors import NOTICES
from support.phone_apps import ACCELERATION, ROTATION, MockPhyphox, MockSensorServer, sensor_logger_batch
from support.ros import wait_until
from support.web import Visitor, fetch, motion, serving, start_page_node

pytestmark = pytest.mark.live

NO_ROTATION = [np.nan] * 3


def check(samples, rotation):
    heard = list(samples)
    np.testing.assert_allclose(phone_of(heard[-1]), [*ACCELERATION, *rotation])
    times = [seconds_of(sample.header.stamp) for sample in heard]
    assert (np.diff(times) > 0).all()
    assert times[-1] == pytest.approx(time.time(), abs=30)


@pytest.mark.parametrize(
    ("name", "mock", "rotation", "words"),
    [
        ("sensor-server", MockSensorServer(), ROTATION, "closed the connection"),
        ("sensor-server", MockSensorServer(gyroscope=False), NO_ROTATION, None),
        ("phyphox", MockPhyphox(), NO_ROTATION, "paused"),
    ],
)
def test_an_app_that_serves_is_followed_lost_and_found_again(ros, name, mock, rotation, words):
    samples, notices = ros.collect(Imu, "phone/imu"), ros.collect(DiagnosticArray, "sources", NOTICES)
    with serving(mock.routes) as port:
        page = Visitor(start_page_node(ros, "phone", app=f"{name}@127.0.0.1:{port}").first("phone_url"))
        wait_until(lambda: len(samples) > 5 and notices)
        check(samples, rotation)
        assert notices_of(notices[-1])[0].cut == "spotter"
        if words:
            mock.running = False
            wait_until(lambda: notices_of(notices[-1])[0].state == "gone")
            wait_until(lambda: words in page.view()["phone"]["problem"])
            page.post("send", {"messages": [motion()]})  # the page is no sensor beside an app
            mock.running = True
            samples.clear()
            wait_until(lambda: len(samples) > 5)
            check(samples, rotation)


def test_sensor_logger_pushes_with_a_token_that_opens_nothing_else(ros):
    samples, numbers = ros.collect(Imu, "phone/imu"), itertools.count()
    node = start_page_node(ros, "phone", app="sensor-logger-ios")
    url, page = Visitor(node.first("push_url")).address, Visitor(node.first("phone_url"))

    def push(to=url, **options):
        times = [time.time() - 3600 + step / 100 for step in range(3)]
        return fetch("POST", to, json=sensor_logger_batch(next(numbers), times, **options))

    assert push(url.with_query({}), sign=-1)[0] == 403
    assert fetch("POST", page.url("arm").with_query(url.query))[0] == 403
    assert "the app is sensor-logger." in push(sign=1)[1]["error"]
    wait_until(lambda: push(sign=-1)[0] == 200 and len(samples) > 5)
    check(samples, ROTATION)
    assert push(sign=-1, session="second")[0] == 409
