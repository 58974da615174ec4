"""The receiving end of a ring."""

import collections
import contextlib
import time
import warnings
from collections.abc import Mapping
from types import TracebackType
from typing import NamedTuple

import numpy as np

from rdmc import _native, _options
from rdmc._decoding import Decoding, Rows, decoding_of
from rdmc._errors import LossWarning, RefusedError, TimedOutError
from rdmc._link import Link
from rdmc._signals import Samples

_MOST_BLOCK_BYTES = 4 << 20
_NO_SAMPLE = "No sample came. Check the sink's topic, and whether it has sent them before."


class _Kind(NamedTuple):
    stream: str
    decoding: Decoding


class _Part(NamedTuple):
    kind: _Kind
    samples: Samples


class Receiver:
    """Receives from a sink connector. It connects in the background, and reads wait for that.

    A block has the fields `sequence` and `origin_ns`, and one for each signal that the sink
    describes. It is acknowledged by the next read, by `acknowledge`, or by leaving the with block
    without an exception.
    """

    __module__ = "rdmc"

    def __init__(
        self,
        *,
        connect: _options.Address | None = None,
        listen: _options.Address | None = None,
        timeout: float = 30,
        peer_timeout: float = 10,
        ring_bytes: int | None = None,
        max_record_bytes: int | None = None,
        max_partitions: int | None = None,
        description_bytes: int | None = None,
        socket_mode: int | None = None,
    ) -> None:
        self._link = Link(
            _native.RECEIVER,
            _native.Options(
                ring_bytes=_options.size("ring_bytes", ring_bytes),
                max_record_bytes=_options.size("max_record_bytes", max_record_bytes),
                max_partitions=_options.size("max_partitions", max_partitions),
                description_bytes=_options.size("description_bytes", description_bytes),
            ),
            connect=connect,
            listen=listen,
            timeout=timeout,
            peer_timeout=peer_timeout,
            socket_mode=socket_mode,
        )
        self._rows = Rows()
        self._serial = self._skips = 0
        self._coming: _Kind | None = None
        self._returned: _Kind | None = None
        self._parts: collections.deque[_Part] = collections.deque()  # Taken, but not returned.

    @property
    def stream(self) -> str:
        """The Kafka key of the last block's samples, which a source sets to the stream's name."""
        return self._returned.stream if self._returned else ""

    @property
    def units(self) -> dict[str, str]:
        """The units of the last block's signals, for those that have one."""
        units: Mapping[str, str] = self._returned.decoding.units if self._returned else {}
        return dict(units)

    @property
    def tombstones(self) -> int:
        """How many records had no value, and so gave no sample."""
        return int(self._link.report.tombstones)

    def receive(self, limit: int = 1000, timeout: float | None = None) -> Samples:
        """Wait for a sample, and return up to `limit` that have come, all of one stream."""
        link = self._link
        link.check_open()
        limit, patience = _options.whole("limit", limit, 1, 2**62), link.patience(timeout)
        with link.turn(patience):
            if not self._parts:
                self._take(limit, patience)
            return self._give(min(limit, len(self._parts[0].samples)))

    def read(self, count: int, timeout: float | None = None) -> Samples:
        """Return exactly `count` samples of one stream. It acknowledges them as it goes.

        If it raises, those that it has are kept for the next read.
        """
        link = self._link
        link.check_open()
        count, patience = _options.whole("count", count, 1, 2**62), link.patience(timeout)
        with link.turn(patience):
            have = index = 0
            while have < count:
                if index == len(self._parts):
                    try:
                        self._take(count - have, patience)
                    except TimedOutError as error:
                        if not have:
                            raise
                        raise TimedOutError(
                            f"Only {have} of {count} samples came, which receive returns. {error}"
                        ) from None
                if self._parts[index].kind != self._parts[0].kind:
                    raise RefusedError(
                        f"After {have} samples comes another stream or list of signals. Use "
                        "receive, whose blocks end there."
                    )
                have += len(self._parts[index].samples)
                index += 1
            return self._give(count)

    def acknowledge(self) -> None:
        """Say now that the blocks so far are dealt with, so that the sink commits their offsets."""
        link = self._link
        link.check_open()
        with link.turn(link.timeout):
            self._acknowledge()

    def _acknowledge(self) -> None:
        if not self._parts and not self._rows.room.filled:
            self._link.call(self._link.c.peer_acknowledge)

    def close(self) -> None:
        """Close the link. The sink sends a block that is not acknowledged to its next peer."""
        self._link.close()

    def __enter__(self) -> "Receiver":
        self._link.check_open()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        link = self._link
        try:
            # If another thread is reading, closing the link is what stops it.
            if error is None and not link.closed:
                with contextlib.suppress(TimedOutError), link.turn(0):
                    self._acknowledge()
        finally:
            self.close()

    def _take(self, limit: int, patience: float) -> None:
        """Add one part of at most `limit` samples."""
        link, room = self._link, self._rows.room
        deadline = time.monotonic() + patience
        while not room.filled:
            if self._coming:
                decoding = self._coming.decoding
                fitting = max(_MOST_BLOCK_BYTES // decoding.row.itemsize, 1)
                self._rows.prepare(decoding, self._serial, min(limit, fitting))
            result = link.wait(link.c.peer_receive, room, timeout=patience, stalled=_NO_SAMPLE)
            if result == _native.NEW_SHAPE:
                shape = link.report.shape
                stream = shape.key.copy().decode(errors="surrogateescape")
                self._coming, self._serial = _Kind(stream, decoding_of(shape)), shape.serial
                patience = max(deadline - time.monotonic(), 0)
        assert self._coming is not None
        self._parts.append(_Part(self._coming, self._rows.block()))
        room.filled = 0
        if self._skips != link.report.skips:
            self._skips = link.report.skips
            warnings.warn(
                "The sink skipped records that Kafka no longer has. Raise the topic's retention.",
                LossWarning,
                stacklevel=3,
            )

    def _give(self, count: int) -> Samples:
        self._returned = self._parts[0].kind
        pieces = []
        while count > 0:
            kind, samples = self._parts.popleft()
            if len(samples) > count:
                self._parts.appendleft(_Part(kind, samples[count:].copy()))
            pieces.append(samples[:count])
            count -= len(samples)
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
