import gc
from dataclasses import replace

import numpy as np
import pytest

from gesture_hmm.live.listener import Listener
from gesture_hmm.model import Model
from gesture_hmm.spotting import spot
from gesture_hmm.spotting.history import History
from gesture_perception.feed import Arrival, Buttons, Notice, Sample, feed_of
from gesture_perception.performer import Performer, synthetic_lessons

GESTURES = ["swipe_left", "circle_clockwise", "triangle"]
NOBODY = np.full((20, 3), np.nan)


@pytest.fixture(scope="module")
def model():
    return Model.fit(synthetic_lessons("both", GESTURES, takes=5))


def heard(listener, feed):
    return [event for at, item in feed for event in listener.hear(item, at, at)]


def names(events):
    return [event.gesture for event in events]


def samples(recording):
    return [arrival for arrival in feed_of(recording) if isinstance(arrival.item, Sample)]


def held(take):
    """A take between a press and a release of the phone's button."""
    press, release = (
        Arrival(t, Buttons(t, hold, False)) for t, hold in ((take.start, True), (take.end, False))
    )
    return [Arrival(take.start, Notice("phone", cut="button")), press, *samples(take), release]


def copy_of(model):
    return replace(model, repertoires=dict(model.repertoires))


def phone_take():
    take = Performer(0).take("triangle", "both")
    return replace(take, tracks={"phone": take.tracks["phone"]})


def test_a_break_in_the_stream_frees_its_samples_without_the_garbage_collector(model):
    def histories():
        return sum(type(each) is History for each in gc.get_objects())

    listener, take = Listener(model, 0.5), Performer(0).take("triangle", "skeleton")
    gc.collect()
    gc.disable()
    try:
        before = histories()
        for number in range(5):
            heard(listener, samples(take.shifted(10 * number)))
        assert histories() == before + 1
    finally:
        gc.enable()


def test_events_are_those_of_spot_in_every_round(model):
    stream, _ = Performer(0).stream(GESTURES, "skeleton")
    listener, expected = Listener(model, 0.5), spot(model, stream)
    assert names(expected) == GESTURES
    for shift in (0.0, 100.0):
        events = heard(listener, feed_of(stream.shifted(shift)))
        assert names(events) == GESTURES
        assert [event.fired - shift for event in events] == pytest.approx([event.fired for event in expected])


def test_sensors_on_clocks_years_apart_give_one_event(model):
    stream, _ = Performer(0).stream(GESTURES, "both")
    feed = [(at, replace(item, t=item.t + 1e8 * (item.sensor == "phone"))) for at, item in feed_of(stream)]
    assert names(heard(Listener(model, 0.5), feed)) == GESTURES


def test_a_backlog_starts_nothing_and_fresh_data_works_again(model):
    stream, spans = Performer(0).stream(GESTURES, "skeleton", pause_s=2.0)
    stall, resumed = spans[1].start - 0.5, spans[1].end + 1.0
    feed = [(resumed if stall < at < resumed else at, item) for at, item in feed_of(stream)]
    assert names(heard(Listener(model, 0.5), feed)) == [GESTURES[0], GESTURES[2]]


@pytest.mark.parametrize(("live", "expected"), [(True, []), (False, GESTURES[1:])])
def test_only_a_played_source_may_stay_late(model, live, expected):
    stream, spans = Performer(0).stream(GESTURES, "skeleton", pause_s=4.0)
    feed = [(at + 5 * (at > spans[0].start), item) for at, item in samples(stream)]
    assert names(heard(Listener(model, 0.5), [(0.0, Notice("skeleton", live=live)), *feed])) == expected


def test_a_simulated_clock_that_is_first_heard_in_mid_stream_makes_nothing_late(model):
    stream, spans = Performer(0).stream(GESTURES, "skeleton")
    listener, clock_heard_at = Listener(model, 0.5), 1e9 + spans[0].start
    events = [
        event
        for at, item in feed_of(stream.shifted(1e9))
        for event in listener.hear(item, at if at > clock_heard_at else 0.0, at)
    ]
    assert (names(events), listener.late_samples) == (GESTURES, 0)


def test_sensing_tells_seen_lost_silent_and_ended(model):
    listener, still = Listener(model, 0.5), Performer(0).still(1.0, "skeleton")
    heard(listener, samples(still))
    channel, t = listener.channels["skeleton"], still.end
    assert (channel.sensing(t + 0.1), channel.sensing(t + 0.25)) == ("seen", "silent")
    heard(listener, [(t + i / 30, Sample("skeleton", t + i / 30, NOBODY)) for i in range(1, 10)])
    assert channel.sensing(t + 0.3) == "lost"
    heard(listener, [(t + 0.3, Notice("skeleton", t + 0.3, "ended"))])
    assert channel.sensing(t + 9) == "ended"
    heard(listener, [(t + 9, Notice("skeleton", t, "gone"))])
    assert channel.sensing(t + 9) == "lost"


def test_a_release_that_overtakes_its_samples_waits_for_them(model):
    take = phone_take()
    *before, release = held(take)
    early = [
        *before[:-40],
        (before[-40].at, release.item),
        *((before[-40].at, item) for _, item in before[-40:]),
    ]
    listener = Listener(model, 0.5)
    (event,) = heard(listener, early)
    assert (event.gesture, event.end) == ("triangle", pytest.approx(take.end, abs=0.05))
    assert listener.channels["phone"].sensing(take.end + 5) == "released"


@pytest.mark.parametrize("fault", ["stop", "late", "gone", "another phone"])
def test_a_held_gesture_is_dropped(model, fault):
    take = phone_take()
    *before, release = held(take)
    ending = {
        "stop": [(take.end, Buttons(take.end, False, True))],
        "late": [(take.end + 2, release.item)],
        "gone": [(take.end, Notice("phone", state="gone", cut="button")), release],
        "another phone": [(take.end, Notice("phone", operator=1, cut="button")), release],
    }
    assert names(heard(Listener(model, 0.5), [*before, release])) == ["triangle"]
    assert heard(Listener(model, 0.5), before + ending[fault]) == []


@pytest.mark.parametrize("sensors", [["skeleton"], ["phone"], ["skeleton", "phone"]])
def test_a_new_model_at_any_moment_neither_loses_nor_repeats_a_gesture(model, sensors):
    stream, _ = Performer(0).stream(GESTURES, "both")
    feed = list(feed_of(replace(stream, tracks={sensor: stream.tracks[sensor] for sensor in sensors})))
    for every in (7, 23, 61):
        listener, events = Listener(model, 0.5), []
        for first in range(0, len(feed), every):
            events += heard(listener, feed[first : first + every]) + listener.use(copy_of(model))
        assert names(events) == GESTURES


def test_a_new_model_names_what_the_button_is_holding(model):
    listener, feed = Listener(Model.fit(synthetic_lessons("both", GESTURES[:2])), 0.5), held(phone_take())
    heard(listener, feed[:20])
    listener.use(model)
    assert names(heard(listener, feed[20:])) == ["triangle"]
