"""The order of each family's rows, what is refused, and the tie between the rows and the proofs."""

import pytest

from certron.prover.coq import CoqRejected
from certron.verified import model_rows, qvec
from certron.verified.boundary.contracts import UnmetPrecondition
from certron.verified.errors import InputError
from proofs.coq.literals import literal


def table(*rows):
    return tuple(map(qvec, rows))


def flags(text):
    return tuple(letter == "y" for letter in text)


X = table([1, 2], [1, 3], [1, 5])
# Row 0 is censored before any event, 3 at the time of two, and 6 in a stratum that has none.
SURVIVAL = flags("nyynyynyn"), qvec([1, 5, 2, 5, 5, 9, 9, 4, 7]), (0, 0, 0, 0, 0, 0, 2, 1, 1)

BY_HAND = {
    "binomial_rows": (
        (X, qvec([2, 0, 0]), qvec([1, "1/2", 0])),
        table([1, 2], [-1, -2], [-1, -3]),
    ),
    "poisson_rows": ((X, qvec([0, "1/2", 0])), table([-1, -2], [1, 3], [-1, -3], [-1, -5])),
    "multinomial_rows": (
        (X[:2], (0, 2), 3),
        table([-1, -2, 0, 0], [0, 0, -1, -2], [0, 0, 1, 3], [-1, -3, 1, 3]),
    ),
    "ordinal_rows": (
        (table([2], [3], [5]), (2, 1, 0), 3),
        table([0, -1, 2], [0, 1, -3], [-1, 0, 3], [1, 0, -5]),
    ),
    "difference_rows": ((X, ((2, 0), (0, 1))), table([0, 3], [0, -1])),
    "conditional_pairs": (
        (flags("nyynnyy"), (7, 3, 7, 7, 3, 4, 7)),
        ((1, 4), (2, 0), (2, 3), (6, 0), (6, 3)),
    ),
    "cox_pairs": (SURVIVAL, ((2, 1), (1, 3), (1, 4), (4, 1), (1, 5), (7, 8))),
    "late_entry_pairs": (
        (flags("yynn"), qvec([0, 1, 0, 1]), qvec([1, 2, 3, 3]), (0, 0, 0, 0)),
        ((0, 2), (1, 2), (1, 3)),
    ),
}


@pytest.mark.parametrize("name", BY_HAND)
def test_the_rows_come_in_order(name):
    arguments, expected = BY_HAND[name]
    assert getattr(model_rows, name)(*arguments) == expected


@pytest.mark.parametrize("name", BY_HAND)
def test_an_empty_table_has_no_rows(name):
    emptied = (() if isinstance(given, tuple) else given for given in BY_HAND[name][0])
    assert getattr(model_rows, name)(*emptied) == ()


@pytest.mark.parametrize("rows", [model_rows.multinomial_rows, model_rows.ordinal_rows])
def test_a_single_class_has_no_rows(rows):
    assert rows(X, (0, 0, 0), 1) == ()


@pytest.mark.parametrize(
    ("name", "arguments", "reason"),
    [
        ("binomial_rows", (X, qvec([1, 1, 1]), qvec([0, -1, 0])), "are_counts_of"),
        ("poisson_rows", (X, qvec([1, 1])), "are_counts_of"),
        ("poisson_rows", (table([1], [1, 2]), qvec([1, 1])), "is_rectangular"),
        ("multinomial_rows", (X, (0, 1, 2), 2), "are_labels_of"),
        ("ordinal_rows", (X, (0, -1, 1), 2), "are_labels_of"),
        ("difference_rows", (X, ((0, -1),)), "0 <= j"),
        ("conditional_pairs", (flags("yn"), (0,)), "len"),
        ("cox_pairs", (flags("yn"), qvec([1]), (0, 0)), "len"),
    ],
)
def test_an_outcome_that_does_not_fit_is_refused(name, arguments, reason):
    with pytest.raises(UnmetPrecondition, match=reason):
        getattr(model_rows, name)(*arguments)


def test_a_float_time_is_refused():
    with pytest.raises(InputError, match=r"time\[0\] is the float"):
        model_rows.cox_pairs((True,), (0.1,), (0,))


@pytest.mark.xdist_group("coq")
def test_coq_computes_the_same_rows(build):
    script = ["From Certron Require Import Prelude Generated."]
    for name, (arguments, expected) in BY_HAND.items():
        signature = build.translation.signatures[name]
        given = " ".join(map(literal, arguments, signature.parameters.values()))
        sides = f"(py_{name} {given}) {literal(expected, signature.result)}"
        script.append(f"Eval vm_compute in @equal {signature.result.coq} _ {sides}.")
    assert build.run("\n".join(script)).count("= true") == len(BY_HAND)


@pytest.mark.slow
@pytest.mark.xdist_group("coq")
@pytest.mark.parametrize(
    ("old", "new", "file"),
    [
        ("row_if(count > 0, x)", "row_if(count > 1, x)", "ModelRows"),
        ("time[i] > time[best]", "time[i] < time[best]", "CoxChain"),
        ("((leader, j), (j, leader)) if", "((leader, j),) if", "CoxChain"),
        ("entry[j] < time[i]", "entry[j] <= time[i]", "LateEntry"),
    ],
)
def test_a_harmful_edit_breaks_a_proof(edited, old, new, file):
    with pytest.raises(CoqRejected, match=rf"^Coq rejects {file}\.v at "):
        edited("model_rows/__init__", old, new).compile(file)
