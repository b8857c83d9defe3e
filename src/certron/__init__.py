"""Linear classifiers whose answers come with proofs.

Searches run at the speed of floating point, and their claims are then checked exactly.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from certron._released import MovedModules

if TYPE_CHECKING:
    from certron.certificates import Certificate, check, load_certificate
    from certron.data import Dataset, load
    from certron.separation import certify, evaluate, max_margin, separate
    from certron.training import train
    from certron.verified.errors import CertronError, InputError
    from certron.zero_one import minimize_errors

__all__ = [
    "Certificate",
    "CertronError",
    "Dataset",
    "InputError",
    "certify",
    "check",
    "evaluate",
    "load",
    "load_certificate",
    "max_margin",
    "minimize_errors",
    "separate",
    "train",
]

_HOMES = {
    "certificates": ("Certificate", "check", "load_certificate"),
    "data": ("Dataset", "load"),
    "separation": ("certify", "evaluate", "max_margin", "separate"),
    "training": ("train",),
    "verified.errors": ("CertronError", "InputError"),
    "zero_one": ("minimize_errors",),
}

sys.meta_path.append(MovedModules())

if not TYPE_CHECKING:  # or type checkers would accept any misspelt name

    def __getattr__(name: str) -> object:
        """Import each layer on first use."""
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"certron.{home}"), name)
        if name in _HOMES or name in ("verified", "estimators", "testing", "plots"):
            return import_module(f"certron.{name}")
        raise AttributeError(f"module 'certron' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
