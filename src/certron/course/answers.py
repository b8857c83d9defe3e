"""A student's answers as a check sees them: plain values, and functions that run elsewhere."""

from pathlib import Path
from typing import Any, NamedTuple

from certron.course._channel import Child, NoReply
from certron.course._plain_data import NotPlain, decode, encode
from certron.verified.boundary.number import excerpt
from certron.verified.gmp import mpq


class Failure(BaseException):
    """The student's code gave no value. Not an Exception, which the tester would shrink."""


class Answers:
    """The names that a file defines. Each request, loading too, may take `patience` seconds."""

    def __init__(self, path: Path, patience: float) -> None:
        self.path, self.patience = path, patience
        self._student: Child | None = None

    @property
    def is_running(self) -> bool:
        return self._student is not None and self._student.is_running

    def load(self) -> None:
        """Start the file's process, unless it is still running."""
        if not self.is_running:
            self._student = Child("_student")
            try:
                self.ask("It", "load", str(self.path))
            except Failure:
                self.close()
                raise

    def close(self) -> None:
        if self._student is not None:
            self._student.close()

    def is_blank(self, name: str) -> bool:
        return bool(self.ask(name, "kind", name) == "blank")

    def __getitem__(self, name: str) -> Any:
        if self.ask(name, "kind", name) == "function":
            return StudentFunction(self, name)
        return self.ask(name, "value", name)

    def ask(self, subject: object, request: str, *arguments: object) -> Any:
        """The result of a method of `Student`. A failure is told as a sentence about `subject`."""
        self.load()
        assert self._student is not None
        try:
            succeeded, outcome = self._student.ask(
                [request, *map(encode, arguments)], self.patience
            )
            if succeeded:
                return decode(outcome)
        except (NoReply, NotPlain, TypeError, ValueError, ZeroDivisionError) as error:
            self.close()
            outcome = error if isinstance(error, NoReply) else "gave a garbled reply"
        raise Failure(f"{subject} {outcome}")


class StudentFunction:
    """Stands for one of the student's functions."""

    def __init__(self, answers: Answers, name: str) -> None:
        self._answers, self.__name__, self.patience = answers, name, answers.patience

    def __call__(self, *arguments: object) -> Any:
        return self._ask("call", arguments)

    def borrowed(self, *arguments: object) -> list[str]:
        """The names of certron's functions that run during this call."""
        return list(self._ask("borrowed", arguments))

    def _ask(self, request: str, arguments: tuple[object, ...]) -> Any:
        call = WrittenCall(self.__name__, arguments)
        return self._answers.ask(call, request, self.__name__, *arguments)

    def source(self) -> str:
        return str(self._answers.ask(self.__name__, "source", self.__name__))

    def draws(self, count: int) -> Any:
        """Examples from the Hypothesis strategy that it returns."""
        return self._answers.ask(self.__name__, "draws", self.__name__, count)


class WrittenCall(NamedTuple):
    """A call, which is written out only if a message needs it."""

    name: str
    arguments: tuple[object, ...]

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(written, self.arguments))})"


def written(value: object) -> str:
    """A value as one would write it by hand, cut short if it is long."""
    if isinstance(value, dict):
        text = f"{{{', '.join(f'{written(k)}: {written(v)}' for k, v in value.items())}}}"
    elif isinstance(value, list):
        text = f"[{', '.join(map(written, value))}]"
    elif isinstance(value, tuple):
        text = f"({', '.join(map(written, value))}{',' * (len(value) == 1)})"
    else:
        text = excerpt(str(mpq(value) if type(value) is int else value))
    return excerpt(text, 200)
