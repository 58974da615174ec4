"""The sending end of a ring."""

import contextlib
import ctypes
import warnings
from collections.abc import Mapping
from types import TracebackType

import numpy as np
import numpy.typing as npt

from rdmc import _native, _options, _signals
from rdmc._encoding import Encoding
from rdmc._errors import Error, LossWarning, TimedOutError
from rdmc._link import Link
from rdmc._signals import Dtype, Samples
from rdmc._stamps import Stamps

_CHECK_SOURCE = "Check whether the source is paused, and that it reaches Kafka."
_SECONDS_AFTER_CTRL_C = 1.0


class Sender:
    """Sends one run to a source connector. Making one waits until the source has taken it.

    Each field of `dtype` is a signal, but for `sequence` and `origin_ns`. Without those, samples
    are numbered from 0, and timed from `start_ns` at `rate_hz`, or with no rate by the clock.

    Leaving a with block calls `close`, or after an exception `abort`.
    """

    __module__ = "rdmc"

    def __init__(
        self,
        dtype: npt.DTypeLike,
        *,
        connect: _options.Address | None = None,
        listen: _options.Address | None = None,
        stream: str | None = None,
        run: str | None = None,
        rate_hz: float | None = None,
        start_ns: int | None = None,
        units: Mapping[str, str] | None = None,
        tags: Mapping[str, str] | None = None,
        timeout: float = 30,
        peer_timeout: float = 10,
        backlog_bytes: int | None = None,
        socket_mode: int | None = None,
    ) -> None:
        self._encoding = Encoding(dtype, units)
        self._stamps = Stamps(rate_hz, start_ns)
        frame_bytes = _signals.FRAME_START_BYTES + self._encoding.frame.itemsize
        self._frame = ctypes.create_string_buffer(frame_bytes)
        self._offered = self._dropped = 0
        self._told_of_rejection = False
        self._loss = ""
        self._link = link = Link(
            _native.SENDER,
            _native.Options(
                stream=_options.text("stream", stream),
                backlog_bytes=_options.size("backlog_bytes", backlog_bytes, bits=48),
                max_record_bytes=frame_bytes,
                signals=self._encoding.description.encode(),
                format=_signals.FORMAT.encode(),
                run_name=_options.text("run", run),
                tags=_options.tags(tags),
                rate_hz=self._stamps.rate_hz,
            ),
            connect=connect,
            listen=listen,
            timeout=timeout,
            peer_timeout=peer_timeout,
            socket_mode=socket_mode,
        )
        try:
            link.wait(link.c.peer_connect, timeout=link.timeout, stalled=_CHECK_SOURCE)
        except BaseException:
            link.close()
            raise

    @property
    def dtype(self) -> Dtype:
        """The dtype that it was made with."""
        return self._encoding.dtype

    def send(self, block: Samples | np.void, timeout: float | None = None) -> None:
        """Copy a block, or one row, into the backlog, where it stays until Kafka has it.

        It waits only while the backlog is full. If that wait ends in an exception, the rest of the
        block is dropped and counted, and the run is incomplete.
        """
        link = self._link
        link.check_open()
        patience = link.patience(timeout)
        with link.turn(patience):
            samples = self._encoding.check(block)
            if len(samples) == 0:
                return
            values = self._encoding.values(samples)
            work = _native.Block(
                self._stamps.take(samples),
                values.ctypes.data,
                values.itemsize,
                len(samples),
                0,
                ctypes.addressof(self._frame),
            )
            try:
                self._offered += len(samples)
                self._queue(work, patience)
            finally:
                self._count_drops()
            self._warn_of_rejection()

    def flush(self, timeout: float | None = None) -> None:
        """Wait until every sample so far is acknowledged. The run goes on."""
        link = self._link
        link.check_open()
        patience = link.patience(timeout)
        with link.turn(patience):
            self._drain(patience)

    def close(self, timeout: float | None = None) -> None:
        """Finish the run, and raise unless every sample was acknowledged and kept."""
        link = self._link
        if link.closed:
            if self._loss:
                raise Error(f"The sender is closed, and its run did not end well. {self._loss}")
            return
        link.check_open()
        patience = link.patience(timeout)
        try:
            with link.turn(patience):
                self._count_drops()
                # The closing count goes once all is acknowledged, even if some were rejected.
                self._drain(patience, finishing=True)
            if self._dropped:
                raise Error(
                    f"The run is incomplete: {self._dropped} of its {self._offered} samples were "
                    "dropped when a send gave up. Raise backlog_bytes or timeout."
                )
        except Error as error:
            self._loss = str(error)
            raise
        except KeyboardInterrupt:
            self.abort(min(_SECONDS_AFTER_CTRL_C, patience))
            raise
        finally:
            link.close()

    def abort(self, timeout: float | None = None) -> None:
        """End the run without marking it complete, after a wait for what was sent so far."""
        link = self._link
        if link.closed or link.is_inherited:
            return
        patience = link.patience(timeout)
        try:
            # If another thread is sending, closing the link is what stops it.
            with contextlib.suppress(Error), link.turn(0):
                self._drain(patience)
        finally:
            link.close()
        if unsure := link.report.unacknowledged + link.report.rejected:
            self._loss = f"The run was aborted, and {unsure} of its samples may not be in Kafka."
            warnings.warn(f"{self._loss} {_CHECK_SOURCE}", LossWarning, stacklevel=2)

    def __enter__(self) -> "Sender":
        self._link.check_open()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is None:
            self.close()
        elif isinstance(error, KeyboardInterrupt | TimedOutError):
            self.abort(min(_SECONDS_AFTER_CTRL_C, self._link.timeout))
        else:
            self.abort()

    def _queue(self, work: _native.Block, patience: float) -> None:
        link = self._link
        try:
            link.wait(
                link.c.peer_send,
                work,
                timeout=patience,
                stalled=f"The backlog is full. {_CHECK_SOURCE}",
                progress=lambda: int(work.done),
            )
        except TimedOutError as error:
            raise TimedOutError(
                f"{error} The last {work.count - work.done} samples of the block are dropped."
            ) from None

    def _drain(self, patience: float, *, finishing: bool = False) -> None:
        link = self._link
        try:
            link.wait(
                link.c.peer_finish if finishing else link.c.peer_drain,
                timeout=patience,
                stalled=_CHECK_SOURCE,
                progress=lambda: int(link.report.unacknowledged),
            )
        except TimedOutError as error:
            left = link.report.unacknowledged
            state = f"{left} samples are unacknowledged" if left else "The run's end is unconfirmed"
            raise TimedOutError(f"{state}. {error}") from None

    def _count_drops(self) -> None:
        """The count of queued samples is C's, so Ctrl-C cannot come between a sample and it."""
        link = self._link
        while not link.closed and (new := self._offered - link.report.queued - self._dropped) > 0:
            some = min(new, 2**32 - 1)
            link.call(link.c.peer_drop, some)
            self._dropped += some

    def _warn_of_rejection(self) -> None:
        link = self._link
        if link.report.rejected and not self._told_of_rejection:
            self._told_of_rejection = True
            link.call(link.c.peer_rejection)
            warnings.warn(f"The source rejects samples: {link.error}", LossWarning, stacklevel=3)
