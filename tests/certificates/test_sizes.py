"""A short file cannot ask for much work: sizes are compared before anything is spelt out."""

import tracemalloc
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

import certron
from tests.certificates.samples import sample

HUGE = 20_000_001


@contextmanager
def within_megabytes(most):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < most * 2**20
    finally:
        tracemalloc.stop()


def test_long_voters_are_not_spelt_out():
    X, y, document = sample("ensemble")
    voter = {"length": HUGE, "usual": "1/3", "others": {}}
    document["model"] |= {"voters": [voter] * 6, "votes": ["1"] * 6}
    with within_megabytes(20), pytest.raises(certron.InputError, match="20,000,001"):
        certron.check(X, y, certificate=document)


def test_long_fates_are_not_spelt_out():
    X, y, document = sample("fates")
    claim = next(claim for claim in document["claims"] if "fates" in claim)
    claim["fates"] = {"length": HUGE, "usual": claim["fates"][0], "others": {}}
    with within_megabytes(20), pytest.raises(certron.InputError, match="20,000,001"):
        certron.check(X, y, certificate=document)


def test_a_formula_is_measured_before_it_is_expanded():
    frame = pd.DataFrame(np.eye(40), columns=[f"c{j}" for j in range(40)]).assign(y=[0, 1] * 20)
    certron.separate(frame, formula="y ~ c0")  # loads the parser
    with within_megabytes(20), pytest.raises(certron.InputError, match="terms"):
        certron.separate(frame, formula="y ~ (.)**4")


def test_an_inner_claim_needs_its_name():
    X, y, document = sample("near-fates")
    del next(claim for claim in document["claims"] if "overlap" in claim)["overlap"]["claim"]
    with pytest.raises(certron.InputError, match="claim"):
        certron.check(X, y, certificate=document)
