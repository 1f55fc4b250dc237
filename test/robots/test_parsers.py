"""Any bytes, cut anywhere, never crash a parser or cost it the next good packet."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robot_bridge.drivers import ROBOTS
from robot_bridge.hardware.open_interface import Packet, StreamDecoder
from robot_bridge.hardware.telegrams import Replies
from robot_bridge.sim.terminal import simulated_robot
from support.rig import Rig

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
PACKETS = (Packet.BUMPS_AND_DROPS, Packet.DISTANCE, Packet.MILLIVOLTS)
OUTPUT_REQUEST = bytes.fromhex("0300 0006 01")
cuts = st.lists(st.integers(0, 300), max_size=30)


def frame(bumps, distance, millivolts, header_counts=True):
    body = bytes(
        [19, 8, 7, bumps, 19, *distance.to_bytes(2, "big", signed=True), 22, *millivolts.to_bytes(2, "big")]
    )
    return body + bytes([-sum(body if header_counts else body[1:]) % 256])


def junk_like(packets):
    """Random bytes hardly ever look like a packet, so pieces of real ones are mixed in."""
    pieces = st.builds(lambda packet, size: packet[:size], packets, st.integers(0, 26))
    return st.lists(st.binary(max_size=20) | pieces, max_size=5).map(b"".join)


def fed(parser, data, at):
    return [found for a, b in pairwise([0, *sorted(at), None]) for found in parser.feed(data[a:b])]


readings = st.tuples(
    st.sampled_from([0, 3, 19]), st.integers(-32768, 32767) | st.just(0x1308), st.integers(0, 65535)
)
replies = st.binary(min_size=23, max_size=23).map(lambda data: bytes([25, 0, 2, 6]) + data)


@seeded
@given(st.data(), st.booleans(), st.lists(readings, min_size=1, max_size=4), cuts)
def test_a_creates_stream_finds_every_good_frame_after_junk(data, header_counts, sent, at):
    junk = data.draw(junk_like(readings.map(lambda reading: frame(*reading, header_counts))))
    stream = junk + b"".join(frame(*reading, header_counts) for reading in sent)
    found = [tuple(each.values()) for each in fed(StreamDecoder(PACKETS), stream, at)]
    assert found[-len(sent) :] == sent


@seeded
@given(readings, st.booleans(), st.integers(0, 10), st.integers(1, 255))
def test_once_the_checksum_rule_is_known_no_changed_byte_passes(reading, header_counts, index, change):
    decoder, good = StreamDecoder(PACKETS), frame(*reading, header_counts)
    assert len(decoder.feed(3 * good)) == 3
    damaged = bytearray(good)
    damaged[index] = (damaged[index] + change) % 256
    assert decoder.feed(bytes(damaged)) == []
    assert len(decoder.feed(good)) == 1
    assert decoder.losses


@seeded
@given(junk_like(replies), replies, cuts)
def test_a_bricks_reply_is_found_after_junk(junk, reply, at):
    assert reply[2:] in fed(Replies(OUTPUT_REQUEST), junk + reply, at)


NXT_SHAPED = st.builds(
    lambda head, data: bytes([head[0], 0, 2, head[1], 0]) + data,
    st.sampled_from(
        [(25, 0x06), (16, 0x07), (3, 0x06), (3, 0x07), (20, 0x10), (5, 0x0B), (33, 0x9B), (3, 0x88)]
    ),
    st.binary(min_size=30, max_size=30),
)


@pytest.mark.parametrize("robot", ROBOTS)
@settings(seeded, max_examples=25)
@given(st.lists(st.binary(max_size=60) | NXT_SHAPED, max_size=40))
def test_a_driver_that_is_fed_junk_recovers(robot, pieces):
    rig = Rig(robot)
    for piece in pieces:
        rig.run(0.02)
        rig.driver.receive(piece)
    rig.run(1.5)
    assert rig.keeper.condition.hazards == frozenset()


@pytest.mark.parametrize("robot", ROBOTS)
@settings(seeded, max_examples=100)
@given(st.lists(st.binary(max_size=20), max_size=20))
def test_a_simulator_that_is_fed_junk_still_answers(robot, pieces):
    body = simulated_robot(robot)
    for piece in pieces:
        body.receive(
            len(piece).to_bytes(2, "little") + b"\0" + piece[1:] if robot == "nxt" else b"\x80" + piece
        )
        body.run_until(body.now + 0.02)
    body.receive(b"" if robot == "nxt" else bytes(520) + bytes([128, 150, 0]))
    body.run_until(body.now + 0.1)
    body.receive(bytes.fromhex("0200000b") if robot == "nxt" else bytes([142, 22]))
    assert body.run_until(body.now + 0.01)[-2:] == (
        b"\x40\x1f" if robot == "nxt" else (15200).to_bytes(2, "big")
    )
