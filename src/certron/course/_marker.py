"""The process that runs the checks. No student's code runs in it."""

from importlib import import_module
from inspect import signature
from pathlib import Path

from certron.course._by_contract import Submission, proved_by_hand
from certron.course._channel import serve
from certron.course.answers import Answers, Failure
from certron.course.checks import Wrong
from certron.course.exercises import Grade
from certron.verified.errors import CertronError


class Marker:
    def __init__(self) -> None:
        self.answers = Answers(Path(), 0)
        self.unusable: dict[Path, str] = {}  # why each such file does not run

    def mark(
        self, name: str, set_in: str, function: str, path: str, patience: float, proving: bool
    ) -> tuple[Grade, str]:
        """The first three are an `Exercise`'s. Only what has passed its tests is for `proving`."""
        try:
            if path.endswith(".v"):
                return proved_by_hand(Path(set_in).with_suffix(".py"), function, Path(path))
            if not self._runs(Path(path), patience):
                return Grade.DOES_NOT_RUN, self.unusable[Path(path)]
            if not function:
                return self._checked(name)
            submission = Submission(Path(set_in), function, self.answers)
            if proving:
                return submission.proved()
            return self._blank(submission.needs) or submission.tested()
        except (Wrong, Failure, CertronError) as reason:
            return Grade.WRONG, str(reason)
        except Exception as error:  # such as a number where a list belongs
            return Grade.WRONG, f"the answer has the wrong form. {type(error).__name__}: {error}"

    def _checked(self, name: str) -> tuple[Grade, str]:
        chapter, _, number = name.partition(".")
        module = import_module(f"certron.course.checks.{f'chapter_{chapter}' if number else name}")
        check = module.CHECKS[int(number)] if number else module.check
        needs = list(signature(check).parameters)
        return self._blank(needs) or (Grade.OK, check(*(self.answers[n] for n in needs)) or "")

    def _blank(self, needs: list[str]) -> tuple[Grade, str] | None:
        blank = ", ".join(name for name in needs if self.answers.is_blank(name))
        return (Grade.TO_DO, f"fill in {blank} in {self.answers.path.name}") if blank else None

    def _runs(self, path: Path, patience: float) -> bool:
        if self.answers.path != path:
            self.answers.close()
            self.answers = Answers(path, patience)
        if path not in self.unusable:
            try:
                self.answers.load()
            except Failure as failure:
                self.unusable[path] = str(failure)
        return path not in self.unusable


if __name__ == "__main__":
    serve(Marker().mark)
