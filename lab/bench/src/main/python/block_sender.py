"""Sends the benchmark's samples in blocks for some time, and prints how many."""

import sys
import time

import numpy as np

import rdmc

samples_a_block, address, milliseconds = int(sys.argv[1]), sys.argv[2], int(sys.argv[3])
block = np.ones(samples_a_block, [(f"signal{place}", "f8") for place in range(10)])
places = np.arange(samples_a_block, dtype=float)
sent = 0
with rdmc.Sender(block.dtype, connect=address, stream="bench", rate_hz=10_000) as sender:
    end = time.monotonic() + milliseconds / 1000
    while time.monotonic() < end:
        block["signal9"] = places + sent  # The receiver checks that it repeats the sequence.
        sender.send(block)
        sent += samples_a_block
print(sent)
