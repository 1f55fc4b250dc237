import os
import threading

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gesture_perception.errors import InputError
from gesture_perception.files import tables
from gesture_perception.files.recordings import read_recording, read_stretches, write_recording
from gesture_perception.files.units import lacks_gravity
from gesture_perception.joints import JOINT_INDEX, REQUIRED_JOINTS
from gesture_perception.performer import Performer
from gesture_perception.recording import GRAVITY, Recording, Track

T = np.arange(60) / 50
ACCEL = np.column_stack([np.sin(7 * T), np.cos(5 * T), 9.8 + T]).round(3)
ROWS = [f"{t:.3f},{x:.3f},{y:.3f},{z:.3f}" for t, (x, y, z) in zip(T, ACCEL, strict=True)]
CLEAN = "\n".join(["t,ax,ay,az", *ROWS, ""])
seeded = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))


@pytest.fixture
def saved(tmp_path):
    def save(text, name="take.csv"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return save


def table(header, numbers):
    return "\n".join([header, *(",".join(map(str, row)) for row in np.asarray(numbers).tolist()), ""])


def each_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


def assert_clean(recording, rows=slice(None)):
    np.testing.assert_allclose(recording.tracks["phone"].t, T[rows], atol=1e-6)
    np.testing.assert_allclose(recording.tracks["phone"].values[:, :3], ACCEL[rows], atol=1e-9)


AS_SAVED = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": each_line(lambda line: '"' + line.replace(",", '","').replace(".", ",") + '"'),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "sep=,\nAxes,ax,ay,az\nZoé's take; 2, of 3\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n0.5", "\n\n,,,\n  \n0.5") + ",,,\n\n",
    "case and spaces": CLEAN.upper().replace(",", " , "),
    "reordered": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "extra columns": each_line(lambda line: f'"a, b",{line},'),
    "a note in Latin-1": each_line(lambda line: line + ",é").encode("latin-1"),
    "no final line end": CLEAN.rstrip(),
    "exponents": "t,ax,ay,az\n"
    + "\n".join(",".join(f"{float(x):.4E}" for x in row.split(",")) for row in ROWS),
    "typographic minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "reversed": "\n".join(["t,ax,ay,az", *ROWS[::-1]]),
    "shuffled": "\n".join(["t,ax,ay,az", *np.random.default_rng(0).permutation(ROWS)]),
    "batches out of order": "\n".join(["t,ax,ay,az", *ROWS[15:30], *ROWS[45:], *ROWS[:15], *ROWS[30:45]]),
    "one row out of place": "\n".join(["t,ax,ay,az", *ROWS[:5], *ROWS[6:40], ROWS[5], *ROWS[40:]]),
    "even rows, then odd": "\n".join(["t,ax,ay,az", *ROWS[::2], *ROWS[1::2]]),
    "three writers, one after another": "\n".join(["t,ax,ay,az", *ROWS[1::3], *ROWS[::3], *ROWS[2::3]]),
    "repeated rows": "\n".join(["t,ax,ay,az", *np.repeat(ROWS, 2)]),
    "a batch sent twice": "\n".join(["t,ax,ay,az", *ROWS[:45], *ROWS[20:]]),
    "a unit on one axis": table("t / s,ax in g,ay,az", np.column_stack([T, ACCEL / GRAVITY])),
    "units spelt out": table("time_millis,ax_mps2,ay_mps2,az_mps2", np.column_stack([T * 1000, ACCEL])),
    "padded quotes": each_line(lambda line: '"' + line.replace(",", '" , "') + '" '),
    "an extra column of sizes": each_line(lambda line: f"{line},{'a_total' if 't' in line else 9.9}"),
    "numbered rows and a remark": each_line(lambda line: f"# 1,{line}").replace("\n", "\n#pause\n", 2),
    "a stray time": "\n".join(["t,ax,ay,az", *ROWS[:9], "1700000000,0,0,9.8", *ROWS[9:]]),
    "some rows again at the end": "\n".join(["t,ax,ay,az", *ROWS, *ROWS[::4]]),
    "stated units": table("Time [ms],ax (g),ay (g),az (g)", np.column_stack([T * 1000, ACCEL / GRAVITY])),
}


