"""Claims as plain data, their file format, and the checker that decides them."""

from certron.certificates._certificate import Certificate
from certron.certificates._check import Check, check
from certron.certificates._file import load_certificate
from certron.certificates._result import Progress, Result

__all__ = ["Certificate", "Check", "Progress", "Result", "check", "load_certificate"]
