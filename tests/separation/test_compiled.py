"""Compilation keeps clear of Ctrl-C, and no cache or switch of numba's changes an answer."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core.caching import CacheImpl

import certron
from certron._cone._dispatcher import Dispatcher
from certron._cone.compilation import compiled
from certron._support.progress import run_interruptibly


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


def slow_pair(steps):
    x = 1.0
    for _ in range(steps):
        x = np.sin(x) + 1
    return np.full(2, x), np.zeros(2)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("raised", [KeyboardInterrupt, SystemExit, TimeoutError])
def test_a_signal_during_a_loop_that_returns_arrays_raises_its_own_exception(raised):
    def handler(*_):
        raise raised

    def signalled_run():
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.01)  # by the processor's time
        loop(10**7)

    (loop := compiled(slow_pair))(1)
    before = signal.signal(signal.SIGVTALRM, handler)
    try:
        with pytest.raises(raised):
            signalled_run()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def test_without_a_cache_it_compiles_aside_and_names_the_remedy(monkeypatch):
    compile_, threads = Dispatcher.compile, []

    def watched(self, signature):
        threads.append(threading.current_thread())
        return compile_(self, signature)

    monkeypatch.setattr(Dispatcher, "compile", watched)
    monkeypatch.setattr(CacheImpl, "_locator_classes", [])
    function = compiled(double)
    with pytest.warns(RuntimeWarning, match="NUMBA_CACHE_DIR"):
        assert (function(2), function(3)) == (4, 6)
    assert len(threads) == 1
    assert threading.main_thread() not in threads


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


def is_loaded(source=b""):
    """Whether a new dispatcher finds its code in the cache. Its answer is right either way."""
    function = Dispatcher(double, source)
    assert function(2) == 4
    return bool(function.stats.cache_hits)


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda code: code[:99], lambda code: code.replace(b"ELF", b"ELG") + b"."],
)
def test_a_damaged_cache_is_mended(cache, damage):
    assert [is_loaded(), is_loaded()] == [False, True]
    (file,) = cache.rglob("*.nb?")
    file.write_bytes(damage(file.read_bytes()))
    assert [is_loaded(), is_loaded()] == [False, True]


def test_code_from_other_source_is_not_loaded_even_if_it_cannot_be_replaced(cache, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    assert not is_loaded(b"old")
    monkeypatch.setattr(os, "fsync", full)
    assert [is_loaded(b"new"), is_loaded(b"new"), is_loaded(b"old")] == [False, False, True]


def python(script, **environment):
    command = [sys.executable, "-B", "-c", script]
    found = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert (found.returncode, found.stderr) == (0, "")
    return found.stdout.strip()


@pytest.mark.slow
def test_an_edit_to_a_helper_in_another_file_takes_effect(tmp_path):
    package = shutil.copytree(Path(certron.__file__).parent, tmp_path / "certron")
    (package / "_loop.py").write_text("from certron._part import part\ndef f(): return part()")
    script = (
        "from certron._cone.compilation import compiled; from certron._loop import f, part;"
        "print(compiled(f, part)())"
    )
    for value in "12":
        (package / "_part.py").write_text(f"def part(): return {value}")
        assert python(script, PYTHONPATH=str(tmp_path)) == value


def test_disabling_the_jit_does_not_stop_compilation(cache, monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", 1)
    assert compiled(double)(2**62) == -(2**63)  # Python's integers would not wrap round
    assert numba.config.DISABLE_JIT == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "switches",
    [
        {"NUMBA_DISABLE_JIT": "1"},
        {"NUMBA_BOUNDSCHECK": "1"},
        {"NUMBA_OPT": "0", "NUMBA_CPU_NAME": "generic", "NUMBA_LOOP_VECTORIZE": "0"},
    ],
)
def test_numbas_switches_change_no_answer(switches, tmp_path):
    script = (
        "import certron; data = certron.load('sonar');"
        "print(certron.train(data).mistakes, certron.minimize_errors(certron.load('breast'), "
        "steps=2).errors, certron.train(data, algorithm='pocket', epochs=500).weights)"
    )
    found = python(script, NUMBA_CACHE_DIR=str(tmp_path), **switches)
    assert found.startswith("2729231 ")
    assert found == python(script)


@pytest.mark.slow
def test_training_in_a_thread_that_outlives_the_main_one():
    script = """
import threading, certron
def work():
    threading.main_thread().join()
    print(certron.train(certron.load("sonar")).mistakes)
    print(certron.minimize_errors(certron.load("iris", positive="virginica"), steps=9).errors)
threading.Thread(target=work).start()
"""
    assert python(script).split() == ["2729231", "1"]


def test_only_the_main_thread_hands_its_work_to_another():
    """Some versions of Python start no thread once the main one has ended."""
    found = []
    thread = threading.Thread(target=lambda: found.append(run_interruptibly(threading.get_ident)))
    thread.start()
    thread.join()
    assert found == [thread.ident]
