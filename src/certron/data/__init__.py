"""Exact data sets: read from files, bundled, or generated."""

from certron._design.dataset import Dataset
from certron._tables.tally import FirstRows
from certron.data._load import load, separable

__all__ = ["Dataset", "FirstRows", "load", "separable"]
