"""Streams numpy blocks to and from kafka-connect-rdma. The manual is docs/python.md."""

from rdmc._errors import ClosedError, Error, LossWarning, RefusedError, TimedOutError
from rdmc._receiver import Receiver
from rdmc._sender import Sender
from rdmc._table import Table

__all__ = [
    "ClosedError",
    "Error",
    "LossWarning",
    "Receiver",
    "RefusedError",
    "Sender",
    "Table",
    "TimedOutError",
]
