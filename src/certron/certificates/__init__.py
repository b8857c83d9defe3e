"""Certificates: their file format, checking one against data, and predicting from one."""

from certron._support.progress import Progress
from certron.certificates.certificate import Certificate
from certron.certificates.checking import Check, check
from certron.certificates.file import load_certificate
from certron.certificates.result import Result

__all__ = ["Certificate", "Check", "Progress", "Result", "check", "load_certificate"]
