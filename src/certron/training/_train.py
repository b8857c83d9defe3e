"""`train`: from the caller's options to a certified result."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal, TypeAlias

from certron._kernel.claims import Claim, Errors, Inseparable, SeparatedRows, Separates
from certron._kernel.gate import Question
from certron._kernel.models import Ensemble, Linear, Model
from certron._support import InputError, Vector, mpq
from certron._support.arguments import require_count
from certron._support.number_text import number
from certron._support.progress import Progress, Reporter
from certron._support.text import hyperplane, plural
from certron.certificates.decisions import errors_of
from certron.certificates.issue import issue
from certron.data.convert import as_dataset, given_weights
from certron.data.dataset import Dataset
from certron.data.rows import DenseRows
from certron.training._decide_then_run import Outcome, run_to_an_answer
from certron.training._own_learner import ask_learner
from certron.training._result import Status, Training
from certron.training._variants import VARIANTS
from certron.training.bound import mistake_bound
from certron.training.engine import run_perceptron
from certron.verified.number import excerpt
from certron.zero_one.learners.fit import fit
from certron.zero_one.learners.settings import RCD, AdaBoost, LinearSVM, Pocket, Settings

Algorithm: TypeAlias = Literal["perceptron", "averaged", "voted", "pocket", "rcd", "adaboost"]

_DEFAULTS: dict[str, Settings] = {"pocket": Pocket(), "rcd": RCD(), "adaboost": AdaBoost()}
_NAMES = {Pocket: "pocket", RCD: "rcd", AdaBoost: "adaboost", LinearSVM: "linear-svm"}


def train(
    X: object,
    y: object = None,
    *,
    algorithm: Algorithm | Settings = "perceptron",
    epochs: int | None = None,
    initial_weights: Iterable[object] | None = None,
    example_weights: Iterable[object] | None = None,
    seed: int = 0,
    positive: object = None,
    intercept: bool = True,
    progress: Callable[[Progress], None] | None = None,
    proved: bool = False,
) -> Training:
    """Train a linear classifier, or a vote of them, in exact arithmetic.

    >>> result = train([[2], [1]], [1, 0])
    >>> result.status, result.epochs, result.mistakes, result.weights
    ('converged', 9, 13, (mpq(-3,1), mpq(2,1)))

    Args:
        X: The features, or a `Dataset`, which needs no `y`.
        y: The labels.
        algorithm: A name, or settings from `certron.zero_one`, such as `RCD(start="zero")`.
        epochs: The most epochs to run. Without it, the three perceptrons converge, return a
            witness that the data is inseparable, or stop after about ten seconds' worth of work.
        initial_weights: Where to start, bias first. The perceptrons start from zero by default.
        example_weights: What an error on each row costs. The three perceptrons take none.
        seed: For the algorithms that draw at random. The three perceptrons do not.
        positive: The positive class. By default, the one that sorts last.
        intercept: Whether rows get a leading 1, and weights a bias.
        progress: Called several times a second during a long run.
        proved: Whether the three perceptrons run the loop that Coq proves, in the place of the
            tuned engine. The updates are the same. It takes at most 10,000 rows.
    """
    name, settings = _chosen(algorithm)
    epochs = None if epochs is None else require_count("epochs", epochs)
    seed = require_count("seed", seed)
    if settings is None and example_weights is not None:
        raise InputError(
            f"algorithm {name!r} takes no example_weights: leave them out, or choose one of "
            + ", ".join(map(repr, _DEFAULTS))
        )
    if settings is not None and proved:
        raise InputError(
            f"algorithm {name!r} has no proved loop: leave out proved, or choose one of "
            + ", ".join(map(repr, VARIANTS))
        )
    data = as_dataset(X, y, positive)
    rows = data.examples(bool(intercept))
    initial = (
        None if initial_weights is None else given_weights("initial_weights", initial_weights, rows)
    )
    if settings is None:
        initial = initial or (mpq(0),) * rows.width
        return _perceptron(data, rows, name, initial, epochs, progress, bool(proved))

    found = fit(
        settings,
        rows,
        epochs=epochs,
        seed=seed,
        example_weights=example_weights,
        initial_weights=initial,
        progress=progress,
        ask_learner=partial(ask_learner, rows),
    )
    claim, errors = _judged(found.model, data.question(intercept))
    reported = _reported(name, "finished", found.epochs, found.mistakes)
    certificate = issue(data, rows.intercept, found.model, [claim], reported)
    weights = _strongest(found.model)
    return Training(certificate, "finished", weights, found.epochs, found.mistakes, errors)


def _perceptron(
    data: Dataset,
    rows: DenseRows,
    name: str,
    initial: Vector,
    epochs: int | None,
    progress: Reporter,
    proved: bool,
) -> Training:
    variant = VARIANTS[name]()
    if epochs is None:
        outcome = run_to_an_answer(rows, initial, variant, progress, proved)
    else:
        outcome = Outcome(
            run_perceptron(
                rows, initial, epochs, recorder=variant, progress=progress, proved=proved
            )
        )
    run, model = outcome.run, variant.model(outcome.run)
    separates = run.converged and model == Linear(run.weights)
    claim, errors = (Separates(), 0) if separates else _judged(model, data.question(rows.intercept))
    status, reason, evidence = _ending(outcome, rows)
    bounds = [] if outcome.bound is None else [outcome.bound]
    if run.converged:
        bounds.append(mistake_bound(rows, initial, run.weights))
    reported = _reported(name, status, run.epochs, run.mistakes)
    return Training(
        certificate=issue(data, rows.intercept, model, [claim, *evidence], reported),
        status=status,
        weights=model.weights if isinstance(model, Linear) else run.weights,
        epochs=run.epochs,
        mistakes=run.mistakes,
        errors=errors,
        mistake_bound=min(bounds, default=None),
        witness=outcome.witness,
        separator=None if run.converged else outcome.separator,
        reason=reason,
    )


def _ending(outcome: Outcome, rows: DenseRows) -> tuple[Status, str | None, list[Claim]]:
    """The status, the reason for it, and the claims that back the reason."""
    run = outcome.run
    if run.converged:
        return "converged", None, []
    if outcome.witness is not None:
        witness = plural(len(outcome.witness), "row")
        none = "weights separate" if rows.intercept else f"{hyperplane(False)} separates"
        reason = f"No {none} the data, as a witness of {witness} shows."
        return "inseparable", reason, [Inseparable(outcome.witness)]
    if outcome.separator is None or outcome.bound is None:
        return "out-of-fuel", f"The limit of {plural(run.epochs, 'epoch')} came first.", []
    reason = (
        "The data is separable, but the default budget ran out: the margin is so thin beside the "
        f"rows' lengths that the theorem allows {number(mpq(outcome.bound))} mistakes. "
        "Use the separator, centre and scale the columns, or give a number of epochs."
    )
    return "out-of-fuel", reason, [SeparatedRows(tuple(range(len(rows))), outcome.separator, {})]


def _judged(model: Model, question: Question) -> tuple[Separates | Errors, int]:
    """The claim about a model's errors, and their number."""
    errors = errors_of(model, question)
    separates = isinstance(model, Linear) and not errors.rows
    return Separates() if separates else errors, len(errors.rows)


def _reported(name: str, status: Status, epochs: int, mistakes: int | None) -> dict[str, str | int]:
    facts: dict[str, str | int] = {"algorithm": name, "status": status, "epochs": epochs}
    return facts if mistakes is None else facts | {"mistakes": mistakes}


def _strongest(model: Linear | Ensemble) -> Vector:
    if isinstance(model, Linear):
        return model.weights
    return model.voters[model.votes.index(max(model.votes))]


def _chosen(algorithm: object) -> tuple[str, Settings | None]:
    """The algorithm's name, and its settings unless it is one of the three perceptrons."""
    if isinstance(algorithm, Pocket | RCD | AdaBoost | LinearSVM):
        return next(v for k, v in _NAMES.items() if isinstance(algorithm, k)), algorithm
    names = [*VARIANTS, *_DEFAULTS]
    if isinstance(algorithm, str) and algorithm in names:
        return algorithm, _DEFAULTS.get(algorithm)
    raise InputError(
        f"algorithm is {excerpt(repr(algorithm))}: choose one of {', '.join(map(repr, names))}, "
        "or give settings such as certron.zero_one.RCD()"
    )
