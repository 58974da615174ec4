"""Bad input gets its cause and remedy, and leaves the link as it was."""

import numpy as np
import pytest

import rdmc

ONE = np.dtype([("u", "f8")])


@pytest.mark.parametrize(
    ("dtype", "error", "words"),
    [
        ("f8", TypeError, "has no fields. Name the signals"),
        ([("n", "u8")], TypeError, "'n' is uint64.* Use int64"),
        ([("z", "c16")], TypeError, "use complex64"),
        ([("t", "M8[ns]")], TypeError, "Use int64 nanoseconds"),
        ([("s", "U3")], TypeError, "one number or boolean"),
        ([("v", "f8", 3)], TypeError, "one number or boolean"),
        ([("sequence", "f8"), ("u", "f8")], TypeError, "Make it an integer"),
        ([("sequence", "u8")], ValueError, "has 0 signals"),
        ([("values", "f8", 65_536)], ValueError, "has 65536 signals"),
        ([("received_ns", "i8")], ValueError, "Rename it"),
        ([(" u", "f8")], ValueError, "Strip it"),
    ],
)
def test_a_dtype_that_no_stream_can_hold_is_refused(address, dtype, error, words):
    with pytest.raises(error, match=words):
        rdmc.Sender(dtype, connect=address)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"connect": None}, rdmc.RefusedError, "Set either connect or listen"),
        ({"connect": ("localhost", 1)}, TypeError, "Give 'host:port'"),
        ({"connect": "rig.sock"}, rdmc.RefusedError, "rig.sock"),
        ({"stream": "a\0b"}, ValueError, "NUL"),
        ({"stream": "s" * 256}, rdmc.RefusedError, "at most 255 bytes"),
        ({"units": {"i": "A"}}, ValueError, "no such signal"),
        ({"tags": {"bay": "4,5"}}, ValueError, "has a comma"),
        ({"tags": {"bay": 4}}, TypeError, "as str"),
        ({"rate_hz": 0}, ValueError, "samples a second"),
        ({"rate_hz": float("nan")}, ValueError, "samples a second"),
        ({"start_ns": 0}, ValueError, "needs rate_hz"),
        ({"timeout": -1}, ValueError, "0 or more seconds"),
        ({"peer_timeout": 0.1}, ValueError, "0.2 to 3600"),
        ({"backlog_bytes": 2**64 + 4096}, ValueError, "Give a number from 1"),
        ({"backlog_bytes": 8}, rdmc.RefusedError, "Set backlog_bytes to at least"),
    ],
)
def test_a_bad_option_is_refused_before_any_wait(address, options, error, words):
    with pytest.raises(error, match=words):
        rdmc.Sender(ONE, **{"connect": address, **options})


@pytest.mark.parametrize(
    ("kind", "option", "value"),
    [
        (rdmc.Receiver, "ring_bytes", 5000),
        (rdmc.Receiver, "max_record_bytes", 2**31),
        (rdmc.Receiver, "max_partitions", 65_537),
        (rdmc.Table, "table_slots", 2**20),
        (rdmc.Table, "table_slot_bytes", 100),
    ],
)
def test_each_size_reaches_the_header_under_its_own_name(address, kind, option, value):
    with pytest.raises(rdmc.RefusedError, match=option):
        kind(listen=address, **{option: value})


@pytest.mark.parametrize(
    ("block", "error", "words"),
    [
        ([(1.0,)], TypeError, "not a list. Make one with"),
        (np.zeros(3), TypeError, "has no fields"),
        (np.zeros((2, 2), ONE), ValueError, "one dimension"),
        (np.zeros(1, [("i", "f8")]), ValueError, r"differ in the fields \['i', 'u'\]"),
        (np.zeros(1, [("u", "i8")]), TypeError, "block.astype"),
        (np.ma.zeros(1, ONE), TypeError, "block.filled"),
    ],
)
def test_a_wrong_block_uses_up_no_sequence_number(address, receiver, block, error, words):
    with rdmc.Sender(ONE, connect=address) as sender:
        with pytest.raises(error, match=words):
            sender.send(block)
        sender.send(np.ones(1, ONE))

        assert receiver.read(1)[["sequence", "u"]].tolist() == [(0, 1.0)]
        receiver.acknowledge()


@pytest.mark.usefixtures("receiver")
def test_a_time_that_would_wrap_is_refused(address):
    sender = rdmc.Sender(ONE, connect=address, rate_hz=1, start_ns=2**63 - 1)

    with sender, pytest.raises(ValueError, match="outside the years"):
        sender.send(np.zeros(2, ONE))


def test_a_closed_link_says_so(receiver):
    receiver.close()

    with pytest.raises(rdmc.ClosedError, match="inside its with block"):
        receiver.receive()


def test_a_child_process_cannot_use_or_end_its_parents_link(python, receiver):
    program = python("""
        import os, sys
        block = np.ones(1, [("u", "f8")])
        with rdmc.Sender(block.dtype, connect=address) as sender:
            if os.fork() == 0:
                sender.send(block)
            os.wait()
            sender.send(block)
    """)

    assert receiver.read(1)["u"] == 1
    receiver.acknowledge()
    assert "belongs to the parent process" in program.communicate(timeout=30)[1]
    assert program.returncode == 0
