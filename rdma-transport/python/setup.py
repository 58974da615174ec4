"""Compiles the C header twice: for shared memory alone and, where it can, with verbs."""

import sys
import tempfile
from pathlib import Path

from setuptools import Extension, setup

HEADERS = Path(__file__).resolve().parent.parent / "c"
if not (HEADERS / "rdmc.h").is_file():
    sys.exit(f"There is no rdmc.h in {HEADERS}. Keep the folders python/ and c/ side by side.")


def library(name: str, source: str, *, verbs: bool) -> Extension:
    """Describe a library for ctypes. It calls nothing of Python's, so it fits every version."""
    return Extension(
        name,
        [source],
        include_dirs=[str(HEADERS)],
        define_macros=[] if verbs else [("RDMC_NO_VERBS", None)],
        libraries=["m", "rdmacm", "ibverbs"] if verbs else ["m"],
        extra_compile_args=["-std=c99", "-O2", "-g0", "-fno-math-errno", "-pthread"],
        extra_link_args=["-pthread"],
        py_limited_api=True,
        optional=verbs,
    )


# Nothing is written beside this file, whose folder may be read-only.
with tempfile.TemporaryDirectory() as scratch:
    setup(
        ext_modules=[
            library("rdmc._shm", "native/calls.c", verbs=False),
            library("rdmc._verbs", "native/calls_verbs.c", verbs=True),
        ],
        options={"build": {"build_base": scratch}, "egg_info": {"egg_base": scratch}},
    )
