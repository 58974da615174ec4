"""Gives each sample its sequence number and time of origin, unless its block has them."""

import numbers
import time

import numpy as np
import numpy.typing as npt

from rdmc import _native, _options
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
        self._start_sequence: int | None = None
        self._next_sequence = 0
        self._columns: list[npt.NDArray[np.generic]] = []

    def take(self, block: Samples) -> _native.Stamps:
        """Plan both for a block that is not empty. If this raises, no number is used up.

        The plan is good until the next call, since this object keeps the columns that it points at.
        """
        names = block.dtype.names or ()
        plan = _native.Stamps(next_sequence=self._next_sequence)
        self._columns.clear()
        if "sequence" in names:
            sequences = block["sequence"]
            first, least, most = int(sequences[0]), int(sequences.min()), int(sequences.max())
            if least < 0:
                raise ValueError(f"The block has the sequence {least}. Count from 0 or above.")
            plan.sequences = self._keep(sequences.astype(np.uint64))
        else:
            first = least = self._next_sequence
            most = first + len(block) - 1

        if "origin_ns" in names:
            _check_time(int(block["origin_ns"].max()))
            plan.origins_ns = self._keep(block["origin_ns"].astype(np.int64))
        elif self.rate_hz:
            self._pace(plan, first, least, most)
        else:
            plan.start_ns = time.time_ns()
        self._next_sequence = most + 1
        return plan

    def _keep(self, column: npt.NDArray[np.generic]) -> int:
        self._columns.append(column)
        return column.ctypes.data

    def _pace(self, plan: _native.Stamps, first: int, least: int, most: int) -> None:
        start = first if self._start_sequence is None else self._start_sequence
        start_ns = time.time_ns() if self._start_ns is None else self._start_ns
        period_ns = 1e9 / self.rate_hz
        for steps in (least - start, most - start):
            offset_ns = round(steps * period_ns)
            _check_time(steps)
            _check_time(offset_ns)
            _check_time(offset_ns + start_ns)
        self._start_sequence, self._start_ns = start, start_ns
        plan.start_sequence, plan.start_ns, plan.period_ns = start, start_ns, period_ns


def _check_time(nanoseconds: int) -> None:
    if not _EARLIEST_NS <= nanoseconds <= _LATEST_NS:
        raise ValueError(
            "A sample's time is outside the years 1678 to 2262. Check the block's origin_ns and "
            "sequence, and the sender's rate_hz."
        )
