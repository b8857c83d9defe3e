"""Whether the rows of a sparse table are tied only by the last digits of their cells."""

from dataclasses import replace

import numpy as np

from certron._cone import fragility
from certron._cone.fragility import SEEN, Suspects, lifted_and_refuting
from certron._cone.rows import SearchRows
from certron._cone.sparse.parts import Part, TooWide, renamed
from certron._kernel.claims import TieClaim
from certron._support import Floats, sample_rows
from certron._support.wide import spread


def fragile_ties(
    rows: SearchRows, claim: TieClaim, columns: list[int], change: float, least: Floats
) -> Suspects | None:
    """The dense search on a sample, which rows join until its weak directions are the table's.

    The sample has each column's outliers, beside which its other cells may be only noise.
    """
    part = Part.of_evidence(rows, claim)
    places = np.searchsorted(part.columns, columns).tolist()
    sizes = abs(rows.select(columns).csr())
    more = np.concatenate(
        [sample_rows(len(rows), SEEN), sizes.argmin(axis=0), sizes.argmax(axis=0)]
    )
    while True:
        part = replace(part, names=np.union1d(part.names, more))
        try:
            narrow = part.narrow_claim(claim)
            found = fragility.fragile_ties(part.rows, narrow, places, change, least[part.columns])
        except TooWide:  # only equal rows with opposite labels get so far, and no digit is to blame
            return None
        if found is None:
            return None
        lift, mix = renamed(found.lift, part.columns), renamed(found.mix, part.columns)
        up, across = (spread([*w.values()], [*w], rows.width) for w in (lift, mix))
        masks = lifted_and_refuting(rows, up, across, claim.direction)
        lifted, refuting = map(np.flatnonzero, masks)
        more = refuting[sample_rows(len(refuting), SEEN)]
        if np.isin(more, part.names).all():
            lists = found.columns, found.unsure, found.spare
            named, unsure, spare = (tuple(part.columns[j] for j in each) for each in lists)
            return Suspects(tuple(lifted.tolist()), named, unsure, spare, lift, mix)
