"""Claims as plain data, their file format, and the checker that decides them."""

from certron.certificates._certificate import Certificate
from certron.certificates._file import load_certificate, save_certificate
from certron.certificates._result import Progress, Result

__all__ = ["Certificate", "Progress", "Result", "load_certificate", "save_certificate"]
