"""From where a run ended to a result whose claims the kernel has checked."""

from dataclasses import dataclass, field

import numpy as np

from certron._cone.rows import SearchQuestion, SearchRows
from certron._design.dataset import Dataset
from certron._design.families import Multiclass
from certron._kernel.claims import Claim, Errors, Inseparable, SeparatedRows, Separates
from certron._kernel.models import Ensemble, Linear, Model
from certron._support import Indices, Vector, hyperplane, mpq, number, plural
from certron.certificates.decisions import errors_of
from certron.certificates.issue import issue
from certron.training._decide_then_run import Outcome
from certron.training._result import Status, Training


@dataclass(frozen=True)
class Task:
    """What an algorithm was asked to fit."""

    algorithm: str
    data: Dataset  # whose spec has the family, and says whether there is a bias
    shuffle_seed: int | None = None  # without one, rows are visited in the table's order
    settings: dict[str, str | int] = field(default_factory=dict)  # to report in the certificate

    @property
    def question(self) -> SearchQuestion:
        return self.data.question

    def order(self) -> Indices:
        """The numbers of the rows z as a perceptron visits them. An example's stay together."""
        numbers = np.arange(len(self.question.rows))
        if self.shuffle_seed is None:
            return numbers
        by_example = numbers.reshape(-1, self.question.rows_per_example)
        return by_example[
            np.random.default_rng(self.shuffle_seed).permutation(len(by_example))
        ].ravel()

    def visited_rows(self) -> SearchRows:
        """The rows z in that order."""
        rows = self.question.rows
        return rows if self.shuffle_seed is None else rows.take(self.order())

    def finished(self, model: Linear | Ensemble, epochs: int, mistakes: int | None) -> Training:
        """The result of a learner that has no way to converge."""
        claim, errors = self._judged(model)
        reported = self._reported("finished", epochs, mistakes)
        certificate = issue(self.data, model, [claim], reported)
        return Training(certificate, "finished", _strongest(model), epochs, mistakes, errors)

    def ended(self, outcome: Outcome, model: Model) -> Training:
        """The result of a perceptron."""
        run, family = outcome.run, self.data.spec.family
        separates = run.converged and model == Linear(run.weights)
        claim, errors = (Separates(), 0) if separates else self._judged(model)
        witness = outcome.witness and self.question.by_example(outcome.witness)
        status, reason, evidence = self._ending(outcome, len(witness or ()))
        reported = self._reported(status, run.epochs, run.mistakes)
        return Training(
            issue(self.data, model, [claim, *evidence], reported),
            status=status,
            weights=model.weights if isinstance(model, Linear) else run.weights,
            epochs=run.epochs,
            mistakes=run.mistakes,
            errors=errors,
            mistake_bound=outcome.bound,
            witness=witness,
            separator=None if run.converged else outcome.separator,
            reason=reason,
            classes=family.classes if isinstance(family, Multiclass) else None,
            last_weights=run.weights if self.algorithm.startswith("averaged") else None,
        )

    def _ending(self, outcome: Outcome, named: int) -> tuple[Status, str | None, list[Claim]]:
        """The status, the reason for it, and the claims that back the reason."""
        run = outcome.run
        if run.converged:
            return "converged", None, []
        if outcome.witness is not None:
            rivals = self.data.spec.rivals
            none = "weights separate" if rivals == hyperplane(True) else f"{rivals} separates"
            reason = f"No {none} the data, as a witness of {plural(named, 'row')} shows."
            return "inseparable", reason, [Inseparable(outcome.witness)]
        if outcome.separator is None or outcome.bound is None:
            return "out-of-fuel", f"The limit of {plural(run.epochs, 'epoch')} came first.", []
        reason = (
            "The data is separable, but the default budget ran out: the margin is so thin beside "
            f"the rows' lengths that the theorem allows {number(mpq(outcome.bound))} mistakes. "
            "Use the separator, or centre and scale the columns."
        )
        reason += " A number of epochs lifts the budget." * (self.algorithm != "mira")
        every_row = tuple(range(len(self.question.rows)))
        return "out-of-fuel", reason, [SeparatedRows(every_row, outcome.separator, {})]

    def _judged(self, model: Model) -> tuple[Separates | Errors, int]:
        """The claim about a model's errors, and the number of the table's rows that they are on."""
        question = self.question
        errors = errors_of(model, question.rows, question.ties)
        separates = isinstance(model, Linear) and not errors.rows
        return Separates() if separates else errors, len(question.examples(errors.rows))

    def _reported(self, status: Status, epochs: int, mistakes: int | None) -> dict[str, str | int]:
        facts: dict[str, str | int] = {"algorithm": self.algorithm, "status": status}
        counts = {"epochs": epochs, "mistakes": mistakes, "shuffle_seed": self.shuffle_seed}
        return facts | self.settings | {name: k for name, k in counts.items() if k is not None}


def _strongest(model: Linear | Ensemble) -> Vector:
    if isinstance(model, Linear):
        return model.weights
    return model.voters[model.votes.index(max(model.votes))]
