"""Compilation keeps clear of Ctrl-C, and works where nothing can be cached."""

import os
import signal
import threading

import numba
import pytest

from certron._cone.compilation import compiled
from certron._support.interrupts import run_interruptibly


def double(x):
    return 2 * x


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_reaches_the_caller_and_not_the_work():
    interrupted, finished = threading.Event(), threading.Event()

    def work():
        while not interrupted.wait(0.2):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            interrupted.wait(60)
        finished.set()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run_interruptibly(work)
    finally:
        interrupted.set()
        signal.signal(signal.SIGINT, before)
    assert finished.wait(60)


def test_without_a_cache_it_compiles_aside_and_names_the_remedy(monkeypatch):
    njit, threads = numba.njit, []

    def uncacheable(**options):
        threads.append(threading.current_thread())
        if options.get("cache"):
            raise RuntimeError("cannot cache function: no locator available")
        return njit(**options)

    monkeypatch.setattr(numba, "njit", uncacheable)
    function = compiled(double)
    with pytest.warns(RuntimeWarning, match="NUMBA_CACHE_DIR"):
        assert (function(2), function(3)) == (4, 6)
    assert len(threads) == 2
    assert threading.main_thread() not in threads
