"""Signal lists, as the connectors' key `signals` writes them, and their numpy types."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

Samples: TypeAlias = npt.NDArray[np.void]
Dtype: TypeAlias = np.dtype[Any]

FORMAT = "villas.infiniband"
FRAME_START_BYTES = 24
VALUE_BYTES = 8
MAX_SIGNALS = 65_535

# A frame gives each value eight bytes, of which a boolean uses the first.
IN_FRAME = {"float": "<f8", "integer": "<i8", "boolean": "u1", "complex": "<c8"}
IN_BLOCK = {"float": "f8", "integer": "i8", "boolean": "?", "complex": "c8"}
_TYPES = {word: name for name in IN_FRAME for word in (name, name[0])}

_PART = r"(?:[^\\,:]|\\.)*"
_ENTRY = re.compile(rf"({_PART}):\s*(\w+)\s*(?::((?:[^\\,]|\\.)*))?(?:,|$)|\s*(?:,|$)", re.DOTALL)
_COUNT = re.compile(r"\s*([0-9]{0,5})([fibc])")


class Signal(NamedTuple):
    """One field of a block. Unnamed floats are the one field `values`, which has a shape."""

    name: str
    type: str
    unit: str = ""
    shape: tuple[int, ...] = ()

    @property
    def places(self) -> int:
        return self.shape[0] if self.shape else 1


def floats(count: int) -> list[Signal]:
    return [Signal("values", "float", shape=(count,))]


def write(signals: Sequence[Signal]) -> str:
    if signals[0].shape:
        return f"{signals[0].places}f"
    entries = ((_escape(each.name), each.type, _escape(each.unit)) for each in signals)
    return ",".join(":".join(filter(None, parts)) for parts in entries)


def parse(text: str) -> list[Signal]:
    """Raise ValueError if the text is no list."""
    return _parse_entries(text) if ":" in text else _parse_counts(text.strip().lower())


def frame_dtype(signals: Sequence[Signal], before: Sequence[tuple[str, str]] = ()) -> Dtype:
    """Lay the values out as a frame does, after some fields of eight bytes."""
    fields = [(name, np.dtype(kind)) for name, kind in before]
    fields += [(each.name, np.dtype((IN_FRAME[each.type], each.shape))) for each in signals]
    return np.dtype(
        {
            "names": [name for name, _ in fields],
            "formats": [kind for _, kind in fields],
            "offsets": [VALUE_BYTES * place for place in range(len(fields))],
            "itemsize": VALUE_BYTES * (len(before) + sum(each.places for each in signals)),
        }
    )


def _escape(text: str) -> str:
    return re.sub(r"[\\,:]", r"\\\g<0>", text)


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text, flags=re.DOTALL).strip()


def _parse_entries(text: str) -> list[Signal]:
    signals, at = [], 0
    while at < len(text):
        entry = _ENTRY.match(text, at)
        if entry is None or (entry[2] is not None and entry[2].lower() not in _TYPES):
            raise ValueError(f"{text[at : at + 40]!r} is not name:type[:unit]")
        if entry[2] is not None:
            kind = _TYPES[entry[2].lower()]
            signals.append(Signal(_unescape(entry[1]), kind, _unescape(entry[3] or "")))
        at = entry.end()
    return signals


def _parse_counts(text: str) -> list[Signal]:
    types: list[str] = []
    at = 0
    while at < len(text):
        count = _COUNT.match(text, at)
        if count is None or len(types) > MAX_SIGNALS:
            raise ValueError(f"{text[:40]!r} is not a list of counts, such as 3f2i1b")
        types += [_TYPES[count[2]]] * int(count[1] or 1)
        at = count.end()
    if set(types) == {"float"}:
        return floats(len(types))
    return [Signal(f"signal{place}", kind) for place, kind in enumerate(types)]
