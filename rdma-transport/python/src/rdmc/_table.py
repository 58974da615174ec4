"""The reading end of a table."""

import ctypes
from types import TracebackType

import numpy as np

from rdmc import _native, _options
from rdmc._decoding import Rows, decoding_of
from rdmc._errors import RefusedError
from rdmc._link import Link

_MOST_REMEMBERED_SLOTS = 65_536
_NOT_FILLED = (
    "The key has no value so far, and the peer has not said that the table is filled. Compact the "
    "sink's topic, or raise timeout. Only a sink newer than 0.1.0 ever says so."
)


class Table:
    """Holds the newest sample of each key in a sink's topic. It connects in the background.

    A value is one row, with the fields `sequence` and `origin_ns`, and one for each of the sink's
    `signals`.
    """

    __module__ = "rdmc"
    __iter__ = None  # Else Python would try table[0], table[1] and so on.

    def __init__(
        self,
        *,
        connect: _options.Address | None = None,
        listen: _options.Address | None = None,
        timeout: float = 30,
        peer_timeout: float = 10,
        table_slots: int | None = None,
        table_slot_bytes: int | None = None,
        description_bytes: int | None = None,
        socket_mode: int | None = None,
    ) -> None:
        self._link = Link(
            _native.TABLE_READER,
            _native.Options(
                table_slots=_options.size("table_slots", table_slots),
                table_slot_bytes=_options.size("table_slot_bytes", table_slot_bytes),
                description_bytes=_options.size("description_bytes", description_bytes),
            ),
            connect=connect,
            listen=listen,
            timeout=timeout,
            peer_timeout=peer_timeout,
            socket_mode=socket_mode,
        )
        self._rows = Rows()
        self._slots: dict[bytes, ctypes.c_uint32] = {}

    def get(self, key: str | bytes, timeout: float | None = None) -> np.void | None:
        """Return a copy of the key's newest value, or None if the topic has none.

        It waits only while there is no sink, or the sink has not yet filled the table.
        """
        if not isinstance(key, str | bytes):
            raise TypeError(f"The key is {key!r}. Give a str or bytes.")
        name = key.encode() if isinstance(key, str) else key
        link, room = self._link, self._rows.room
        link.check_open()
        patience = link.patience(timeout)
        with link.turn(patience):
            if len(self._slots) == _MOST_REMEMBERED_SLOTS:
                self._slots.clear()
            slot = self._slots.setdefault(name, ctypes.c_uint32())
            room.filled = 0
            while not room.filled:
                result = link.wait(
                    link.c.peer_find,
                    *(name, len(name), slot, room),
                    timeout=patience,
                    stalled=_NOT_FILLED,
                )
                if result == _native.ABSENT:
                    return None
                if result == _native.NEW_SHAPE:
                    self._follow(link.report.shape)
            value: np.void = self._rows.block()[0]
            return value

    def __getitem__(self, key: str | bytes) -> np.void:
        """Like `get`, but a key with no value raises KeyError."""
        value = self.get(key)
        if value is None:
            raise KeyError(key)
        return value

    def __contains__(self, key: str | bytes) -> bool:
        return self.get(key) is not None

    def close(self) -> None:
        self._link.close()

    def __enter__(self) -> "Table":
        self._link.check_open()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def _follow(self, shape: _native.Shape) -> None:
        decoding = decoding_of(shape)
        # A sink describes a table only once, so integers from a schema would be read as floats.
        if shape.signals.size == 0:
            raise RefusedError(
                "The sink does not say what types the table's values have. Set its signals, such "
                "as 'target:float:V', or '2f'."
            )
        self._rows.prepare(decoding, shape.serial, 1)