@pytest.mark.parametrize("block_length", [100, tables.BLOCK_LENGTH])
@pytest.mark.parametrize("way", AS_SAVED)
def test_a_file_reads_the_same_however_it_was_saved(saved, monkeypatch, way, block_length):
    monkeypatch.setattr(tables, "BLOCK_LENGTH", block_length)
    (recording,) = read_stretches(saved(AS_SAVED[way]))
    assert_clean(recording)


@pytest.mark.parametrize("cut", range(2, len(ROWS[-1]) + 1))
def test_a_last_line_cut_short_is_left_out(saved, cut):
    assert_clean(read_recording(saved(CLEAN[:-cut])), slice(-1))


@settings(seeded, max_examples=100)
@given(
    swaps=st.lists(st.tuples(st.integers(0, 59), st.integers(0, 59)), max_size=20),
    repeats=st.lists(st.integers(0, 59), max_size=5),
    order=st.permutations(range(5)),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,"]),
    case=st.sampled_from([str.lower, str.upper]),
    pad=st.sampled_from(["{}", " {} ", '"{}"']),
    title=st.sampled_from(["", "\ufeff", "\ufeffZoé, take 2;;\n\n"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r\n\r\n"]),
    tail=st.sampled_from(["", "1", "\n"]),
)
def test_the_ways_of_saving_combine(saved, swaps, repeats, order, marks, case, pad, title, line_end, tail):
    rows = [*ROWS, *(ROWS[row] for row in repeats)]
    for one, other in swaps:
        rows[one], rows[other] = rows[other], rows[one]
    cells = [case(f"{line},é").replace(".", "\0").split(",") for line in ["t,ax,ay,az", *rows]]
    lines = (marks[0].join(pad.format(row[column]) for column in order) + line_end for row in cells)
    (recording,) = read_stretches(saved(title + "".join(lines).replace("\0", marks[1]) + tail))
    assert_clean(recording)


def test_a_cut_number_is_known_by_its_leap_where_digits_vary(saved):
    text = table("t,ax,ay,az", np.column_stack([T, ACCEL]).round(2) + np.array([0, 0, 0, 0.005]))
    assert len(read_recording(saved(text.rstrip())).tracks["phone"]) == 60
    assert len(read_recording(saved(text[: text.rindex(",") + 2])).tracks["phone"]) == 59


@pytest.mark.parametrize("cell", ["", "NaN", "n/a", "NA", "#N/A", "NULL"])
def test_a_sample_with_no_value_is_left_out(saved, cell):
    assert_clean(read_recording(saved(CLEAN.replace(ROWS[0], f"0.000,{cell},1.000,9.800"))), slice(1, None))


def test_samples_that_share_a_time_are_averaged(saved):
    track = read_recording(saved("t,ax,ay,az\n0,1,0,9\n0.1,2,0,9\n0.1,4,0,10\n")).tracks["phone"]
    assert track.values[:, :3].tolist() == [[1, 0, 9], [3, 0, 9.5]]


@pytest.mark.parametrize("first_clock", [0, 0.007, 0.6, 5000])
def test_a_clock_that_restarts_begins_a_new_stretch(saved, first_clock):
    path = saved(table("t,ax,ay,az", np.column_stack([T + first_clock, ACCEL * 1.1])) + CLEAN)
    first, second = read_stretches(path)
    np.testing.assert_allclose(first.tracks["phone"].t, T + first_clock)
    assert_clean(second)
    whole = read_recording(path).tracks["phone"]
    np.testing.assert_allclose(whole.values[:, :3], np.vstack([ACCEL * 1.1, ACCEL]))
    assert np.diff(whole.t).min() > 0


@pytest.mark.parametrize("sensor", ["skeleton", "phone"])
def test_a_gesture_made_again_after_a_restart_is_not_woven_into_the_first(tmp_path, sensor):
    performer, path, lines = Performer(0), tmp_path / "take.csv", []
    takes = [performer.take("triangle", sensor).shifted(0.004 * number) for number in range(3)]
    for take in takes:
        write_recording(path, take)
        lines += path.read_text().splitlines(keepends=True)[bool(lines) :]
    path.write_text("".join(lines))
    assert [len(s.tracks[sensor]) for s in read_stretches(path)] == [len(t.tracks[sensor]) for t in takes]


@pytest.mark.parametrize(("step", "times"), [(1, 2), (6, 5), (20, 2)])
def test_a_recording_several_times_over_is_as_many_stretches(saved, step, times):
    stretches = read_stretches(saved("\n".join(["t,ax,ay,az", *ROWS[::step] * times, ""])))
    assert [len(each.tracks["phone"]) for each in stretches] == [60 // step] * times


def test_a_gyroscope_with_rows_of_its_own_is_read_at_the_accelerometers_times(saved):
    gyro = [f"{t + 0.01:.3f},,,,{t + 0.01:.3f},0,0" for t in T]
    recording = read_recording(
        saved("\n".join(["t,ax,ay,az,gx,gy,gz", *(f"{row},,," for row in ROWS), *gyro]))
    )
    assert_clean(recording)
    np.testing.assert_allclose(recording.tracks["phone"].values[1:, 3], T[1:])


def test_both_sensors_survive_writing_and_reading(tmp_path):
    take = Performer().take("triangle", "both")
    take.tracks["skeleton"].values[5:9, JOINT_INDEX["head"]] = np.nan
    write_recording(tmp_path / "take.csv", take)
    read = read_recording(tmp_path / "take.csv")
    for sensor in ("skeleton", "phone"):
        np.testing.assert_allclose(read.tracks[sensor].t, take.tracks[sensor].t, atol=1e-6)
        np.testing.assert_allclose(read.tracks[sensor].values, take.tracks[sensor].values, atol=1e-5)


def test_a_recording_without_gravity_stays_one_when_written(tmp_path):
    values = np.tile([0.2, 1.0, 0.1, np.nan, np.nan, np.nan], (60, 1))
    write_recording(tmp_path / "take.csv", Recording({"phone": Track(T, values)}))
    track = read_recording(tmp_path / "take.csv").tracks["phone"]
    np.testing.assert_allclose(track.values, values)
    assert lacks_gravity(track)


def test_a_phone_spun_on_a_table_is_written_so_that_it_reads_back(tmp_path):
    values = np.tile([0.2, 1.0, 9.8, 0, 0, 12], (60, 1))
    write_recording(tmp_path / "take.csv", Recording({"phone": Track(T, values)}))
    np.testing.assert_allclose(read_recording(tmp_path / "take.csv").tracks["phone"].values, values)


def arms_only(scale):
    track = Performer().take("wave", "skeleton").tracks["skeleton"]
    arms = track.values[:, [JOINT_INDEX[joint] for joint in REQUIRED_JOINTS]]
    header = ",".join(["t", *(f"{joint}_{axis}" for joint in REQUIRED_JOINTS for axis in "xyz")])
    return table(header, np.column_stack([track.t, scale * arms.reshape(len(track), -1)])), arms


@pytest.mark.parametrize(
    ("scale", "tolerance"), [(1, 1e-9), (100, 1e-9), (1000, 1e-9), (240, 0.2), (0.3, 0.2)]
)
def test_hands_and_elbows_are_enough_in_any_unit(saved, scale, tolerance):
    text, arms = arms_only(scale)
    joints = read_recording(saved(text)).tracks["skeleton"].values
    np.testing.assert_allclose(
        joints[:, [JOINT_INDEX[joint] for joint in REQUIRED_JOINTS]], arms, rtol=tolerance
    )
    assert np.isnan(joints[:, JOINT_INDEX["head"]]).all()


def test_a_frame_of_zeros_is_nobody(saved):
    text, arms = arms_only(1)
    assert len(read_recording(saved(text + "9" + ",0" * 12 + "\n")).tracks["skeleton"]) == len(arms)


def test_zeros_are_a_joint_that_is_not_seen_or_else_the_origin(tmp_path):
    def reread(track, joints):
        write_recording(tmp_path / "take.csv", Recording({"skeleton": Track(track.t, joints)}))
        return read_recording(tmp_path / "take.csv").tracks["skeleton"].values

    track = Performer().take("wave", "skeleton").tracks["skeleton"]
    blind, unseen = track.values.copy(), np.zeros(track.values.shape, bool)
    unseen[5:9, JOINT_INDEX["hand_left"]] = unseen[:, 12:] = True
    blind[unseen] = 0
    np.testing.assert_allclose(reread(track, blind), np.where(unseen, np.nan, blind), atol=1e-5)
    centred = track.values - track.values[:, :1]
    np.testing.assert_allclose(reread(track, centred), centred, atol=1e-5)


REFUSED = {
    "name the column 't \\(ms\\)'": table("t,ax,ay,az", np.column_stack([T * 1000, ACCEL])),
    "does not look like seconds": table("t,ax,ay,az", np.column_stack([T / 86400, ACCEL])),
    "If it is in g": table("t,ax,ay,az", np.column_stack([T, ACCEL / GRAVITY])),
    "acceleration is about 1,": table(
        "t,ax,ay,az", np.column_stack([T, np.sin(5 * T), np.cos(5 * T), 0 * T])
    ),
    "If it is in degrees": table("t,ax,ay,az,gx,gy,gz", np.column_stack([T, ACCEL, ACCEL * 20])),
    "gyroscope reaches 11": table("t,ax,ay,az,gx,gy,gz", np.column_stack([T, ACCEL, ACCEL])),
    "no clock gives": "t,ax,ay,az\n1.7e18,0,0,9.8\n",
    "line 4 has a stray quote": each_line(lambda line: line + (',"5 inch' if line == ROWS[2] else ",x")),
    "unit of the column ax \\(ft\\)": CLEAN.replace("ax", "ax (ft)"),
    "line 2 has 8 cells.*decimal comma": CLEAN.replace(".", ","),
    "line 3 has only 2 of 4": CLEAN.replace(ROWS[1], "0.020,0.1"),
    "line 4 has 'oops' under ay": CLEAN.replace(ROWS[2], "0.040,0.1,oops,9"),
    "line 4 has 'inf' under az": CLEAN.replace(ROWS[2], "0.040,0.1,0,inf"),
    "line 4 has '1,234' under ax": CLEAN.replace(ROWS[2], '0.040,"1,234",0,9'),
    "line 3 has '1.003' under t": "t (ms);ax;ay;az\n995;0,1;0;9,8\n1.003;0,1;0;9,8\n",
    "no sensor gives": CLEAN.replace(ROWS[2], "0.040,0.1,0,1e200"),
    "stray quote": CLEAN.replace(ROWS[2], '0.040,"0.1,0,9'),
    "two columns named ax": each_line(lambda line: line + "," + line.split(",")[1]),
    "no header row with t": CLEAN.replace("t,", "when,"),
    "none for z": CLEAN.replace("az", "other"),
    "no column hand_left_x": CLEAN.replace("a", "hand_right_"),
    "has no header row": "\n".join(ROWS),
    "has no row with": "t,ax,ay,az\n",
    "is empty": "",
    "not UTF-8": CLEAN.encode("utf-16"),
    "a line of more than": "t,ax,ay,az\n" + "1" * 1_000_000,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_doubtful_file_is_refused_with_its_name_and_the_cause(saved, cause):
    with pytest.raises(InputError, match=f"take.csv: .*{cause}"):
        read_recording(saved(REFUSED[cause]))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone.csv: No such file"):
        read_recording(tmp_path / "gone.csv")


def test_a_pipe_is_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=[CLEAN], daemon=True).start()
    assert_clean(read_recording(pipe))


@pytest.mark.filterwarnings("error")
@settings(seeded, max_examples=300)
@given(
    way=st.sampled_from(sorted(AS_SAVED)),
    edits=st.lists(
        st.tuples(
            st.integers(0, 40) | st.integers(0, 2000),
            st.integers(0, 30),
            st.text(',;\t\n"-.:e019 \0xé(', max_size=4),
        ),
        max_size=4,
    ),
)
def test_a_damaged_file_gives_sound_tracks_or_one_plain_line(saved, way, edits):
    data = AS_SAVED[way] if isinstance(AS_SAVED[way], bytes) else AS_SAVED[way].encode()
    for at, removed, added in edits:
        data = data[:at] + added.encode() + data[at + removed :]
    try:
        track = read_recording(saved(data)).tracks["phone"]
    except InputError as error:
        assert "take.csv" in str(error)
        assert "\n" not in str(error)
    else:
        assert (np.diff(track.t) > 0).all()
        assert np.isfinite(track.values[:, :3]).all()
