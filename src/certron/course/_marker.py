"""The process that runs the checks. No student's code runs in it."""

from pathlib import Path

from certron.course._channel import serve
from certron.course.answers import Answers, Failure
from certron.course.checks import Exercise, Grade, NotMarked, ToDo, Wrong, exercise_named
from certron.verified.errors import CertronError


class Marker:
    def __init__(self) -> None:
        self.answers = Answers(Path(), 0)
        self.unusable: dict[Path, str] = {}  # why each such file does not run

    def mark(self, name: str, path: str, patience: float) -> tuple[Grade, str]:
        try:
            return self._judge(exercise_named(name), Path(path), patience)
        except ToDo as reason:
            return Grade.TO_DO, str(reason)
        except NotMarked as reason:
            return Grade.NOT_MARKED, str(reason)
        except (Wrong, Failure, CertronError) as reason:
            return Grade.WRONG, str(reason)
        except Exception as error:  # such as a number where a list belongs
            return Grade.WRONG, f"the answer has the wrong form. {type(error).__name__}: {error}"

    def _judge(self, exercise: Exercise, path: Path, patience: float) -> tuple[Grade, str]:
        if exercise.is_in_coq:
            return Grade.OK, exercise.check(path) or ""
        if not self._runs(path, patience):
            return Grade.DOES_NOT_RUN, self.unusable[path]
        if blank := [name for name in exercise.needs if self.answers.is_blank(name)]:
            raise ToDo(f"fill in {', '.join(blank)} in {path.name}")
        return Grade.OK, exercise.check(*(self.answers[name] for name in exercise.needs)) or ""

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
