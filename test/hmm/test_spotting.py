from functools import cache

import numpy as np
import pytest

from gesture_hmm.default import DefaultClassifier
from gesture_hmm.model import Model, load_model
from gesture_hmm.spotting import GestureStream, limits, spot
from gesture_hmm.spotting.poses import Body, points_of
from gesture_hmm.spotting.spotter import Spotter
from gesture_perception.errors import InputError
from gesture_perception.feed import Sample, feed_of
from gesture_perception.joints import JOINT_INDEX
from gesture_perception.performer import GESTURES, Performer, gestures_of, synthetic_lessons
from gesture_perception.recording import SENSORS, Lessons, Recording, Track

either_sensor = pytest.mark.parametrize("sensor", SENSORS)
HAND = JOINT_INDEX["hand_right"]


@cache
def taught(sensor):
    return Model.fit(synthetic_lessons(sensor))


def names(events):
    return [event.gesture for event in events]


def spotted(sensor, t, values):
    return spot(taught(sensor), Recording({sensor: Track(t, values)}))


def fed(stream, sensor, track, batch=1):
    rows = (slice(first, first + batch) for first in range(0, len(track), batch))
    return [event for part in rows for event in stream.feed(sensor, track.t[part], track.values[part])]


@either_sensor
@pytest.mark.parametrize(("pause_s", "speed"), [(1, 1), (0, 1), (1, 0.5), (0.5, 2)])
def test_each_gesture_gives_one_event(sensor, pause_s, speed):
    gestures = list(GESTURES[sensor])
    if (sensor, speed) == ("phone", 0.5):  # a stated limit: so slowly, these are lost in the hand's tilt
        gestures = [name for name in gestures if name not in ("swipe_up", "swipe_down")]
    recording, spans = Performer(0, speed=speed).stream(gestures, sensor, pause_s)
    events = spot(taught(sensor), recording)
    assert names(events) == gestures
    for event, span in zip(events, spans, strict=True):
        assert span.start - 0.5 < event.start < event.end <= event.fired < span.end + 0.5
        assert event.sensors == (sensor,)
        assert 0 < event.confidence <= 1


@either_sensor
def test_a_gesture_twice_with_no_pause_gives_two_events(sensor):
    twice = [gesture for gesture in GESTURES[sensor] for _ in range(2)]
    assert names(spot(taught(sensor), Performer(0).stream(twice, sensor, pause_s=0)[0])) == twice


@either_sensor
@pytest.mark.parametrize("tight", [False, True])
def test_a_take_played_alone_gives_one_event(sensor, tight):
    for gesture in GESTURES[sensor]:
        take, [span] = Performer(0).stream([gesture], sensor, pause_s=0.3)
        take = take.between(span.start, span.end - 0.15) if tight else take
        assert names(spot(taught(sensor), take)) == [gesture]


@either_sensor
@pytest.mark.parametrize("motion", ["idle", "walk", "still"])
@pytest.mark.parametrize("shipped", [False, True])
def test_everyday_motion_gives_no_event(sensor, motion, shipped):
    model = load_model("builtin") if shipped else taught(sensor)
    assert spot(model, getattr(Performer(0), motion)(40, sensor)) == []


@pytest.mark.parametrize(
    ("sensor", "gesture", "takes"),
    [("skeleton", "push", 2), ("skeleton", "draw_x", 3), ("phone", "square", 1)],
)
def test_a_single_gesture_is_spotted_and_untaught_ones_are_not(sensor, gesture, takes):
    model = Model.fit(synthetic_lessons(sensor, [gesture], takes))
    assert names(spot(model, Performer(0).stream(GESTURES[sensor], sensor)[0])) == [gesture]


def test_long_stillness_around_takes_does_not_delay_events():
    person = Performer(0)
    takes = {
        name: [person.stream([name], "skeleton", pause_s=4)[0] for _ in range(2)] for name in ("push", "wave")
    }
    recording, spans = person.stream(["wave", "push"], "skeleton", pause_s=0.2)
    events = spot(Model.fit(Lessons(takes)), recording)
    assert names(events) == ["wave", "push"]
    assert all(event.fired < span.end + 0.15 for event, span in zip(events, spans, strict=True))


