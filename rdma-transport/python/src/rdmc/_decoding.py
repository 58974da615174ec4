"""Makes a dtype of a peer's description, and blocks of the rows that C fills in."""

import functools
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from rdmc import _native, _signals
from rdmc._errors import RefusedError
from rdmc._signals import Dtype, Samples

_STAMPS = (("sequence", "u8"), ("origin_ns", "i8"))


class Decoding(NamedTuple):
    row: Dtype
    dtype: Dtype
    units: Mapping[str, str]

    def block(self, rows: Samples) -> Samples:
        """Copy the rows. Each block has a dtype of its own, since a user may rename its fields."""
        dtype = self.dtype.newbyteorder("|")
        if self.row == dtype:  # Bytes are copied much faster than fields.
            return rows.view(np.uint8).copy().view(dtype)
        return rows.astype(dtype)


def decoding_of(shape: _native.Shape) -> Decoding:
    return _decoding(shape.format.copy(), shape.signals.copy(), shape.value_bytes)


@functools.lru_cache(maxsize=64)
def _decoding(format_name: bytes, signal_list: bytes, frame_bytes: int) -> Decoding:
    if not format_name:
        raise RefusedError(
            "The peer does not say what its records hold. Use a sink newer than 0.1.0, with "
            f"format={_signals.FORMAT}. If it has very many signals, raise description_bytes."
        )
    if format_name != _signals.FORMAT.encode():
        raise RefusedError(
            f"The peer sends the format {format_name.decode(errors='replace')!r}. "
            f"Set its format to {_signals.FORMAT}."
        )
    places, over = divmod(frame_bytes - _signals.FRAME_START_BYTES, _signals.VALUE_BYTES)
    try:
        if places < 0 or over:
            raise ValueError(f"{frame_bytes} bytes are no frame of {_signals.FORMAT}")
        signals = _signals.parse(signal_list.decode()) or _signals.floats(places)
        if (listed := sum(each.places for each in signals)) != places:
            raise ValueError(f"it has {places} values, but the peer lists {listed} signals")
        fields = [(each.name, _signals.IN_BLOCK[each.type], each.shape) for each in signals]
        return Decoding(
            _signals.frame_dtype(signals, _STAMPS),
            np.dtype([*_STAMPS, *fields]),
            MappingProxyType({each.name: each.unit for each in signals if each.unit}),
        )
    except ValueError as cause:
        raise RefusedError(
            f"Cannot read a sample: {cause}. Correct the peer's format or signals."
        ) from None


class Rows:
    """Room for C to fill. It outlasts a call, so Ctrl-C loses nothing that C has put there."""

    def __init__(self) -> None:
        # No shape has the serial 0, so C asks for another room before it writes.
        self.room = _native.Room(capacity=1)
        self._memory = np.empty(0, np.uint8)
        self._decoding: Decoding | None = None

    def prepare(self, decoding: Decoding, serial: int, capacity: int) -> None:
        self.room.serial = 0
        if self._memory.size < capacity * decoding.row.itemsize:
            self._memory = np.empty(capacity * decoding.row.itemsize, np.uint8)
        self.room.rows, self.room.capacity = self._memory.ctypes.data, capacity
        self._decoding = decoding
        self.room.serial = serial

    def block(self) -> Samples:
        assert self._decoding is not None
        row = self._decoding.row
        return self._decoding.block(self._memory[: self.room.filled * row.itemsize].view(row))
