import inspect
import sys
from collections import Counter

import icontract
import pytest

from certron.verified import (
    MCE,
    LemmaViolation,
    averaged_perceptron,
    certifier,
    definitions,
    layers,
    lemmas,
    perceptron,
    perceptron_MCE,
    qvec,
    training_set,
    vectors,
    voted_perceptron,
)
from certron.verified.errors import CertronError
from certron.verified.gmp import mpq

T = training_set([[2], [1]], [1, 0])
W, SEPARATOR = qvec([0, 0]), qvec([-3, 2])
LEMMAS = {
    name
    for name, function in inspect.getmembers(lemmas, inspect.isfunction)
    if function.__module__ == lemmas.__name__
}
OFF_THE_LAYERS = {
    "perceptron_averaged_perceptron": lambda: averaged_perceptron(9, T, W),
    "perceptron_voted_perceptron": lambda: voted_perceptron(9, T, W),
    "certifier_decides": lambda: certifier(T, W),
}
AC_BOUND = {"Cauchy_Schwarz", "AC_lower_bound", "AC_upper_bound", "MCE_bounded", "mistakes_bounded"}


def entries(work):
    """The code of each Python function that `work` enters, with repeats."""
    entered = []
    before = sys.getprofile()
    sys.setprofile(lambda frame, event, _: entered.extend([frame.f_code] * (event == "call")))
    try:
        work()
    finally:
        sys.setprofile(before)
    return entered


def calls(work):
    return Counter(code.co_name for code in entries(work))


def checked(work):
    """The postconditions of the layers that `work` evaluates."""
    entered = set(entries(work))
    return {
        contract.description
        for function in vars(layers).values()
        for contract in getattr(function, "__postconditions__", ())
        if inspect.unwrap(contract.condition).__code__ in entered
    }


def test_one_ordinary_call_evaluates_every_fact_about_the_layers():
    assert checked(lambda: perceptron(9, T, W)) == LEMMAS - set(OFF_THE_LAYERS)


@pytest.mark.parametrize("layer", [perceptron, perceptron_MCE, MCE])
def test_a_converged_run_meets_the_premise_of_the_bounds(layer):
    assert checked(lambda: layer(9, T, W)) >= AC_BOUND
    assert set(calls(lambda: layer(9, T, W))) >= {"lower_constant", "ABC", "mistake_bound"}


@pytest.mark.parametrize("lemma", OFF_THE_LAYERS)
def test_each_variant_evaluates_its_lemma(lemma):
    assert calls(OFF_THE_LAYERS[lemma])[lemma] == 1


@pytest.mark.parametrize(("rows", "epochs"), [(20, 20), (200, 20), (20, 200)])
def test_contracts_cost_a_factor_that_does_not_grow(rows, epochs):
    inseparable = training_set([[1]] * rows, [1] * (rows - 1) + [0])
    assert calls(lambda: perceptron(epochs, inseparable, W))["dot"] <= 5 * rows * epochs


WRONG_CASES = {
    "soundness": (T, W),
    "inner_perceptron_MCE_correctly_classified": (T, W, None),
    "certifier_decides": (T, SEPARATOR, T),
    "weights_are_sum": (W, (T, W)),
    "perceptron_MCE_eq_perceptron": ((T, W), SEPARATOR),
    "MCE_sub_perceptron_MCE": (1, T, SEPARATOR, (), None),
    "perceptron_averaged_perceptron": (W, None),
    "perceptron_voted_perceptron": ((T, W), ((), (1,))),
    "AC_lower_bound": (T, SEPARATOR, (T[0], (T[0][0], False))),
    "AC_upper_bound": (T, W, T[:1] * 2),
    "MCE_bounded": (T, W, SEPARATOR, T[:1] * 2),
    "mistakes_bounded": (T, W, SEPARATOR, T * 33),
    "perceptron_converges": (66, T, W, SEPARATOR, None),
}


@pytest.mark.parametrize("lemma", sorted(LEMMAS - {"Cauchy_Schwarz"}))
def test_each_lemma_rejects_a_wrong_case(lemma):
    assert getattr(lemmas, lemma)(*WRONG_CASES[lemma]) is False


def test_Cauchy_Schwarz_rejects_a_wrong_norm(monkeypatch):
    monkeypatch.setattr(lemmas, "normsq", lambda v: sum(map(abs, v)))
    assert not lemmas.Cauchy_Schwarz(SEPARATOR, SEPARATOR)


def test_a_violation_names_the_lemma_and_the_values(monkeypatch):
    monkeypatch.setattr(layers, "inner_perceptron", lambda T, w: None)
    with pytest.raises(LemmaViolation) as raised:
        perceptron(7, T * 50, qvec(["1/3", 0]))
    assert isinstance(raised.value, CertronError)
    assert isinstance(raised.value, icontract.ViolationError)
    first, *values = str(raised.value).splitlines()
    assert first.startswith("soundness fails in perceptron: If the perceptron converges")
    assert {"  E = 7", "  result = (1/3, 0)"} < set(values)
    assert values[1].endswith("... 94 more)")


def test_a_doubled_update_breaks_the_sum(monkeypatch):
    doubled = lambda x, label: vectors.scale(mpq(2), definitions.signed(x, label))  # noqa: E731
    monkeypatch.setattr(layers, "signed", doubled)
    with pytest.raises(LemmaViolation, match=r"^weights_are_sum"):
        perceptron_MCE(9, T, W)
