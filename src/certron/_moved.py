"""Where the classes that a release's pickles name have gone."""

import sys
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

# A module of a release, and one that has its classes now.
MOVED = {
    "certron.certificates._certificate": "certron.certificates.certificate",
    "certron.certificates._check": "certron.certificates",
    "certron.certificates._claims": "certron._kernel.claims",
    "certron.certificates._models": "certron._kernel.models",
    "certron.certificates._result": "certron.certificates",
    "certron.data._dataset": "certron.data",
    "certron.data._matrix": "certron.data.matrix",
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
