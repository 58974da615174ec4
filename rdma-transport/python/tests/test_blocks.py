"""What a sender is given is what a receiver returns."""

import time

import numpy as np
import pytest

import rdmc

ONE = np.dtype([("u", "f8")])


@pytest.fixture
def cross(address, receiver, threads):
    """Sends the blocks as one run, and returns all that arrives."""

    def read(count):
        samples = receiver.read(count)
        receiver.acknowledge()
        return samples

    def send(*blocks, **options):
        arrived = threads.submit(read, sum(np.size(block) for block in blocks))
        with rdmc.Sender(blocks[0].dtype, connect=address, **options) as sender:
            for block in blocks:
                sender.send(block)
        return arrived.result()

    return send


def test_every_type_keeps_its_extreme_values(cross, receiver):
    floats = [np.nan, -np.inf, -0.0, 5e-324]
    block = np.zeros(4, [("u", "f8"), ("tap", "i8"), ("closed", "?"), ("z", "c8")])
    block["u"], block["tap"] = floats, [-(2**63), 2**63 - 1, 0, -1]
    block["closed"], block["z"] = [True, False, False, True], [1 + 2j, -0.5j, 3e38, 0]

    back = cross(block, units={"u": "V", "z": "Ohm"})

    assert back.dtype.descr[2:] == block.dtype.descr
    for name in block.dtype.names:
        assert back[name].tobytes() == block[name].tobytes()
    assert receiver.units == {"u": "V", "z": "Ohm"}


def test_narrow_and_big_endian_fields_are_widened_exactly(cross):
    block = np.array([(0.1, 2**32 - 1, -128, 1.5)], "f4,>u4,i1,>f8")

    assert cross(block).tolist()[0][2:] == (float(np.float32(0.1)), 2**32 - 1, -128, 1.5)


def test_names_and_units_keep_the_characters_that_a_list_escapes(cross, receiver):
    names = ("a,b", "c:d", "e\\f", "cos φ")
    units = {"a,b": "k:W,h", "cos φ": "°"}

    back = cross(np.zeros(1, [(name, "f8") for name in names]), units=units)

    assert back.dtype.names[2:] == names
    assert receiver.units == units


def test_unnamed_floats_are_one_field_with_a_shape(cross):
    block = np.array([([1, 2, 3],), ([4, 5, 6],)], [("values", "f8", 3)])

    assert cross(block)["values"].tolist() == [[1, 2, 3], [4, 5, 6]]


def test_views_rows_and_fields_in_another_order_are_sent_by_name(cross):
    block = np.array([(n, -n) for n in range(6)], [("a", "f8"), ("b", "f8")])
    swapped = np.array([(-7, 7)], [("b", "f8"), ("a", "f8")])

    back = cross(block[::-2], block[:0], block[2], swapped)

    assert back[["a", "b"]].tolist() == [(5, -5), (3, -3), (1, -1), (2, -2), (7, -7)]


def test_a_block_far_larger_than_the_backlog_arrives_in_order(cross):
    block = np.arange(200_000.0).view(ONE)

    back = cross(block, backlog_bytes=1 << 16)

    assert (back["u"] == block["u"]).all()
    assert (back["sequence"] == np.arange(200_000)).all()


def test_the_rate_times_samples_across_blocks_with_no_drift(cross):
    back = cross(np.zeros(2, ONE), np.zeros(2999, ONE), rate_hz=3, start_ns=-(10**9))

    assert back["origin_ns"][[0, 1, 2, 3000]].tolist() == [
        -(10**9),
        -666_666_667,
        -333_333_333,
        999 * 10**9,
    ]


def test_with_no_rate_a_block_has_the_time_of_its_send(cross):
    before = time.time_ns()

    back = cross(np.zeros(2, ONE))

    assert before <= back["origin_ns"][0] == back["origin_ns"][1] <= time.time_ns()


def test_a_blocks_own_sequence_and_time_are_kept(cross):
    rows = [(7, -(2**63), 1.0), (2**64 - 1, 2**63 - 1, 2.0)]

    back = cross(np.array(rows, [("sequence", "u8"), ("origin_ns", "i8"), ("u", "f8")]))

    assert back.tolist() == rows


def test_a_gap_in_the_sequence_is_a_gap_in_time(cross):
    block = np.array([(10, 0), (11, 0), (20, 0)], [("sequence", "i4"), ("u", "f8")])

    assert cross(block, rate_hz=1e9, start_ns=0)["origin_ns"].tolist() == [0, 1, 10]


def test_threads_that_share_a_sender_send_whole_blocks(address, receiver, threads):
    def send(sender, value):
        for _ in range(20):
            sender.send(np.full(1000, value, ONE))

    with rdmc.Sender(ONE, connect=address, backlog_bytes=1 << 14) as sender:
        sending = [threads.submit(send, sender, value) for value in (1, 2)]
        back = receiver.read(40_000)
        receiver.acknowledge()

    assert [each.result() for each in sending] == [None, None]
    assert (np.ptp(back["u"].reshape(40, 1000), axis=1) == 0).all()
    assert (back["sequence"] == np.arange(40_000)).all()
