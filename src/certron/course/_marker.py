"""The process that runs the checks. No student's code runs in it."""

from pathlib import Path

from certron.course._channel import serve
from certron.course.answers import Answers, Failure
from certron.course.checks import Exercise, NotMarked, Verdict, Wrong, exercise_named
from certron.verified.errors import CertronError


class Marker:
    def __init__(self) -> None:
        self.answers: Answers | None = None
        self.unusable = ""  # why the file does not run

    def mark(self, name: str, path: str, patience: float) -> tuple[Verdict, str]:
        if self.answers is None or self.answers.path != Path(path):
            if self.answers is not None:
                self.answers.close()
            self.answers, self.unusable = Answers(Path(path), patience), ""
        exercise = exercise_named(name)
        if exercise.needs:
            try:
                if not self.unusable:
                    self.answers.load()
            except Failure as failure:
                self.unusable = str(failure)
            if self.unusable:
                return Verdict.DOES_NOT_RUN, self.unusable
        try:
            return _judge(exercise, self.answers)
        except NotMarked as reason:
            return Verdict.NOT_MARKED, str(reason)
        except (Wrong, Failure, CertronError) as reason:
            return Verdict.WRONG, str(reason)
        except Exception as error:  # an answer of the wrong shape, such as a number for a list
            return Verdict.WRONG, f"the answer has the wrong form. {type(error).__name__}: {error}"


def _judge(exercise: Exercise, answers: Answers) -> tuple[Verdict, str]:
    if blank := [name for name in exercise.needs if answers.is_blank(name)]:
        return Verdict.TO_DO, f"fill in {', '.join(blank)} in {answers.path.name}"
    return Verdict.OK, exercise.check(*(answers[name] for name in exercise.needs)) or ""


if __name__ == "__main__":
    serve(Marker().mark)
