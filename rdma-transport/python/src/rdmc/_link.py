"""One open link of the header: its life, its waits and its errors."""

import contextlib
import ctypes
import math
import os
import threading
import time
import warnings
import weakref
from collections.abc import Callable, Iterator
from typing import Any

from rdmc import _native, _options
from rdmc._errors import ClosedError, Error, LossWarning, RefusedError, TimedOutError

# The longest that a call stays in C, and so how late Ctrl-C can be.
_SLICE_MS = 50


class Link:
    """Callers hold a `turn` for a whole operation, since C points into their arrays meanwhile."""

    def __init__(
        self,
        role: int,
        options: _native.Options,
        *,
        connect: _options.Address | None,
        listen: _options.Address | None,
        timeout: float,
        peer_timeout: float,
        socket_mode: int | None,
    ) -> None:
        self.timeout = _options.seconds("timeout", timeout)
        if not 0.2 <= _options.seconds("peer_timeout", peer_timeout) <= 3600:
            raise ValueError(f"peer_timeout is {peer_timeout}. Give 0.2 to 3600 seconds.")
        options.peer_timeout_ms = round(peer_timeout * 1000)
        options.connect = _options.address("connect", connect)
        options.listen = _options.address("listen", listen)
        options.socket_mode = _options.size("socket_mode", socket_mode, bits=9)

        self._lock = threading.Lock()
        self._holder: int | None = None
        self.c = _native.library_for(os.fsdecode(options.connect or options.listen or b""))
        self._peer = (ctypes.c_uint64 * math.ceil(self.c.peer_bytes() / 8))()
        self._process = os.getpid()
        self.report = _native.Report.from_buffer(self._peer)
        self.closed = False
        # A link that is dropped, or still open at exit, must not leave its thread behind.
        weakref.finalize(self, _close_forgotten, self.c, self._peer, self._process)
        forget: Any = weakref.finalize(self, self.c.peer_forget, self._peer)
        forget.atexit = False  # At exit, a daemon thread may still read the texts that it frees.
        self.call(self.c.peer_open, role, options, ctypes.sizeof(options))

    @property
    def error(self) -> str:
        text: bytes = self.report.error
        return text.decode(errors="replace")

    @property
    def is_inherited(self) -> bool:
        return os.getpid() != self._process

    def check_open(self) -> None:
        if self.is_inherited:
            raise ClosedError("This link belongs to the parent process. Open one after the fork.")
        if self.closed:
            raise ClosedError("This link is closed. Use it inside its with block, or open another.")

    @contextlib.contextmanager
    def turn(self, timeout: float) -> Iterator[None]:
        if self._holder == threading.get_ident():
            raise Error(
                "A signal handler cannot use a link while it interrupts a call of that link. Let "
                "it set a flag, or raise."
            )
        if not self._lock.acquire(timeout=min(timeout, threading.TIMEOUT_MAX)):
            raise TimedOutError(f"Gave up after {timeout:.3g} s. Another thread is using the link.")
        try:
            self._holder = threading.get_ident()
            yield
        finally:
            self._holder = None
            self._lock.release()

    def call(self, function: Callable[..., Any], *arguments: object) -> int:
        self.check_open()
        result: int = function(self._peer, *arguments)
        if result == _native.CLOSED:
            self.closed = True
            self.check_open()
        if result == _native.REFUSED:
            raise RefusedError(self.error)
        return result

    def patience(self, timeout: float | None) -> float:
        return self.timeout if timeout is None else _options.seconds("timeout", timeout)

    def wait(
        self,
        function: Callable[..., Any],
        *arguments: object,
        timeout: float,
        stalled: str,
        progress: Callable[[], int] = int,
    ) -> int:
        """Repeat a call while it says to wait. `stalled` is why a link that is up might say so.

        The timeout starts again whenever `progress` changes, so it need not grow with the work.
        """
        deadline, left, reached = time.monotonic() + timeout, timeout, progress()
        while True:
            result = self.call(function, *arguments, math.ceil(min(_SLICE_MS, 1000 * left)))
            if result not in (_native.AGAIN, _native.DOWN):
                return result
            if reached != (reached := progress()):
                deadline = time.monotonic() + timeout
            elif left == 0:  # The last try has no wait, so it sees what the one before woke up for.
                cause = f"There is no peer. {self.error}" if result == _native.DOWN else stalled
                raise TimedOutError(f"Gave up after {timeout:.3g} s. {cause}")
            left = max(deadline - time.monotonic(), 0)

    def close(self) -> None:
        """Needs no lock: another thread's wait ends with ClosedError."""
        self.closed = True
        if not self.is_inherited:
            self.c.peer_close(self._peer)


def _close_forgotten(library: ctypes.CDLL, peer: ctypes.Array[ctypes.c_uint64], owner: int) -> None:
    if os.getpid() == owner and library.peer_close(peer) == _native.OK:
        report = _native.Report.from_buffer(peer)
        if report.queued:
            warnings.warn(
                f"A Sender was never closed, so its run is not complete. {report.unacknowledged} "
                f"of its {report.queued} samples were unacknowledged. Use it in a with block.",
                LossWarning,
                stacklevel=1,
            )
