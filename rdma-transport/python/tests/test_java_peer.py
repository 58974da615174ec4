"""Against `rdma-connect`, which has the connectors' own code for links and formats."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import rdmc

SIGNALS = "u:float:V,tap:integer,closed:boolean,z:complex"
VALUES = [0.1, -(2**63), True, {"real": 1.5, "imag": -2.0}]
ROW = (7, 1_700_000_000_000_000_007, 0.1, -(2**63), True, 1.5 - 2j)
DTYPE = [
    ("sequence", "u8"),
    ("origin_ns", "i8"),
    ("u", "f8"),
    ("tap", "i8"),
    ("closed", "?"),
    ("z", "c8"),
]


@pytest.fixture
def send(start, address):
    return lambda *options: start(
        "rdma-connect", "send", "--connect", address, "--input", "-", *options
    )


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_java_reads_a_block_by_its_dtype(start, address):
    peer = start("rdma-connect", "receive", "--listen", address, "--count", 1)

    with rdmc.Sender(DTYPE, connect=address, stream="rig") as sender:
        sender.send(np.array([ROW], DTYPE))

    line = json.loads(peer.communicate(timeout=60)[0])
    assert line == {"sequence": 7, "origin_ns": ROW[1], "values": VALUES, "stream": "rig"}


def test_a_refused_description_raises_with_the_peers_reason(start, address):
    start("rdma-connect", "receive", "--listen", address, "--signals", "8f")

    with pytest.raises(rdmc.RefusedError, match=r"u:float,tap:integer,.* has --signals '8f'"):
        rdmc.Sender(DTYPE, connect=address)


def test_blocks_end_where_the_key_changes_and_tombstones_are_counted(send, feed, receiver):
    sample = {"sequence": 7, "origin_ns": ROW[1], "values": VALUES}
    peer = send("--signals", SIGNALS)
    feed(peer, {**sample, "key": "a"}, {"key": "a", "value": None}, {**sample, "key": "b"})

    with pytest.raises(rdmc.RefusedError, match="After 1 samples comes another stream"):
        receiver.read(2)

    for key in "ab":
        block = receiver.receive()
        assert (block.dtype, block.tolist(), receiver.stream) == (np.dtype(DTYPE), [ROW], key)
    assert (receiver.units, receiver.tombstones) == ({"u": "V"}, 1)
    receiver.acknowledge()
    peer.communicate(timeout=60)
    assert peer.returncode == 0


def test_another_format_is_refused_and_stays_unacknowledged(send, feed, receiver):
    peer = send("--format", "protobuf", "--timeout", 2)
    feed(peer, {"values": [1.0]})

    for _ in range(2):
        with pytest.raises(rdmc.RefusedError, match=r"'protobuf'\. Set its format to villas"):
            receiver.receive()
        receiver.acknowledge()

    peer.communicate(timeout=60)
    assert peer.returncode == 1


def test_a_table_follows_each_key_and_none_is_absent_before_it_is_filled(send, feed, address):
    peer = send("--protocol", "table", "--signals", "target:float,on:boolean")
    with rdmc.Table(listen=address) as table:
        feed(peer, {"key": "a", "values": [1, True]}, {"key": "b", "values": [2, False]})
        earlier = table["a"]

        feed(peer, {"key": "a", "values": [3, True]})
        until(lambda: table[b"a"]["target"] == 3)

        assert earlier[["target", "on"]].tolist() == (1, True)
        assert table["b"][["target", "on"]].tolist() == (2, False)
        with pytest.raises(rdmc.TimedOutError, match="has not said that the table is filled"):
            table.get("c", timeout=0.05)


def test_a_table_with_no_signals_is_refused(send, feed, address):
    feed(send("--protocol", "table"), {"key": "a", "values": [1]})

    with rdmc.Table(listen=address) as table, pytest.raises(rdmc.RefusedError, match="Set its sig"):
        table.get("a")


def test_the_example_follows_a_setpoint_that_changes(start, feed, folder, address, receiver):
    def settle(target):
        feed(setpoints, {"key": "speed", "values": [target]})
        until(lambda: (abs(receiver.read(100)["speed"] - target) < 0.01).all())

    table = folder / "table.sock"
    setpoints = start(
        *("rdma-connect", "send", "--listen", table, "--protocol", "table"),
        *("--signals", "target:float", "--input", "-"),
    )
    start(
        sys.executable,
        Path(__file__).parent.parent / "examples/closed_loop.py",
        address,
        table,
        600,
    )

    settle(120)
    settle(-40)

    assert receiver.units == {"target": "rad/s", "speed": "rad/s", "voltage": "V"}
