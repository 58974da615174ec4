"""Gives each sample its sequence number and time of origin, unless its block has them."""

import numbers
import time

import numpy as np
import numpy.typing as npt

from rdmc import _options
from rdmc._signals import Samples

_EARLIEST_NS, _LATEST_NS = -(2**63), 2**63 - 1


class Stamps:
    def __init__(self, rate_hz: float | None, start_ns: int | None) -> None:
        if rate_hz is not None and not isinstance(rate_hz, numbers.Real):
            raise TypeError(f"rate_hz is {rate_hz!r}. Give the samples a second as a number.")
        if rate_hz is not None and not 1e-9 <= rate_hz <= 1e12:
            raise ValueError(f"rate_hz is {rate_hz}. Give the samples a second, or leave it out.")
        if start_ns is not None and rate_hz is None:
            raise ValueError("start_ns needs rate_hz. Give that too, or a field origin_ns.")
        if start_ns is not None:
            start_ns = _options.whole("start_ns", start_ns, _EARLIEST_NS, _LATEST_NS)
        self.rate_hz = float(rate_hz or 0)
        self._start_ns: int | None = start_ns
        self._first_sequence: int | None = None
        self._next_sequence = 0

    def take(self, block: Samples) -> tuple[npt.NDArray[np.uint64], npt.NDArray[np.int64]]:
        """Return both for a block that is not empty. If this raises, no number is used up."""
        names = block.dtype.names or ()
        if "sequence" in names:
            least, most = int(block["sequence"].min()), int(block["sequence"].max())
            if least < 0:
                raise ValueError(f"The block has the sequence {least}. Count from 0 or above.")
            sequences = block["sequence"].astype(np.uint64)
        else:
            least, most = self._next_sequence, self._next_sequence + len(block) - 1
            sequences = np.arange(least, most + 1, dtype=np.uint64)

        if "origin_ns" in names:
            _check_time(int(block["origin_ns"].max()))
            origins = block["origin_ns"].astype(np.int64)
        elif self.rate_hz:
            origins = self._paced(sequences, least, most)
        else:
            origins = np.full(len(block), time.time_ns(), np.int64)
        self._next_sequence = most + 1
        return sequences, origins

    def _paced(
        self, sequences: npt.NDArray[np.uint64], least: int, most: int
    ) -> npt.NDArray[np.int64]:
        """Time follows the sequence, so a gap in that is a gap in time, and no error adds up."""
        first = int(sequences[0]) if self._first_sequence is None else self._first_sequence
        start_ns = time.time_ns() if self._start_ns is None else self._start_ns
        period_ns = 1e9 / self.rate_hz
        for steps in (least - first, most - first):
            _check_time(steps)
            _check_time(round(steps * period_ns))
            _check_time(round(steps * period_ns) + start_ns)
        self._first_sequence, self._start_ns = first, start_ns
        offsets = (sequences - np.uint64(first)).view(np.int64) * period_ns
        origins: npt.NDArray[np.int64] = np.rint(offsets, out=offsets).astype(np.int64)
        origins += start_ns
        return origins


def _check_time(nanoseconds: int) -> None:
    if not _EARLIEST_NS <= nanoseconds <= _LATEST_NS:
        raise ValueError(
            "A sample's time is outside the years 1678 to 2262. Check the block's origin_ns and "
            "sequence, and the sender's rate_hz."
        )
