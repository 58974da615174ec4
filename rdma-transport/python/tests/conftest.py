"""Peers for the tests: the package's own other end, and the command `rdma-connect`."""

import json
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import rdmc

Start = Callable[..., subprocess.Popen]


@pytest.fixture
def folder() -> Iterator[Path]:
    """pytest's own folders can have paths that are too long for a socket."""
    with tempfile.TemporaryDirectory(prefix="rdmc-") as name:
        yield Path(name)


@pytest.fixture
def address(folder: Path) -> str:
    return str(folder / "link.sock")


@pytest.fixture
def threads() -> Iterator[ThreadPoolExecutor]:
    with ThreadPoolExecutor(4) as pool:
        yield pool


@pytest.fixture
def receiver(address: str, threads: ThreadPoolExecutor) -> Iterator[rdmc.Receiver]:
    """It closes before the threads are joined, which ends any read of theirs."""
    with rdmc.Receiver(listen=address) as opened:
        yield opened


@pytest.fixture
def start() -> Iterator[Start]:
    started = []

    def program(*words: object) -> subprocess.Popen:
        pipe = subprocess.PIPE
        process = subprocess.Popen(map(str, words), stdin=pipe, stdout=pipe, stderr=pipe, text=True)
        started.append(process)
        return process

    yield program
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def python(start: Start, address: str) -> Start:
    """Starts a program that has `np`, `rdmc` and `address`."""
    opening = f"import numpy as np, rdmc; address = {address!r}\n"
    return lambda code: start(sys.executable, "-c", opening + textwrap.dedent(code))


@pytest.fixture
def feed() -> Callable[..., None]:
    """Gives `rdma-connect send --input -` one JSON line for each dict."""

    def write(process: subprocess.Popen, *lines: dict) -> None:
        process.stdin.writelines(json.dumps(line) + "\n" for line in lines)
        process.stdin.flush()

    return write
