"""Exact data sets: read from files, bundled, or generated."""

from certron.data._dataset import Dataset
from certron.data._generate import separable
from certron.data._load import load

__all__ = ["Dataset", "load", "separable"]
