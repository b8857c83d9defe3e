"""The process that runs a student's file. It is asked for values, and never for a verdict."""

import ast
import inspect
import os
import random
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from tempfile import mkdtemp
from types import FrameType
from typing import Any

from certron.course._channel import serve
from certron.course._plain_data import NotPlain, decode, encode
from certron.course._source import has_hole
from certron.verified.boundary.contracts import failed_statement
from certron.verified.boundary.number import as_fractions, excerpt

MEMORY = 2**31  # bytes
CERTRON = Path(__file__).parents[1]


class Student:
    def __init__(self) -> None:
        self.path = Path()
        self.names: dict[str, Any] = {}

    def reply(self, request: str, *arguments: object) -> tuple[bool, object]:
        """True and the result of the method `request`, or False and what went wrong."""
        try:
            return True, encode(getattr(self, request)(*map(decode, arguments)))
        except NotPlain as error:
            return False, f"gave something else than plain data: {error}"
        except BaseException as error:  # `sys.exit` too
            return False, f"raised {self._describe(error)}"

    def load(self, path: str) -> None:
        """Run a file, or import a folder as `certron.verified`."""
        self.path = Path(path)
        sys.dont_write_bytecode = True  # it is litter, and can miss an edit in the same second
        sys.path += map(str, self.path.parents[:2])  # for the answers to earlier chapters
        self.names = _as_verified(self.path) if self.path.is_dir() else runpy.run_path(path)

    def kind(self, name: str) -> str:
        """An answer is blank while it is or holds `...`, or only raises NotImplementedError."""
        answer = inspect.unwrap(self.names.get(name, ...))
        with suppress(TypeError, OSError, SyntaxError):  # it has no source that stands alone
            answer = ... if has_hole(ast.parse(inspect.getsource(answer))) else answer
        names_used = getattr(getattr(answer, "__code__", None), "co_names", None)
        if answer is ... or names_used == ("NotImplementedError",):
            return "blank"
        return "function" if callable(answer) else "value"

    def value(self, name: str) -> object:
        return self.names[name]

    def source(self, name: str) -> str:
        return inspect.getsource(self.names[name])

    def call(self, name: str, *arguments: object) -> object:
        return _seeded_call(self.names[name], arguments)

    def call_body(self, name: str, *arguments: object) -> object:
        """Call it without the student's contracts, where the lecturer's decide."""
        return _seeded_call(inspect.unwrap(self.names[name]), arguments)

    def borrowed(self, name: str, *arguments: object) -> list[str]:
        """The names of certron's functions that run during a call."""
        files_and_names = set()

        def record(frame: FrameType, *_: object) -> None:
            if frame.f_code is not as_fractions.__code__:  # which `call` may run
                files_and_names.add((frame.f_code.co_filename, frame.f_code.co_name))

        sys.setprofile(record)
        try:
            if isinstance(result := self.call(name, *arguments), Iterator):
                list(result)  # a generator runs only when it is read
        finally:
            sys.setprofile(None)
        return sorted(
            function
            for file, function in files_and_names
            if Path(file).is_relative_to(CERTRON) and Path(file).parent != CERTRON / "course"
        )

    def draws(self, name: str, count: int) -> list[object]:
        """Examples from the Hypothesis strategy that the function returns."""
        from hypothesis import HealthCheck, given, settings

        drawn: list[object] = []
        slow = [HealthCheck.too_slow]

        @settings(max_examples=count, derandomize=True, deadline=None, suppress_health_check=slow)
        @given(self.names[name]())
        def collect(example: object) -> None:
            drawn.append(example)

        collect()
        return drawn

    def _describe(self, error: BaseException) -> str:
        """The error, and the last of the student's lines that it passed through."""
        text = f"{type(error).__name__}: {excerpt(str(error), 1000)}".removesuffix(": ")
        *_, (last, _) = traceback.walk_tb(error.__traceback__)
        if type(error) is AssertionError and last.f_code.co_filename == str(self.path):
            return f"AssertionError. {failed_statement(str(error) or 'An assert', last)}"
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if Path(frame.filename) == self.path]
        return f"{text}\nat line {theirs[-1].lineno}: {theirs[-1].line}" if theirs else text


def _seeded_call(function: Any, arguments: tuple[object, ...]) -> object:
    random.seed(0)  # as `certron.testing` does, for a learner that shuffles
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(0)
    try:
        return function(*arguments)
    except SystemError:  # how gmpy2 refuses arithmetic on a Fraction made from an mpq
        return function(*as_fractions(arguments))


def _as_verified(folder: Path) -> dict[str, Any]:
    for name in [name for name in sys.modules if name.startswith("certron.verified")]:
        del sys.modules[name]
    spec = spec_from_file_location("certron.verified", folder / "__init__.py")
    assert spec is not None
    assert spec.loader is not None
    sys.modules[spec.name] = package = module_from_spec(spec)
    spec.loader.exec_module(package)
    return vars(package)


def _limit_memory() -> None:
    """A loop that appends for ever would fill the machine before its time was up."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))


if __name__ == "__main__":
    _limit_memory()
    os.chdir(mkdtemp())  # within the scratch folder that `marking` removes
    serve(Student().reply)
