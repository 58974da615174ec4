"""Reads a sender's dtype as a description, and lays its blocks out for C."""

from collections.abc import Mapping

import numpy as np
import numpy.typing as npt

from rdmc import _options, _signals
from rdmc._signals import Dtype, Samples, Signal

_STAMPS = ("sequence", "origin_ns")
_REMEDIES = {
    "f": "Use float64.",
    "u": "Use int64.",
    "c": "A complex signal is two 32-bit floats: use complex64, or a float64 for each part.",
    "M": "Use int64 nanoseconds.",
    "m": "Use int64 nanoseconds.",
}


class Encoding:
    def __init__(self, dtype: npt.DTypeLike, units: Mapping[str, str] | None) -> None:
        self.dtype: Dtype = np.dtype(dtype)
        self._signals = _signals_of(self.dtype)
        self._names = [each.name for each in self._signals]
        self._checked = self._all_names = self.dtype.names or ()
        self._checked_dtype = self.dtype
        self.description = _signals.write(_with_units(self._signals, units))
        self.frame = _signals.frame_dtype(self._signals)

    def check(self, block: Samples | np.void) -> Samples:
        """Return the block with one dimension, if it has the stream's fields, in any order."""
        if not isinstance(block, np.ndarray | np.void):
            raise TypeError(
                f"A block is a structured array, not a {type(block).__name__}. Make one with "
                "numpy.array(rows, sender.dtype), with a tuple for each row."
            )
        if type(block) is not np.ndarray and isinstance(block, np.ma.MaskedArray):
            raise TypeError("A mask cannot be sent. Fill it in with block.filled(value).")
        if block.ndim > 1 and block.dtype.names:
            raise ValueError(f"The block has the shape {block.shape}. Give it one dimension.")
        # The names of a dtype can be changed in place, so they are compared too.
        if block.dtype is not self._checked_dtype or block.dtype.names != self._checked:
            self._check_fields(block.dtype)
        return np.asarray(block).reshape(-1)

    def values(self, block: Samples) -> Samples:
        if block.dtype == self.frame:
            return np.ascontiguousarray(block)
        values = np.zeros(len(block), self.frame)
        with np.errstate(invalid="ignore"):  # To widen a signalling NaN is no fault.
            values[:] = block[self._names]
        return values

    def _check_fields(self, dtype: Dtype) -> None:
        given = {each.name: each for each in _signals_of(dtype)}
        if odd := set(dtype.names or ()) ^ set(self._all_names):
            raise ValueError(
                f"The block and the stream differ in the fields {sorted(odd)}. Make the block with "
                "sender.dtype, or pick its fields with block[[...]]."
            )
        for wanted in self._signals:
            if given[wanted.name] != wanted:
                raise TypeError(
                    f"The block's {wanted.name!r} is {dtype[wanted.name]}, but the stream's is "
                    f"{self.dtype[wanted.name]}. Convert it with block.astype(sender.dtype)."
                )
        self._checked_dtype, self._checked = dtype, dtype.names or ()


def _signals_of(dtype: Dtype) -> list[Signal]:
    if dtype.names is None:
        raise TypeError(
            f"The dtype {dtype} has no fields. Name the signals, as in [('u', 'f8'), ('on', '?')]. "
            "numpy.lib.recfunctions.unstructured_to_structured makes fields of columns."
        )
    names = [name for name in dtype.names if name not in _STAMPS]
    for stamp in _STAMPS:
        if stamp in dtype.names and dtype[stamp].kind not in "iu":
            raise TypeError(f"The field {stamp!r} is {dtype[stamp]}. Make it an integer.")
    if names == ["values"] and dtype["values"].ndim == 1 and dtype["values"].base.kind == "f":
        _type_of("values", dtype["values"].base)
        signals = _signals.floats(dtype["values"].shape[0])
    else:
        signals = [Signal(_checked_name(name), _type_of(name, dtype[name])) for name in names]
    count = sum(each.places for each in signals)
    if not 1 <= count <= _signals.MAX_SIGNALS:
        raise ValueError(f"The dtype has {count} signals. Give a stream 1 to 65,535.")
    return signals


def _type_of(name: str, field: Dtype) -> str:
    if field.kind == "b":
        return "boolean"
    if field.kind == "i" or (field.kind == "u" and field.itemsize < 8):
        return "integer"
    if field.kind in "fc" and field.itemsize <= 8:
        return "float" if field.kind == "f" else "complex"
    remedy = _REMEDIES.get(field.kind, "Give each signal a field of one number or boolean.")
    raise TypeError(f"The field {name!r} is {field}, which no signal holds exactly. {remedy}")


def _checked_name(name: str) -> str:
    if name in ("received_ns", "values"):
        raise ValueError(f"No signal can be named {name!r}, which a record has itself. Rename it.")
    if not name:
        raise ValueError("A field has no name. Give it one.")
    return _checked_text(f"The name {name!r}", name)


def _checked_text(what: str, text: str) -> str:
    _options.text(what, text)
    if text != text.strip():
        raise ValueError(f"{what} starts or ends with white space, which is not kept. Strip it.")
    return text


def _with_units(signals: list[Signal], units: Mapping[str, str] | None) -> list[Signal]:
    if units is None:
        return signals
    if not isinstance(units, Mapping):
        raise TypeError(f"units is {units!r}. Give a dict, such as {{'u': 'V'}}.")
    if unknown := set(units) - {each.name for each in signals if not each.shape}:
        raise ValueError(f"units names {unknown}, but the dtype has no such signal. Correct it.")
    return [
        each._replace(unit=_checked_text(f"The unit of {each.name!r}", units.get(each.name, "")))
        for each in signals
    ]
