"""With the processor set to flush subnormal numbers to zero, they are refused and never misread."""

import ctypes
import platform
import sys
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

import certron
from certron._design.reading import as_dataset

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"),
    reason="sets x86's MXCSR through glibc",
)
TINY = [[1e-310], [2e-310]]
FLUSH_RESULTS, FLUSH_OPERANDS = 0x8000, 0x40
each_mode = pytest.mark.parametrize(
    "flags", [FLUSH_RESULTS, FLUSH_OPERANDS, FLUSH_RESULTS | FLUSH_OPERANDS]
)


@contextmanager
def flushing(flags):
    libm, usual, changed = ctypes.CDLL("libm.so.6"), *((ctypes.c_uint32 * 8)() for _ in range(2))
    libm.fegetenv(usual)
    changed[:] = *usual[:7], usual[7] | flags
    libm.fesetenv(changed)
    try:
        yield
    finally:
        libm.fesetenv(usual)


@each_mode
@pytest.mark.parametrize(
    "X",
    [
        TINY,
        np.array(TINY),
        np.array([[1e-40], [2e-40]], np.float32),
        pd.DataFrame(TINY),
        [[0.0, "1/3"], [1e-310, "1/3"]],
        [["1e-310"], ["2e-310"]],
    ],
    ids=["list", "array", "float32", "frame", "objects", "text"],
)
def test_the_verdict_is_right_or_refused(X, flags):
    with flushing(flags):
        try:
            answer = certron.separate(X, [0, 1]).verdict
        except certron.InputError as error:
            answer = str(error)
    assert answer == "complete" or "subnormal" in answer


@each_mode
def test_data_read_earlier_cannot_pass_a_false_witness(flags):
    data, overlap = as_dataset(TINY, [0, 1]), certron.separate([[0], [0]], [0, 1])
    with flushing(flags), pytest.raises(certron.InputError, match="subnormal"):
        certron.check(data, certificate=overlap)


@each_mode
def test_ordinary_data_is_unaffected(flags):
    with flushing(flags):
        assert certron.separate([[0.0], [1e-300], [-0.0]], [0, 1, 1]).verdict == "quasi-complete"
