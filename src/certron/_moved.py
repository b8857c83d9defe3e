"""Where the classes that a release's pickles name have gone."""

import sys
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from certron._tables import matrix

Matrix = SimpleNamespace  # takes the fields of the first release's class, for `opened_matrix`

# A module of a release, and one that has its classes now.
MOVED = {
    "certron.certificates._certificate": "certron.certificates.certificate",
    "certron.certificates._check": "certron.certificates",
    "certron.certificates._claims": "certron._kernel.claims",
    "certron.certificates._models": "certron._kernel.models",
    "certron.certificates._result": "certron.certificates",
    "certron.data._dataset": "certron.data",
    "certron.data._matrix": "certron._moved",
    "certron.data._reading": "certron.data.reading",
    "certron.separation._oracle": "certron.separation",
    "certron.separation._separate": "certron.separation",
    "certron.zero_one._bracket": "certron.zero_one",
    "certron.zero_one._minimize": "certron.zero_one",
    "certron.zero_one._settings": "certron.zero_one",
}


class MovedModules(Loader):
    """An entry for `sys.meta_path` that imports an old name as its new module."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


def opened_matrix(state: Any) -> "matrix.Matrix":
    """The matrix of a pickled `Dataset`: a list if it was sparse, and else a pair or a record."""
    import numpy as np

    from certron._support import mpq
    from certron._support.csr import make_csr
    from certron._tables.matrix import DenseMatrix
    from certron._tables.sparse_matrix import SparseMatrix

    if isinstance(state, list):
        (starts, columns, values, width), long, max_cells = state
        return SparseMatrix(make_csr(values, columns, starts, width), long, max_cells)
    floats, exact = state if isinstance(state, tuple) else (state.floats, state.exact)
    for j, cells in exact.items():
        if cells.dtype.names:  # the first release kept a long decimal as its digits and places
            decimals = zip(cells["integer"].tolist(), cells["places"].tolist(), strict=True)
            exact[j] = np.array([whole * mpq(10) ** -places for whole, places in decimals], object)
    return DenseMatrix(floats, exact)