def test_a_take_whose_clock_leaps_is_learnt_without_filling_the_gap():
    lessons = synthetic_lessons("phone", ["square"])
    track = lessons.takes["square"][0].tracks["phone"]
    lessons.takes["square"].append(Recording({"phone": Track(track.t + 1e9 * (track.t > 0.1), track.values)}))
    assert names(spot(Model.fit(lessons), Performer(0).stream(["square"], "phone")[0])) == ["square"]


def test_gestures_whose_limits_are_set_group_by_group_are_all_spotted(monkeypatch):
    monkeypatch.setattr(limits, "_MOST_COMPARED", 4)
    recording, _ = Performer(0).stream(GESTURES["phone"], "phone")
    assert names(spot(Model.fit(synthetic_lessons("phone")), recording)) == list(GESTURES["phone"])


def test_idle_motion_that_resembles_a_gesture_narrows_its_limit():
    person = Performer(0)
    takes = synthetic_lessons("skeleton", ["circle_clockwise"]).takes
    lookalikes = [person.stream(["triangle", "circle_counterclockwise"] * 3, "skeleton")[0] for _ in range(2)]
    plain, warned = Model.fit(Lessons(takes)), Model.fit(Lessons(takes, lookalikes[:1]))
    assert len(spot(warned, lookalikes[1], sensitivity=1)) < len(spot(plain, lookalikes[1], sensitivity=1))
    assert names(spot(warned, person.take("circle_clockwise", "skeleton"))) == ["circle_clockwise"]


def test_a_gesture_made_by_accident_in_idle_motion_is_still_spotted():
    person = Performer(0)
    model = taught("skeleton").refined(Lessons({}, [person.stream(["push"], "skeleton")[0]]))
    assert names(spot(model, person.take("push", "skeleton"))) == ["push"]


def test_sensitivity_admits_more_of_a_stranger():
    recording, _ = Performer(3, free_style=True).stream(GESTURES["skeleton"], "skeleton")
    low, high = (len(spot(taught("skeleton"), recording, sensitivity)) for sensitivity in (0, 1))
    assert low < high
    with pytest.raises(InputError, match="from 0 to 1"):
        GestureStream(taught("skeleton"), float("nan"))


@either_sensor
def test_a_gesture_that_starts_another_waits_for_it(sensor):
    person = Performer(0)
    parts = {"short": ["swipe_left"], "long": ["swipe_left", "triangle"]}
    takes = {
        name: [person.stream(each, sensor, pause_s=0)[0] for _ in range(3)] for name, each in parts.items()
    }
    model = Model.fit(Lessons(takes))
    for name, each in parts.items():
        recording, spans = person.stream([*each], sensor, pause_s=0)
        rest = person.still(3, sensor).tracks[sensor]
        track = recording.tracks[sensor]
        stream = GestureStream(model)
        events = fed(stream, sensor, track) + fed(
            stream, sensor, Track(rest.t + track.t[-1] + 0.02, track.values[[-1] * len(rest)])
        )
        assert names(events) == [name]
        assert events[0].fired < spans[-1].end + 1


