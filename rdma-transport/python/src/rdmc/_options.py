"""Checks arguments on their way into rdmc_options, since ctypes would cut them in silence."""

import math
import numbers
import operator
import os
from collections.abc import Mapping
from typing import TypeAlias

Address: TypeAlias = str | os.PathLike[str]


def address(name: str, value: Address | None) -> bytes | None:
    if value is None:
        return None
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"{name} is {value!r}. Give 'host:port' or a socket's path.")
    # A Path drops the ./ that marks a socket in the working directory.
    encoded = os.fsencode(value if isinstance(value, str) else os.path.join(".", value))
    if b"\0" in encoded:
        raise ValueError(f"{name} has a NUL character. Take it out.")
    return encoded


def text(name: str, value: str | None) -> bytes | None:
    if value is None:
        return None
    if not isinstance(value, str):
        raise TypeError(f"{name} is {value!r}. Give a str.")
    if any(each == "\0" or "\ud800" <= each <= "\udfff" for each in value):
        raise ValueError(f"{name} has a NUL character or a lone surrogate. Take it out.")
    return value.encode()


def whole(name: str, value: int, least: int, most: int) -> int:
    if not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} is {value!r}. Give an int.")
    number = operator.index(value)
    if not least <= number <= most:
        raise ValueError(f"{name} is {number}. Give a number from {least} to {most}.")
    return number


def size(name: str, value: int | None, bits: int = 32) -> int:
    """None stands for the header's default, which it takes for 0."""
    return 0 if value is None else whole(name, value, 1, 2**bits - 1)


def seconds(name: str, value: float) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} is {value!r}. Give a number of seconds.")
    if math.isnan(value) or value < 0:
        raise ValueError(f"{name} is {value}. Give 0 or more seconds.")
    return float(value)


def tags(given: Mapping[str, str] | None) -> bytes | None:
    if not isinstance(given, Mapping | None):
        raise TypeError(f"tags is {given!r}. Give a dict, such as {{'bay': '4'}}.")
    pairs = {} if given is None else given
    for key, value in pairs.items():
        if not isinstance(key, str) or not isinstance(value, str):
            raise TypeError(f"The tag {key!r} is {value!r}. Give its key and its value as str.")
        if "," in key + value or "=" in key:
            raise ValueError(f"The tag {key!r} has a comma, or an = in its key. Take it out.")
    return text("tags", ",".join(f"{key}={value}" for key, value in pairs.items()))
