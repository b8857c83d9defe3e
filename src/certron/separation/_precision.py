"""Whether a table was held in single precision, which rounds a million times more coarsely."""

import numpy as np

from certron._design.dataset import Dataset
from certron._support import sample_rows

_TELLING = 20  # so many long cells do not all look like float32 by chance


def has_single_type(X: object) -> bool:
    """Whether an array, or any column of a data frame, has floats of at most 32 bits."""
    kinds = getattr(X, "dtypes", None)
    names = map(str, [getattr(X, "dtype", None)] if kinds is None else np.ravel(kinds))
    return any(name.lower().endswith(("float32", "float16")) for name in names)


def has_single_digits(data: Dataset) -> bool:
    """Whether the cells show it, as in a file: all long ones are float32, widened or as written."""
    part = data.cells.numbers.take(sample_rows(len(data), 100))
    cells = np.abs(part.select(sample_rows(part.shape[1], 100).tolist()).dense().floats)
    values = np.unique(cells[cells < 1e38]).tolist()
    long = [x for x in values if x != round(x) and x != float(f"{x:.6g}")]
    singles = np.array(long, np.float32)
    written = singles.astype(str).astype(np.float64)
    return len(long) >= _TELLING and bool(((singles == np.array(long)) | (written == long)).all())
