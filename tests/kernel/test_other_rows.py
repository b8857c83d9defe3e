"""A storage with no labels, intercept or doubles of its own serves the kernel and every search."""

from dataclasses import dataclass

import numpy as np
from hypothesis import given

import certron
from certron._cone.decide import Separator, decide
from certron._cone.fates import fates
from certron._cone.margin import find_widest
from certron._cone.rows import SearchRows
from certron._cone.separated_rows import split_exactly
from certron._design.reading import as_dataset
from certron._kernel.claims import SeparatedRows
from certron._kernel.gate import Checked, Question
from certron._kernel.models import Linear
from certron._support.rationals import to_float
from certron.training.engine import run_perceptron
from certron.verified import qvec, zero
from certron.verified.claims.oracle import whole
from certron.zero_one import RCD
from certron.zero_one.learners.fit import fit
from tests.separation import brute
from tests.training.reference import forced


@dataclass(frozen=True)
class ListedRows(SearchRows):
    vectors: list
    length: int

    def __len__(self):
        return len(self.vectors)

    @property
    def width(self):
        return self.length

    def z(self, i):
        return self.vectors[i]

    def take(self, rows):
        return ListedRows([self.vectors[i] for i in np.arange(len(self))[rows]], self.width)

    def select(self, columns):
        return ListedRows([tuple(z[j] for j in columns) for z in self.vectors], len(columns))

    def whole(self):
        pairs = list(map(whole, self.vectors))
        cells = np.array([top for top, _ in pairs], object).reshape(len(self), self.width)
        return cells, [below for _, below in pairs]

    def groups(self):
        return np.unique(list(map(self.vectors.index, self.vectors)), return_inverse=True)

    def floats(self):
        cells = [list(map(to_float, z)) for z in self.vectors]
        return np.array(cells).reshape(len(self), self.width)


@given(brute.hard_data())
def test_the_searches_give_the_dense_tables_answers(data):
    dense = as_dataset(*data).examples(True)
    rows = ListedRows([dense.z(i) for i in range(len(dense))], dense.width)
    question, expected = Question(rows, False, dense.positive), certron.separate(*data)
    found = split_exactly(rows)
    if isinstance(found, Separator):
        assert expected.verdict == "complete"
        weights, margin = find_widest(rows, bias=False)
        Checked(question, Linear(weights), (margin,))
        signs = fates(rows, SeparatedRows(tuple(range(len(rows))), found.weights, {}))
    else:
        assert Checked(question, None, (found.claim,)).claims[0].rows == expected.separated_rows
        signs = fates(rows, found.claim)
    Checked(question, None, (signs,))
    assert tuple(entry.fate for entry in signs.fates) == expected.coefficients
    run, same = (run_perceptron(each, zero(rows.width), 3) for each in (rows, dense))
    assert (run.weights, run.mistakes) == (same.weights, same.mistakes)


def test_a_zero_is_no_constant_of_a_storage_that_names_none():
    rows = ListedRows([qvec([1, 0]), qvec([2, 0])], 2)
    assert decide(rows) == Separator(qvec([1, 0]))


def test_the_learners_and_the_compiled_engine_run_on_it():
    dense = certron.load("iris", positive="setosa").examples(True)
    rows = ListedRows([dense.z(i) for i in range(len(dense))], dense.width)
    assert (rows.signs(fit(RCD(), rows).model.weights) > 0).all()
    with forced("gram"):
        assert run_perceptron(rows, zero(5), 9).weights == qvec([1, 1.3, 4.1, -5.2, -2.2])
