import numpy as np
import pytest

from gesture_perception.errors import InputError
from gesture_perception.phone.remote import SEAT_KEPT_S, Remote
from gesture_perception.phone.report import Report, page_report

STEP_S = 0.02


class Bench:
    """A remote, and all that comes out of it."""

    def __init__(self):
        self.remote = Remote(self, max_silence_s=0.5)
        self.notices, self.times, self.presses = [], [], []

    def announce(self, state, cut, operator):
        self.notices.append((state, cut, operator))

    def sample(self, t, values):
        self.times.append(t)

    def buttons(self, t, *, hold, stop):
        self.presses.append(("stop" if stop else "hold" if hold else "up", t))

    @property
    def pressed(self):
        return [kind for kind, _ in self.presses]

    def send(self, sent, now, held_since=None, phone="a", cut="button"):
        samples = np.array([[sent, 0, 9.8, 0, 0, 0, 0]])
        self.remote.receive(phone, Report(sent, samples, cut, held_since), now)

    def stream(self, start, end, skew=0.0, arrival=None, **rest):
        for t in np.arange(start, end - 1e-9, STEP_S):
            self.send(t + skew, t if arrival is None else arrival, **rest)


@pytest.mark.parametrize("skew", [0, -1e6, 1.7e9])
def test_samples_get_our_clock_wherever_the_phones_is(skew):
    bench = Bench()
    bench.stream(100, 101, skew)
    assert bench.times == pytest.approx(np.arange(100, 101, STEP_S), abs=1e-3)


def test_jitter_of_the_network_stays_out_of_the_stamps():
    bench, rng = Bench(), np.random.default_rng(0)
    bench.send(0, 50)
    for t in np.arange(1, 100) * STEP_S:
        bench.send(t, 50 + t + rng.uniform(0.01, 0.02))
    assert np.diff(bench.times) == pytest.approx(STEP_S, abs=1e-4)


@pytest.mark.parametrize("rate", [0.9998, 1.0002])
def test_a_drifting_clock_is_followed_for_hours(rate):
    bench = Bench()
    for now in np.arange(0, 4 * 3600, 0.4):
        bench.send(now * rate, now)
    assert len(bench.times) == 36000
    assert bench.times[-1] == pytest.approx(now, abs=0.01)


def test_a_release_is_stamped_with_the_last_sample():
    bench = Bench()
    bench.stream(0, 1)
    bench.stream(1, 2, held_since=1.0)
    bench.remote.receive("a", Report(1.995, np.empty((0, 7)), "button"), 1.995)
    assert bench.presses == [("hold", pytest.approx(1.0)), ("up", bench.times[-1])]


def test_a_gesture_in_a_backlog_is_not_passed_on():
    bench = Bench()
    bench.stream(0, 1)
    bench.stream(1, 2, arrival=10, held_since=1.0)
    bench.stream(2, 9, arrival=10)
    assert bench.remote.lagging
    assert "hold" not in bench.pressed
    assert max(bench.times) < 1
    bench.stream(10, 11)
    assert bench.times[-1] == pytest.approx(11 - STEP_S, abs=0.02)


@pytest.mark.parametrize("backlog", [True, False])
def test_a_stall_during_a_hold_abandons_the_gesture(backlog):
    bench = Bench()
    bench.stream(0, 1, held_since=0.0)
    if backlog:
        bench.stream(1, 2, arrival=2, held_since=0.0)
    bench.stream(2, 2.5, held_since=0.0)
    bench.stream(2.5, 3)
    assert bench.pressed == ["hold", "stop", "up"]


def test_a_backlog_that_is_the_first_thing_heard_gives_no_gesture():
    bench = Bench()
    bench.stream(0, 1, arrival=10, held_since=0.0)
    bench.stream(1, 2, arrival=10)
    assert bench.pressed == ["hold", "stop", "up"]


def test_a_press_from_before_the_connection_is_ignored():
    bench = Bench()
    bench.stream(5, 6, held_since=4.0)
    bench.stream(6, 7)
    assert bench.pressed == []


def test_a_stop_abandons_the_held_gesture():
    bench = Bench()
    bench.stream(0, 1, held_since=0.0)
    bench.remote.stop(1)
    bench.stream(1, 2, held_since=0.0)
    bench.stream(2, 3)
    assert bench.pressed == ["hold", "stop", "up"]


def test_a_second_phone_is_not_heard_until_the_first_leaves():
    bench = Bench()
    bench.send(0, 0)
    bench.send(7.1, 0.1, held_since=7.1, phone="b")
    assert (bench.remote.driver, bench.times, bench.pressed) == ("a", [0], [])
    bench.remote.leave("b", 0.15)
    assert bench.pressed == []
    bench.remote.leave("a", 0.2)
    bench.send(7.3, 0.3, phone="b")
    assert bench.pressed == ["stop", "up"]
    assert bench.notices == [("streaming", "button", 1), ("gone", "button", 1), ("streaming", "button", 2)]


def test_a_silent_phone_loses_the_seat():
    bench = Bench()
    bench.send(0, 0)
    bench.remote.tick(SEAT_KEPT_S)
    assert bench.remote.driver == "a"
    bench.remote.tick(SEAT_KEPT_S + 1)
    assert (bench.remote.driver, bench.notices[-1][0]) == (None, "gone")


def test_a_phone_whose_clock_slept_while_hidden_is_the_same_operator():
    bench = Bench()
    bench.send(0, 0)
    bench.remote.leave("a", 0.1)
    bench.send(0.2, 600, cut="spotter")
    assert bench.times == [0, 600]
    assert bench.notices[-1] == ("streaming", "spotter", 1)


GOOD = {"sent": 1, "samples": [[1, 0, 9.8, 0, None, None, None]], "cut": "button", "heldSince": None}


def test_a_phone_without_a_gyroscope_is_read():
    np.testing.assert_array_equal(page_report(GOOD).samples, [[1, 0, 9.8, 0, np.nan, np.nan, np.nan]])


@pytest.mark.parametrize(
    "change",
    [
        {"sent": "soon"},
        {"sent": float("nan")},
        {"sent": 10**400},
        {"heldSince": float("inf")},
        {"cut": ["button"]},
        {"samples": 3},
        {"samples": [[1, 2]]},
        {"samples": [[1, None, 0, 0, 0, 0, 0]]},
        {"samples": [[1, 0, 0, 0, 1e300, 0, 0]]},
        {"samples": GOOD["samples"] * 201},
    ],
)
def test_a_bad_report_is_refused(change):
    with pytest.raises(InputError):
        page_report(GOOD | change)