@either_sensor
def test_progress_names_the_gesture_before_its_event(sensor):
    recording, [span] = Performer(0).stream(["circle_clockwise"], sensor, pause_s=2)
    track, stream, seen = recording.tracks[sensor], GestureStream(taught(sensor)), []
    for t, values in zip(track.t, track.values, strict=True):
        stream.feed(sensor, t[None], values[None])
        if progress := stream.progress:
            seen.append((t, progress))
    assert span.start < seen[0][0] < (span.start + span.end) / 2 + 0.1
    assert seen[-1][0] < span.end + 0.5
    late = [progress for _, progress in seen[len(seen) // 2 :]]
    assert set(names(late)) == {"circle_clockwise"}
    assert seen[0][1].share < 0.5 < 0.9 < late[-1].share <= 1


@either_sensor
def test_anticipating_leaves_no_judging_to_the_deciding_sample(sensor, monkeypatch):
    recording, _ = Performer(0).stream(GESTURES[sensor], sensor)
    track, stream, events, asked = recording.tracks[sensor], GestureStream(taught(sensor)), [], []
    expected, assess = fed(GestureStream(taught(sensor)), sensor, track), DefaultClassifier.assess
    monkeypatch.setattr(DefaultClassifier, "assess", lambda *call: asked.append(call) or assess(*call))
    for t, values in zip(track.t, track.values, strict=True):
        asked.clear()
        events += (decided := stream.feed(sensor, t[None], values[None]))
        assert not (decided and asked)
        stream.anticipate(sensor)
    assert names(events) == list(GESTURES[sensor])
    np.testing.assert_allclose(
        [event[1:5] for event in events], [event[1:5] for event in expected], atol=1e-4
    )


def test_holding_samples_back_changes_no_event_and_no_progress(monkeypatch):
    recording, _ = Performer(0).stream(gestures_of("both"), "both", pause_s=0.3)
    samples = [item for _, item in feed_of(recording) if isinstance(item, Sample)]

    def heard():
        stream, seen = GestureStream(taught("both")), []
        for count, sample in enumerate(samples):
            events = stream.feed(sample.sensor, np.array([sample.t]), sample.values[None])
            seen += [(count, event.gesture, event.sensors) for event in events]
            if count % 25 == 0 and (progress := stream.progress):
                seen.append((count, progress.gesture, progress.share))
        return seen

    lazily = heard()
    monkeypatch.setattr(Spotter, "due", -np.inf)
    assert len(lazily) > 20
    assert lazily == heard()


@either_sensor
def test_batching_changes_nothing(sensor):
    recording, _ = Performer(0).stream(GESTURES[sensor][3:7], sensor, pause_s=0.5)
    track = recording.tracks[sensor]
    track.values[40:45, :1] = np.nan
    whole = spot(taught(sensor), recording)
    assert len(whole) == 4
    for batch in (1, 7):
        events = fed(GestureStream(taught(sensor)), sensor, track, batch)
        assert [event[:4] for event in events] == [event[:4] for event in whole]
        assert [e.confidence for e in events] == pytest.approx([e.confidence for e in whole], abs=1e-3)


@either_sensor
@pytest.mark.parametrize("rate", [12, 25, 400])
def test_the_sample_rate_and_the_clock_change_no_gesture(sensor, rate):
    recording, _ = Performer(0).stream(GESTURES[sensor], sensor, pause_s=0.5)
    track = recording.tracks[sensor]
    t = np.arange(0, track.t[-1], 1 / rate)
    t += np.random.default_rng(0).uniform(0, 0.3 / rate, len(t))
    values = np.apply_along_axis(lambda column: np.interp(t, track.t, column), 0, track.values)
    events, usual = spotted(sensor, t + 1.8e9, values), spot(taught(sensor), recording)
    assert names(events) == names(usual)
    assert [event.end - 1.8e9 for event in events] == pytest.approx([event.end for event in usual], abs=0.3)


@either_sensor
def test_nothing_looks_ahead(sensor):
    recording, _ = Performer(0).stream(GESTURES[sensor][:3], sensor)
    events = spot(taught(sensor), recording)
    assert len(events) == 3
    for count, event in enumerate(events, 1):
        so_far = recording.tracks[sensor].between(0, event.fired)
        again = fed(GestureStream(taught(sensor)), sensor, so_far, 10**6)
        assert [event[:4] for event in again] == [event[:4] for event in events[:count]]


def _lose_everything(t, values, at):
    values[at : at + 15] = np.nan


def _lose_the_hand(t, values, at):
    values[at : at + 10, HAND] = np.nan


def _fling_the_hand(t, values, at):
    values[at : at + 2, HAND] += 2


def _send_nonsense(t, values, at):
    values[at : at + 15] = np.inf
    values[at + 5] = 1e300


def _hop_to_a_neighbour(t, values, at):
    values[at:, :, 0] += 0.7


def _leave_a_gap(t, values, at):
    t[at:] += 0.5


def _turn_the_clock_back(t, values, at):
    t[at:] -= 100


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("sensor", "fault"),
    [
        *[
            (s, f)
            for s in SENSORS
            for f in (_lose_everything, _send_nonsense, _leave_a_gap, _turn_the_clock_back)
        ],
        *[("skeleton", fault) for fault in (_lose_the_hand, _fling_the_hand, _hop_to_a_neighbour)],
    ],
)
def test_a_fault_drops_the_gesture_under_way_and_no_other(sensor, fault):
    recording, spans = Performer(0).stream(["swipe_left", "circle_clockwise", "swipe_right"], sensor)
    track = recording.tracks[sensor]
    if sensor == "phone":  # the faults last for a number of samples at 30 Hz
        track = Track(track.t[::2].copy(), track.values[::2].copy())
    fault(track.t, track.values, track.t.searchsorted((spans[1].start + spans[1].end) / 2) - 3)
    assert names(fed(GestureStream(taught(sensor)), sensor, track, 5)) == ["swipe_left", "swipe_right"]


def test_a_blink_of_the_tracker_and_a_repeated_sample_do_no_harm():
    track = Performer(0).take("wave", "skeleton").tracks["skeleton"]
    middle = len(track) // 2
    track.values[middle : middle + 3, HAND] = track.values[middle + 8] = np.nan
    rows = np.repeat(np.arange(len(track)), 2)
    assert names(spotted("skeleton", track.t[rows], track.values[rows])) == ["wave"]


def test_losing_the_operator_ends_the_progress():
    track = Performer(0).take("triangle", "skeleton").tracks["skeleton"]
    track.values[int(0.7 * len(track)) :] = np.nan
    stream = GestureStream(taught("skeleton"))
    assert fed(stream, "skeleton", track) == []
    assert stream.progress is None
    assert stream.finish("skeleton") == []


def test_dropping_forgets_the_gesture_under_way():
    track, stream = (
        Performer(0).take("triangle", "skeleton").tracks["skeleton"],
        GestureStream(taught("skeleton")),
    )
    assert fed(stream, "skeleton", track.between(0, 0.7 * track.t[-1])) == []
    assert stream.progress
    stream.drop("skeleton")
    assert stream.progress is None
    assert stream.finish("skeleton") == []


@pytest.mark.parametrize("seen", [("hand", "elbow"), ("hand", "elbow", "shoulder")])
@pytest.mark.parametrize("in_takes_too", [False, True])
def test_hands_and_elbows_are_enough(seen, in_takes_too):
    recording, _ = Performer(0).stream(GESTURES["skeleton"], "skeleton")
    lessons = synthetic_lessons("skeleton")
    hidden = [index for name, index in JOINT_INDEX.items() if not name.startswith(seen)]
    for each in [recording, *(take for takes in lessons.takes.values() for take in takes if in_takes_too)]:
        each.tracks["skeleton"].values[:, hidden] = np.nan
    model = Model.fit(lessons) if in_takes_too else taught("skeleton")
    assert names(spot(model, recording)) == list(GESTURES["skeleton"])


def test_hands_may_hang_below_the_picture():
    track = Performer(0).stream(GESTURES["skeleton"], "skeleton")[0].tracks["skeleton"]
    heights = track.values[..., 1] - track.values[:, JOINT_INDEX["shoulder_center"], 1, None]
    track.values[heights < -0.42] = np.nan
    assert np.isnan(track.values[0, HAND]).all()
    assert names(spotted("skeleton", track.t, track.values)) == list(GESTURES["skeleton"])


def test_a_hand_that_stalls_at_the_pictures_edge_has_sunk_and_is_not_lost():
    track = Performer(0).still(1, "skeleton").tracks["skeleton"]
    frames = points_of("skeleton", track)[1][:15]
    heights = [0.1, 0.1, 0.05, 0, -0.06, -0.11, -0.13, -0.13] + [np.nan] * 7
    frames[:, 1] = frames[:, 9] + np.outer(heights, (0, 1, 0)) + (0, 0, -0.3)
    assert not any(Body().push(frames)[1])


def test_where_the_operator_stands_and_faces_does_not_matter():
    track = Performer(0).stream(GESTURES["skeleton"], "skeleton")[0].tracks["skeleton"]
    cos, sin = np.cos(0.7), np.sin(0.7)
    moved = 0.75 * track.values @ [[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]] + [1, -0.4, 1]
    assert names(spotted("skeleton", track.t, moved)) == list(GESTURES["skeleton"])


@pytest.mark.parametrize("skew_s", [0, -0.15, 0.15])
@pytest.mark.parametrize("shipped", [False, True])
def test_two_sensors_give_one_event(skew_s, shipped):
    recording, _ = Performer(0).stream(gestures_of("both"), "both")
    phone = recording.tracks["phone"]
    skewed = Recording({**recording.tracks, "phone": Track(phone.t + skew_s, phone.values)})
    events = spot(load_model("builtin") if shipped else taught("both"), skewed)
    assert names(events) == list(gestures_of("both"))
    assert shipped or SENSORS in {event.sensors for event in events}  # builtin knows the arm by camera only


@either_sensor
def test_either_sensor_may_drop_out(sensor):
    recording, spans = Performer(0).stream(gestures_of("both"), "both")
    track = recording.tracks[sensor]
    track.values[track.t > spans[1].start + 0.5] = np.nan
    events = spot(taught("both"), recording)
    assert names(events) == list(gestures_of("both"))
    assert sensor not in events[-1].sensors


@pytest.fixture
def button():
    stream = GestureStream(taught("phone"))
    stream.cut_by_button(True)
    return stream


def test_the_button_cuts_gestures_and_nothing_is_spotted_beside_it(button):
    recording, spans = Performer(0).stream(["square", "triangle", "corner"], "phone")
    assert fed(button, "phone", recording.tracks["phone"]) == []
    assert button.hold(True, spans[1].start) == []  # it may arrive after later samples
    [event] = button.hold(False, spans[1].end)
    assert event[:3] == tuple(spans[1])
    assert button.hold(False, spans[2].end) == []


def test_a_clean_end_lets_go_of_the_button(button):
    button.hold(True, 0.0)
    fed(button, "phone", Performer(0).take("square", "phone").tracks["phone"])
    assert names(button.finish("phone")) == ["square"]


@pytest.mark.parametrize("case", ["still", "tap", "gap", "dropped", "no samples", "samples stopped"])
def test_a_press_without_a_whole_gesture_gives_nothing(button, case):
    person = Performer(0)
    track = (person.still(2, "phone") if case == "still" else person.take("square", "phone")).tracks["phone"]
    if case == "gap":
        track.t[len(track) // 2 :] += 1
    button.hold(True, 0.0)
    if case != "no samples":
        fed(button, "phone", track)
    if case == "dropped":
        button.drop("phone")
    assert button.hold(False, {"tap": 0.1, "samples stopped": track.t[-1] + 1}.get(case, track.t[-1])) == []


def test_the_camera_and_the_button_give_one_event():
    take, stream = Performer(0).take("circle_clockwise", "both"), GestureStream(taught("both"))
    stream.cut_by_button(True)
    events = stream.hold(True, 0.0)
    for start in np.arange(0, take.end, 0.1):
        for sensor, track in take.between(start, start + 0.0999).tracks.items():
            events += fed(stream, sensor, track)
    assert names(events + stream.hold(False, take.end) + stream.finish("skeleton")) == ["circle_clockwise"]


def test_a_sensor_that_was_not_taught_is_ignored_live_and_refused_in_a_file():
    take = Recording(Performer(0).take("square", "phone").tracks, "square.csv")
    assert fed(GestureStream(taught("skeleton")), "phone", take.tracks["phone"]) == []
    with pytest.raises(InputError, match=r"square\.csv: has no skeleton data"):
        spot(taught("skeleton"), take)
