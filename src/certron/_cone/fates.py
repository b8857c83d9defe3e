"""The fate of each coefficient over the cone {w : all w·z ≥ 0}.

By Farkas's lemma, either some w of the cone has s · w_j > 0, or -s · e_j is a sum Σ λ z with λ ≥ 0.
Every w of the cone scores 0 on the tied rows, so only the separated rows need a search.
"""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np

from certron._cone._search import exact_search, float_search
from certron._cone.algebra import (
    Sparse,
    dense,
    express,
    express_along,
    made_positive,
    normals,
    normals_of,
)
from certron._cone.rounding import round_floats
from certron._cone.rows import SearchRows
from certron._cone.subspace import Subspace
from certron._kernel.claims import (
    FATES,
    Blocked,
    Coefficient,
    Coefficients,
    Overlap,
    OverlapFates,
    Ray,
    SeparatedRows,
    TieClaim,
)
from certron._support import Floats, Indices, Vector, mpq
from certron._support.rationals import scale_to_doubles

Blocker: TypeAlias = Callable[[list[int], Vector], Blocked | None]


@np.errstate(all="ignore")
def fates(rows: SearchRows, ties: TieClaim) -> Coefficients | OverlapFates:
    """The claim about all coefficients, from a checked claim about which rows are separated."""
    return _of_overlap(rows, ties) if isinstance(ties, Overlap) else _of_balance(rows, ties)


def _of_balance(rows: SearchRows, ties: SeparatedRows) -> Coefficients:
    """A coefficient is finite if its unit vector is in the balance's span."""
    balance = dict(ties.balance)

    def block(listed: list[int], target: Vector) -> Blocked | None:
        solved = express(rows, [*balance, *listed], [target])
        if solved is None or any(solved[0].get(i, mpq(0)) < 0 for i in listed):
            return None
        return Blocked(made_positive(solved[0], balance))

    def both_blocked(unit: Sparse) -> Coefficient:
        opposite = {i: -weight for i, weight in unit.items()}
        up, down = (Blocked(made_positive(each, balance)) for each in (opposite, unit))
        return Coefficient("finite", up, down)

    space, names = Subspace.of(rows), np.array(ties.rows, dtype=np.intp)
    if balance:
        space = space.within(names, normals(rows, list(balance)))
    fixed = sorted(set(range(rows.width)).difference(*space.axes))
    solved = express(rows, list(balance), [dense({j: mpq(1)}, rows.width) for j in fixed])
    assert solved is not None  # e_j is orthogonal to the normals, so it lies in the span
    search = _FateSearch(space, names, ties.direction, block)
    entries = search.all_fates(dict(zip(fixed, map(both_blocked, solved), strict=True)))
    return Coefficients(entries, tuple(search.rays))


def _of_overlap(rows: SearchRows, overlap: Overlap) -> OverlapFates:
    """A coefficient is finite if it is 0 in each normal."""
    basis = normals_of(overlap)
    finite = Coefficient("finite", Blocked({}), Blocked({}))
    if not basis:
        return OverlapFates(overlap, (finite,) * rows.width, ())

    def block(listed: list[int], target: Vector) -> Blocked | None:
        solved = express_along(rows, listed, target, basis)
        return None if solved is None or min(solved.values(), default=1) < 0 else Blocked(solved)

    names = np.array(overlap.rows, dtype=np.intp)
    search = _FateSearch(Subspace.of(rows).within(names, basis), names, overlap.direction, block)
    entries = search.all_fates(dict.fromkeys(set(range(rows.width)).difference(*basis), finite))
    return OverlapFates(overlap, entries, tuple(search.rays))


class _FateSearch:
    """Finds the evidence on one sign at a time. One ray usually serves many coefficients.

    `space` holds the separated rows, which `names` lists, along the normals of the tied ones.
    `block` makes evidence from the rows that seem to reach a target there, unless they do not.
    """

    def __init__(self, space: Subspace, names: Indices, direction: Vector, block: Blocker) -> None:
        self.space, self.names, self.block, self.rows = space, names, block, space.rows
        self.rays: list[Vector] = []
        self.shown: dict[tuple[int, int], Ray] = {}
        self.inner: Floats | None = None  # a point inside the cone
        self.pool: Indices | None = None
        if any(direction):
            self._keep(direction)
            self.inner, _, self.pool = float_search(self.space, None)

    def all_fates(self, finite: Mapping[int, Coefficient]) -> tuple[Coefficient, ...]:
        has_gained = True
        while has_gained:
            has_gained = any([self.sweep(1), self.sweep(-1)])
        return tuple(finite.get(j) or self._fate(j) for j in range(self.rows.width))

    def _fate(self, j: int) -> Coefficient:
        up, down = self.evidence(j, 1), self.evidence(j, -1)
        return Coefficient(FATES[isinstance(up, Ray), isinstance(down, Ray)], up, down)

    def evidence(self, j: int, sign: int) -> Ray | Blocked:
        if (j, sign) not in self.shown:
            found = self._search(j, sign)
            if isinstance(found, Blocked):
                return found
            self._keep(found)
        return self.shown[j, sign]

    def sweep(self, sign: int) -> bool:
        """Try for one ray that gives this sign to a quarter of the coefficients still open."""
        reach: Sparse = {}
        for axis in self.space.axes:
            for j, weight in axis.items():
                if (j, sign) not in self.shown:
                    reach[j] = max(abs(weight), reach.get(j, mpq(0)))
        if len(reach) < 8 or self.inner is None:
            return False
        opposite = dense({j: -sign / size for j, size in reach.items()}, self.rows.width)
        guide = scale_to_doubles(self.space.exact(opposite))
        u = float_search(self.space, guide, self.pool).u
        ray = self._ray(u, guide, lambda w: 4 * sum(sign * w[j] > 0 for j in reach) >= len(reach))
        if ray:
            self._keep(ray)
        return bool(ray)

    def _search(self, j: int, sign: int) -> Vector | Blocked:
        space, opposite = self.space, self._unit(j, -sign)
        if not len(space):  # overlap: the cone is the span of the normals
            axis = next(axis for axis in space.axes if j in axis)
            return dense({k: sign * x / axis[j] for k, x in axis.items()}, self.rows.width)
        target = space.exact(opposite)
        guide = scale_to_doubles(target)
        u, support, _ = float_search(space, guide, self.pool)
        if ray := self._ray(u, guide, lambda w: sign * w[j] > 0):
            return ray
        if blocked := self._blocked(support, opposite):
            return blocked
        found = exact_search(space, target, support)
        if found.u is not None:
            return space.weights(found.u)
        blocked = self._blocked(found.support, opposite)
        assert blocked is not None
        return blocked

    def _ray(
        self, u: Floats | None, target: Floats, wanted: Callable[[Vector], bool]
    ) -> Vector | None:
        """A ray near u, which lies on the cone's edge: moved inside as far as keeps its sign."""
        if u is None or self.inner is None:
            return None
        inner = self.inner / np.linalg.norm(self.inner)
        share = min(1, abs(u @ target) / (2 * abs(inner @ target) + 1e-300))
        return round_floats(self.space, u + share * inner, wanted)

    def _blocked(self, support: list[int], target: Vector) -> Blocked | None:
        return self.block(self.names[support].tolist(), target)

    def _keep(self, ray: Vector) -> None:
        for j, weight in enumerate(ray):
            if weight:
                self.shown.setdefault((j, 1 if weight > 0 else -1), Ray(len(self.rays)))
        self.rays.append(ray)

    def _unit(self, j: int, sign: int) -> Vector:
        return dense({j: mpq(sign)}, self.rows.width)
