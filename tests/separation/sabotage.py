"""Ways to break the floating-point searches, so that the exact ones must take over."""

from contextlib import contextmanager

import numpy as np
import pytest

from certron._cone._active_set import FloatCone
from certron._cone.subspace import Subspace


@contextmanager
def floats(mode):
    """Leave the floating-point searches "working", or make them "stall" or "lie"."""
    random, true_floats = np.random.default_rng(0), Subspace.floats

    def noisy(view, chosen):
        cells, sizes = true_floats(view, chosen)
        return cells + random.normal(size=cells.shape), sizes

    with pytest.MonkeyPatch.context() as patch:
        if mode == "stall":
            patch.setattr(FloatCone, "enter", lambda *_: False)
        if mode == "lie":
            patch.setattr(Subspace, "floats", noisy)
        yield
