"""Every wait ends, lets other threads run, and gives way to Ctrl-C."""

import signal
import subprocess
from concurrent import futures

import numpy as np
import pytest

import rdmc

ONE = np.dtype([("u", "f8")])


def test_with_no_peer_each_kind_gives_up_with_the_headers_reason(address):
    words = rf"Gave up after 0.05 s. There is no peer. .*{address}"

    with pytest.raises(rdmc.TimedOutError, match=words):
        rdmc.Sender(ONE, connect=address, timeout=0.05)
    with rdmc.Receiver(connect=address) as receiver, pytest.raises(TimeoutError, match=words):
        receiver.receive(timeout=0.05)
    with rdmc.Table(connect=address) as table, pytest.raises(TimeoutError, match=words):
        table.get("speed", timeout=0.05)


def test_a_read_that_times_out_keeps_what_it_has(address, receiver):
    with rdmc.Sender(ONE, connect=address) as sender:
        sender.send(np.arange(3.0).view(ONE))
        with pytest.raises(rdmc.TimedOutError, match="Only 3 of 5 samples came"):
            receiver.read(5, timeout=0.2)

        assert receiver.receive(2)["u"].tolist() == [0, 1]
        sender.send(np.full(1, 3, ONE))
        assert receiver.read(2)["u"].tolist() == [2, 3]
        receiver.acknowledge()


def test_another_thread_can_run_during_a_wait_and_end_it(receiver, threads):
    reading = threads.submit(receiver.receive, timeout=3600)
    with pytest.raises(futures.TimeoutError):
        reading.result(0.1)

    receiver.close()

    assert isinstance(reading.exception(30), rdmc.ClosedError)


@pytest.mark.usefixtures("receiver")
@pytest.mark.parametrize(
    "wait",
    [
        "rdmc.Sender(one, connect=address + '.none', timeout=3600)",
        "rdmc.Receiver(connect=address + '.none').read(1, timeout=3600)",
        "rdmc.Table(connect=address + '.none').get('speed', timeout=3600)",
        "with rdmc.Sender(one, connect=address, timeout=3600) as s: s.send(np.zeros(10**5, one))",
        "with rdmc.Sender(one, connect=address, timeout=3600) as s: s.send(np.zeros(1, one))",
    ],
    ids=["connect", "read", "table", "full backlog", "close"],
)
def test_ctrl_c_ends_a_wait(python, wait):
    program = python(f"""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
        one = [("u", "f8")]
        print(flush=True)
        {wait}
    """)
    program.stdout.readline()
    with pytest.raises(subprocess.TimeoutExpired):
        program.wait(0.3)

    program.send_signal(signal.SIGINT)

    assert "KeyboardInterrupt" in program.communicate(timeout=30)[1]


def test_a_link_stays_up_while_the_model_holds_the_gil(python, start, address):
    impatient = ("-X", "rdma.peer.timeout.ms=1500")
    peer = start("rdma-connect", "receive", "--listen", address, "--count", 2, *impatient)
    program = python("""
        import ctypes
        block = np.ones(1, [("u", "f8")])
        with rdmc.Sender(block.dtype, connect=address) as sender:
            sender.send(block)
            ctypes.PyDLL(None).sleep(3)
            sender.send(block)
    """)

    assert program.communicate(timeout=60) == ("", "")
    assert peer.communicate(timeout=60)[1].count("Connected") == 1


def test_a_timeout_covers_the_wait_for_another_thread(receiver, threads):
    reading = threads.submit(receiver.receive, timeout=3600)
    with pytest.raises(futures.TimeoutError):
        reading.result(0.1)

    with pytest.raises(rdmc.TimedOutError, match="Another thread"):
        receiver.receive(timeout=0.05)


@pytest.mark.usefixtures("receiver")
def test_a_signal_handler_cannot_send_inside_a_send(python):
    program = python("""
        import signal
        block = np.zeros(10**5, [("sequence", "u8"), ("u", "f8")])
        with rdmc.Sender(block.dtype, connect=address, backlog_bytes=6400) as sender:
            signal.signal(signal.SIGALRM, lambda *_: sender.send(block[:1]))
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            try:
                sender.send(block)
            finally:
                sender.abort(0)
    """)

    assert "A signal handler cannot use a link" in program.communicate(timeout=30)[1]
