"""`train`: from the caller's options to a run of the algorithm that they choose."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal, TypeAlias, get_args

import numpy as np

from certron._design.dataset import Dataset
from certron._design.families import Multiclass
from certron._design.outcome import Asked
from certron._design.reading import as_dataset, as_input, given_weights, read_in_memory
from certron._design.spec import Spec
from certron._support import (
    InputError,
    Progress,
    Reporter,
    Vector,
    excerpt,
    mpq,
    rational,
    require_count,
)
from certron._tables.memory import refuse_reordered
from certron.training._certified import Task
from certron.training._decide_then_run import run_to_an_answer
from certron.training._margin import Margin
from certron.training._mira import mira_bound, run_mira
from certron.training._own_learner import ask_learner
from certron.training._polynomial import Kernel
from certron.training._result import Training
from certron.training._variants import VARIANTS, Last
from certron.training.bound import mistake_bound
from certron.training.engine import run_perceptron
from certron.training.kernel import train_kernel
from certron.zero_one.learners.fit import fit
from certron.zero_one.learners.settings import RCD, AdaBoost, LinearSVM, Pocket, Settings

Algorithm: TypeAlias = Literal[
    "perceptron",
    "averaged",
    "voted",
    "margin",
    "mira",
    "multiclass",
    "averaged-multiclass",
    "kernel",
    "pocket",
    "rcd",
    "adaboost",
]
MANY_CLASSES = ("multiclass", "averaged-multiclass")
_DRAWING = ("pocket", "rcd", "adaboost", "linear-svm")  # these take rows in no order

_SETTINGS: dict[str, type[Settings | Kernel | Margin]] = {
    "margin": Margin,
    "kernel": Kernel,
    "pocket": Pocket,
    "rcd": RCD,
    "adaboost": AdaBoost,
    "linear-svm": LinearSVM,
}
_REFUSED_BY = {
    "example_weights": (*VARIANTS, *MANY_CLASSES, "margin", "mira", "kernel"),
    "proved": (*_DRAWING, "mira"),
    "shuffle": _DRAWING,
    "initial_weights": ("kernel",),
    "positive": MANY_CLASSES,
    "intercept=False": ("kernel", "mira"),
}


def train(
    X: object,
    y: object = None,
    *,
    algorithm: Algorithm | Settings | Kernel | Margin = "perceptron",
    epochs: int | None = None,
    initial_weights: Iterable[object] | None = None,
    example_weights: Iterable[object] | None = None,
    shuffle: bool = False,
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
        algorithm: A name, or settings: a `Margin`, a `Kernel`, or those of `certron.zero_one`.
        epochs: The most epochs to run. Without it, the perceptrons converge, return a
            witness that the data is inseparable, or stop after about ten seconds' worth of work.
        initial_weights: Where to start, bias first. The perceptrons start from zero by default.
        example_weights: What an error on each row costs. The perceptrons take none.
        shuffle: Whether a perceptron visits the rows in one random order, the same in every epoch,
            and not in the table's. Results still give the table's own row numbers.
        seed: For that order, and for the algorithms that draw at random.
        positive: The positive class. By default the later of two, as declared or sorted.
        intercept: Whether rows get a leading 1, and weights a bias.
        progress: Called several times a second during a long run.
        proved: Whether to refuse an algorithm whose loop Coq has not proved. The perceptrons run
            the proved loop either way.
    """
    name, settings = _chosen(algorithm)
    epochs = None if epochs is None else require_count("epochs", epochs)
    seed, intercept = require_count("seed", seed), bool(intercept)
    given = {
        "example_weights": example_weights is not None,
        "proved": bool(proved),
        "shuffle": bool(shuffle),
        "initial_weights": initial_weights is not None,
        "positive": positive is not None,
        "intercept=False": not intercept,
    }
    _refuse_misplaced(name, [option for option, is_given in given.items() if is_given])
    refuse_reordered(X=X, y=y, example_weights=example_weights)
    is_ready = isinstance(X, Dataset) and isinstance(X.spec.family, Multiclass)
    if name in MANY_CLASSES and not is_ready:
        X, y = read_in_memory(as_input(X, y), Asked("multiclass", intercept=intercept)), None
    data, shuffle_seed = as_dataset(X, y, positive, intercept), seed if shuffle else None
    if isinstance(settings, Kernel):
        return train_kernel(data, settings, epochs, shuffle_seed, progress)
    if name in ("voted", *_DRAWING):  # these read every cell
        data = data.dense()
    initial = None if initial_weights is None else _initial_weights(initial_weights, data.spec)
    if settings is None or isinstance(settings, Margin):
        threshold = rational(settings.threshold if settings else 0)
        task = Task(name, data, shuffle_seed, {"threshold": str(threshold)} if settings else {})
        initial = initial or (mpq(0),) * data.spec.width
        return _perceptron(task, initial, threshold, epochs, progress)
    found = fit(
        settings,
        data.question.rows,
        epochs=epochs,
        seed=seed,
        example_weights=example_weights,
        initial_weights=initial,
        progress=progress,
        ask_learner=partial(ask_learner, data.examples(intercept)),
    )
    return Task(name, data).finished(found.model, found.epochs, found.mistakes)


def _perceptron(
    task: Task, initial: Vector, threshold: mpq, epochs: int | None, progress: Reporter
) -> Training:
    rows, visited = task.question.rows, task.visited_rows()
    variant = VARIANTS.get(task.algorithm.removesuffix("-multiclass"), Last)()
    run_for = partial(run_perceptron, visited, initial, threshold=threshold, recorder=variant)
    bound_by = partial(mistake_bound, rows, initial, threshold=threshold)
    if task.algorithm == "mira":
        run_for, bound_by = partial(run_mira, visited, initial), partial(mira_bound, rows, initial)
    outcome = run_to_an_answer(rows, run_for, bound_by, epochs, progress)
    return task.ended(outcome, variant.model(outcome.run))


def _initial_weights(values: Iterable[object], spec: Spec) -> Vector:
    """With many classes, a vector for each: end to end, or as a list of them."""
    read = partial(given_weights, "initial_weights", spec=spec)
    if not isinstance(spec.family, Multiclass):
        return read(values)
    cells, count = np.array(list(values), dtype=object), len(spec.family.classes)
    if cells.size % count:
        raise InputError(
            f"initial_weights has {cells.size} numbers: give a vector for each of {count} classes"
        )
    return tuple(weight for vector in cells.reshape(count, -1) for weight in read(vector.tolist()))


def _refuse_misplaced(name: str, options: list[str]) -> None:
    """An option that does not apply is refused, never ignored."""
    for option in options:
        if name in _REFUSED_BY[option]:
            others = (other for other in get_args(Algorithm) if other not in _REFUSED_BY[option])
            lack = "has no proved loop" if option == "proved" else f"takes no {option}"
            raise InputError(
                f"algorithm {name!r} {lack}: leave out {option}, or choose one of "
                + ", ".join(map(repr, others))
            )


def _chosen(algorithm: object) -> tuple[str, Settings | Kernel | Margin | None]:
    """The algorithm's name, and its settings if it has any."""
    for name, kind in _SETTINGS.items():
        if isinstance(algorithm, kind):
            return name, algorithm
    names = get_args(Algorithm)
    if isinstance(algorithm, str) and algorithm in names:
        return algorithm, _SETTINGS[algorithm]() if algorithm in _SETTINGS else None
    raise InputError(
        f"algorithm is {excerpt(repr(algorithm))}: choose one of {', '.join(map(repr, names))}, "
        "or give settings such as certron.zero_one.RCD()"
    )
