"""No sample is lost in silence, and none is acknowledged before the program has had it."""

import numpy as np
import pytest

import rdmc

ONE = np.dtype([("u", "f8")])


def test_a_block_that_failed_goes_to_the_next_receiver(address):
    def fail():
        with first:
            first.read(3)
            raise ZeroDivisionError

    first = rdmc.Receiver(listen=address)
    with rdmc.Sender(ONE, connect=address) as sender:
        sender.send(np.arange(3.0).view(ONE))
        with pytest.raises(ZeroDivisionError):
            fail()
        sender.send(np.full(1, 3, ONE))

        with rdmc.Receiver(listen=address) as second:
            assert second.read(4)["u"].tolist() == [0, 1, 2, 3]


def test_a_block_that_was_dealt_with_does_not_come_again(address):
    first = rdmc.Receiver(listen=address)
    with rdmc.Sender(ONE, connect=address) as sender:
        sender.send(np.arange(5.0).view(ONE))
        with first:
            first.read(3)

        with rdmc.Receiver(listen=address) as second:
            assert second.read(2)["u"].tolist() == [3, 4]


def test_a_send_that_gives_up_counts_what_it_drops_and_close_raises(address, receiver):
    sender = rdmc.Sender(ONE, connect=address, backlog_bytes=6400)
    with pytest.raises(rdmc.TimedOutError, match=r"backlog is full.* last 50 samples"):
        sender.send(np.zeros(150, ONE), timeout=0.05)
    receiver.read(100)
    receiver.acknowledge()

    sender.send(np.zeros(1, ONE))

    assert receiver.read(1)["sequence"] == 150
    receiver.acknowledge()
    with pytest.raises(rdmc.Error, match="incomplete: 50 of its 151 samples"):
        sender.close()


@pytest.mark.usefixtures("receiver")
def test_flush_and_close_raise_while_samples_are_unacknowledged(address):
    sender = rdmc.Sender(ONE, connect=address)
    sender.send(np.zeros(3, ONE))

    for wait in sender.flush, sender.close:
        with pytest.raises(rdmc.TimedOutError, match="3 samples are unacknowledged"):
            wait(timeout=0.05)
    with pytest.raises(rdmc.Error, match=r"did not end well.* 3 samples are unacknowledged"):
        sender.close()


@pytest.mark.usefixtures("receiver")
def test_an_exception_passes_through_with_a_warning_of_what_is_unsure(address):
    def simulate():
        with rdmc.Sender(ONE, connect=address) as sender:
            sender.send(np.zeros(3, ONE))
            raise KeyboardInterrupt

    with pytest.warns(rdmc.LossWarning, match="3 of its samples"), pytest.raises(KeyboardInterrupt):
        simulate()


@pytest.mark.usefixtures("receiver")
def test_a_sender_that_is_never_closed_warns_at_exit(python):
    program = python("""
        sender = rdmc.Sender([("u", "f8")], connect=address)
        sender.send(np.zeros(3, sender.dtype))
    """)

    assert "3 of its 3 samples were unacknowledged" in program.communicate(timeout=30)[1]
