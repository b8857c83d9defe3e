"""numba's dispatcher, with a cache that cannot go stale and no switch that turns it off."""

import os
import pickle
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.serialize import dumps

from certron._support import InputError, write_atomically


class Dispatcher(CPUDispatcher):
    _cache: Any

    def __init__(self, function: Callable[..., object], source: bytes) -> None:
        options = {"nopython": True, "nogil": True, "error_model": "numpy"}
        super().__init__(function, {}, options)
        try:
            self.enable_caching()
            stem = Path(self._cache.cache_path, f"{function.__module__}.{function.__name__}")
            self._cache._cache_file = _Store(stem, source)
        except RuntimeError:  # neither the package's folder nor the user's cache can be written
            loss = "compiled code cannot be kept, so each run compiles for some seconds"
            remedy = "set NUMBA_CACHE_DIR to a folder that you can write"
            warnings.warn(f"{loss}: {remedy}", RuntimeWarning, stacklevel=1)

    def compile(self, sig: Any) -> Any:
        """Even under NUMBA_DISABLE_JIT: some loops are LLVM, and a budget counts compiled work."""
        config: Any = numba.config
        with global_compiler_lock:
            disabled, config.DISABLE_JIT = config.DISABLE_JIT, 0
            try:
                return super().compile(sig)
            finally:
                config.DISABLE_JIT = disabled


@dataclass
class _Store:
    """A function's machine code, in a file for each signature, processor and setting of numba.

    numba's own store watches only the function's file, and believes what it reads. Here a file
    starts with a hash of its code and all our source, so a stale or damaged one is not loaded.
    """

    stem: Path
    source: bytes

    def load(self, key: object) -> object:
        with suppress(OSError):
            content = self._path(key).read_bytes()
            code = content[32:]
            if content == self._sealed(code):
                return pickle.loads(code)
        return None

    def save(self, key: object, code: object) -> None:
        with suppress(InputError):
            write_atomically(self._path(key), self._sealed(dumps(code)))  # type: ignore[no-untyped-call]

    def _path(self, key: object) -> Path:
        switches = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
        setting = ascii((key, switches, numba.__version__, sys.implementation.cache_tag))
        return Path(f"{self.stem}-{sha256(setting.encode()).hexdigest()[:32]}.nbc")

    def _sealed(self, code: bytes) -> bytes:
        return sha256(self.source + code).digest() + code
