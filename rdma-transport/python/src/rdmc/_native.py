"""Declares native/calls.c to ctypes, and loads the build of it that an address needs."""

import ctypes
import functools
import importlib.util
from ctypes import (
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)

from rdmc._errors import RefusedError

OK, AGAIN, ABSENT, DOWN, REFUSED, NEW_SHAPE, CLOSED = range(7)
SENDER, RECEIVER, TABLE_READER = range(3)


class Options(ctypes.Structure):
    """The start of rdmc_options."""

    _fields_ = (
        ("connect", c_char_p),
        ("listen", c_char_p),
        ("stream", c_char_p),
        ("backlog_bytes", c_size_t),
        ("max_record_bytes", c_uint32),
        ("ring_bytes", c_uint32),
        ("max_partitions", c_uint32),
        ("table_slots", c_uint32),
        ("table_slot_bytes", c_uint32),
        ("peer_timeout_ms", c_uint32),
        ("socket_mode", c_uint32),
        ("signals", c_char_p),
        ("format", c_char_p),
        ("run_name", c_char_p),
        ("tags", c_char_p),
        ("rate_hz", c_double),
        ("description_bytes", c_uint32),
    )


class Bytes(ctypes.Structure):
    """rdmc_bytes."""

    _fields_ = (("data", c_void_p), ("size", c_size_t))

    def copy(self) -> bytes:
        return ctypes.string_at(self.data, self.size)


class Shape(ctypes.Structure):
    """peer_shape."""

    _fields_ = (
        ("serial", c_uint64),
        ("value_bytes", c_size_t),
        ("key", Bytes),
        ("format", Bytes),
        ("signals", Bytes),
    )


class Report(ctypes.Structure):
    """peer_report."""

    _fields_ = (
        ("queued", c_int64),
        ("unacknowledged", c_int64),
        ("rejected", c_int64),
        ("tombstones", c_int64),
        ("skips", c_int64),
        ("shape", Shape),
        ("error", c_char * 640),
    )


class Stamps(ctypes.Structure):
    """peer_stamps."""

    _fields_ = (
        ("sequences", c_void_p),
        ("next_sequence", c_uint64),
        ("origins_ns", c_void_p),
        ("start_sequence", c_uint64),
        ("start_ns", c_int64),
        ("period_ns", c_double),
    )


class Block(ctypes.Structure):
    """peer_block."""

    _fields_ = (
        ("stamps", Stamps),
        ("values", c_void_p),
        ("value_bytes", c_size_t),
        ("count", c_size_t),
        ("done", c_size_t),
        ("frame", c_void_p),
    )


class Room(ctypes.Structure):
    """peer_room."""

    _fields_ = (
        ("serial", c_uint64),
        ("rows", c_void_p),
        ("capacity", c_size_t),
        ("filled", c_size_t),
    )


# Each call takes the peer first, and returns a result.
_CALLS: dict[str, tuple[type, ...]] = {
    "peer_open": (c_int, ctypes.POINTER(Options), c_size_t),
    "peer_close": (),
    "peer_forget": (),
    "peer_connect": (c_int,),
    "peer_send": (ctypes.POINTER(Block), c_int),
    "peer_drop": (c_uint32,),
    "peer_drain": (c_int,),
    "peer_finish": (c_int,),
    "peer_rejection": (),
    "peer_acknowledge": (),
    "peer_receive": (ctypes.POINTER(Room), c_int),
    "peer_find": (c_char_p, c_size_t, ctypes.POINTER(c_uint32), ctypes.POINTER(Room), c_int),
}


@functools.cache
def _load(module: str) -> ctypes.CDLL:
    spec = importlib.util.find_spec(module)
    if spec is None:
        raise ModuleNotFoundError(f"{module} is not built. Install the package with pip.")
    library = ctypes.CDLL(spec.origin)
    for name, arguments in _CALLS.items():
        getattr(library, name).argtypes = (c_void_p, *arguments)
    library.peer_bytes.restype = c_size_t
    return library


def library_for(address: str) -> ctypes.CDLL:
    """Load the RDMA libraries only for an address that needs them."""
    if "/" in address or ":" not in address:  # The header explains an address that is neither.
        return _load("rdmc._shm")
    otherwise = "or give a socket's path, with a /, for shared memory."
    try:
        return _load("rdmc._verbs")
    except ModuleNotFoundError:
        raise RefusedError(
            f"{address} needs verbs, but rdmc was built without the RDMA headers. Install them "
            f"(Debian: libibverbs-dev librdmacm-dev) and then rdmc again, {otherwise}"
        ) from None
    except OSError as cause:
        raise RefusedError(
            f"{address} needs verbs, but the RDMA libraries do not load: {cause}. Install them "
            f"(Debian: libibverbs1 librdmacm1 ibverbs-providers), {otherwise}"
        ) from None
