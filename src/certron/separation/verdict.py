"""`separate`: does a regression's estimate exist?"""

import sys
from collections.abc import Sequence
from typing import Unpack

from certron._design.dataset import Dataset
from certron._design.families import FAMILIES, FamilyName
from certron._design.outcome import Asked
from certron._design.reading import as_input, read_data
from certron._design.sharded import Data
from certron._support import InputError, either, listing, option, show
from certron._tables.reading import Options
from certron.separation._fragility import Fragility, fragility_of, has_single_type, holds_fractions
from certron.separation._pool import answer_in_shards, fragility_in_shards
from certron.separation.answer import answer_for
from certron.separation.result import Separation


def separate(
    X: object,
    y: object = None,
    *,
    positive: object = None,
    intercept: bool = True,
    coefficients: bool = False,
    family: FamilyName = "binary",
    formula: str | None = None,
    example_weights: object = None,
    failures: object = None,
    time: object = None,
    entry: object = None,
    strata: object = None,
    order: Sequence[object] | None = None,
    **options: Unpack[Options],
) -> Separation:
    """Decide exactly whether a regression's data is separated: completely, in part or not at all.

    >>> result = separate([[1], [2], [2], [3]], [0, 0, 1, 1])
    >>> result.verdict, result.separated_rows, result.coefficients
    ('quasi-complete', (0, 3), ('-inf', '+inf'))

    Args:
        X: The features, a `Dataset`, a frame with all that `formula` names, or a statsmodels model.
            Or a table in shards: a Dask array or frame, or a folder of Parquet files.
        y: The outcome: two classes, or what `family` takes. Or the name of its column.
        positive: The class that counts as 1. By default the later of two, as declared or sorted.
        intercept: False if X has a constant column of its own.
        coefficients: Whether the certificate is also to hold each coefficient's fate.
        family: "binary", "binomial", "multinomial", "ordinal", "poisson", "cox" or "conditional".
        formula: Such as "y ~ a * b + C(g)", or with fixed effects "y ~ x | firm + year". Any
            function in it is run, so it must be your own.
        example_weights: A row of weight 0 is left out. This and the next four may name columns.
        failures: For "binomial", where y counts the successes.
        time: For "cox", where y says whether the event happened.
        entry: For "cox", the time after which a row is at risk, if not from the start.
        strata: For "conditional" and "cox".
        order: For "ordinal", the grades from the lowest, unless they are numbers or have one.
        options: As `load` takes them, such as `drop_missing`.
    """
    if family not in FAMILIES:
        raise InputError(f"{option('family')} is {show(family)}: give {either(FAMILIES)}")
    caller = sys._getframe(1)
    context = {} if formula is None else caller.f_globals | caller.f_locals
    asked = Asked(family, formula, positive, order, bool(intercept), True, context)
    sides = {
        "failures": failures,
        "time": time,
        "entry": entry,
        "strata": strata,
        "example_weights": example_weights,
    }
    data = read_data(as_input(X, y, sides, options), asked)
    return separation_of(data, coefficients, data.origin.notes, X)


def separation_of(
    data: Data, coefficients: bool, notes: tuple[str, ...] = (), X: object = None
) -> Separation:
    """The result for a table that has been read. The types in X say how finely it was rounded.

    Shards have a search of their own, which would be several times slower on one table.
    """
    is_single = has_single_type(X)
    if isinstance(data, Dataset):
        answer, pool, at_hand = answer_for(data, coefficients), None, data
        found = fragility_of(data, answer.certificate.claims, is_single)
        found = Fragility() if found.unsure and holds_fractions(X) else found
        notes = _notes(data) + notes
    else:
        answer, pool = answer_in_shards(data, coefficients)
        found, at_hand = fragility_in_shards(data, pool, is_single), pool.sample.data
    if not len(at_hand.question.rows):
        answer = answer._replace(verdict="uninformative")
    elif answer.verdict == "overlap" and found.fragile_rows:
        answer = answer._replace(verdict="fragile")
    if answer.weights and len(shown := data.spec.shown_weights()) < len(answer.weights):
        answer = answer._replace(weights=tuple(answer.weights[j] for j in shown))
    return Separation(*answer, notes, *found, _single=is_single, _data=data, _pool=pool)


def _notes(data: Dataset) -> tuple[str, ...]:
    spec, rows = data.spec, data.question.rows
    has_own_columns = spec.terms is not None or rows.width != 1 + len(spec.columns)
    constants = rows.constants() if spec.intercept and len(rows) and not has_own_columns else {}
    names = [*map(show, spec.weight_names(j for j, value in constants.items() if j and value))]
    if not names:
        return ()
    subject = "Column {} is" if len(names) == 1 else "Columns {} are"
    return (
        subject.format(listing(names, len(names), 4)) + " constant, like the intercept. "
        "If the data has its own intercept column, give intercept=False (--no-intercept).",
    )
