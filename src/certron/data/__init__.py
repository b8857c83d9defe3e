"""Exact data sets: read from files, bundled, or generated."""

from certron.data._load import load, separable
from certron.data.dataset import Dataset

__all__ = ["Dataset", "load", "separable"]
