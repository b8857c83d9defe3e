"""The fate of each coefficient over the cone {w : all w·z ≥ 0}.

By Farkas's lemma, either some w of the cone has s · w_j > 0, or -s · e_j is a sum Σ λ z with λ ≥ 0.
Every w of the cone scores 0 on the tied rows, so only the separated rows need a search.
"""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import product
from typing import TypeAlias

import numpy as np

from certron._cone._active_set import FloatCone
from certron._cone._search import approach_target, exact_search, float_search
from certron._cone.algebra import (
    Sparse,
    dense,
    express,
    express_along,
    made_positive,
    normals,
    normals_of,
    without_zeros,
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
from certron._support.rationals import largest_size, scale_to_doubles

Blocker: TypeAlias = Callable[[list[int], Sparse], Blocked | None]

_FEW_ROWS = 4


@np.errstate(all="ignore")
def fates(rows: SearchRows, ties: TieClaim) -> Coefficients | OverlapFates:
    """The claim about all coefficients, from a checked claim about which rows are separated."""
    return _of_overlap(rows, ties) if isinstance(ties, Overlap) else _of_balance(rows, ties)


def _of_balance(rows: SearchRows, ties: SeparatedRows) -> Coefficients:
    """A coefficient is finite if its unit vector is in the balance's span."""
    balance = dict(ties.balance)

    def block(listed: list[int], target: Sparse) -> Blocked | None:
        solved = express(rows, [*balance, *listed], [dense(target, rows.width)])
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

    z = cache(lambda i: without_zeros(rows.z(i)))

    def block(listed: list[int], target: Sparse) -> Blocked | None:
        solved = express_along({i: z(i) for i in listed}, target, basis)
        return None if solved is None or min(solved.values(), default=1) < 0 else Blocked(solved)

    names = np.array(overlap.rows, dtype=np.intp)
    search = _FateSearch(Subspace.of(rows).within(names, basis), names, overlap.direction, block)
    entries = search.all_fates(dict.fromkeys(set(range(rows.width)).difference(*basis), finite))
    return OverlapFates(overlap, entries, tuple(search.rays))


class _FateSearch:
    """Finds the evidence on each sign. One ray usually serves many coefficients.

    `space` holds the separated rows, which `names` lists, along the normals of the tied ones.
    `block` makes evidence from the rows that seem to reach a target there, unless they do not.
    """

    def __init__(self, space: Subspace, names: Indices, direction: Vector, block: Blocker) -> None:
        self.space, self.names, self.block, self.width = space, names, block, space.rows.width
        self.rays: list[Vector] = []
        self.known: dict[tuple[int, int], Ray | Blocked] = {}  # by coefficient and sign
        self.shares: dict[int, Sparse] = {}  # each coefficient's weight in each axis
        for k, axis in enumerate(space.axes):
            for j, weight in axis.items():
                self.shares.setdefault(j, {})[k] = weight
        self.inner: Floats | None = None  # a point inside the cone
        self.pool = np.arange(0)
        if any(direction):
            self._keep(direction)
            self.inner, _, self.pool = float_search(space, None)

    def all_fates(self, finite: Mapping[int, Coefficient]) -> tuple[Coefficient, ...]:
        """Blocked signs hold a sweep back, so it is tried again once the plain ones are known."""
        if self.inner is not None:
            self._sweep_both_ways()
            self._block_by_few_rows()
            self._sweep_both_ways()
        return tuple(finite.get(j) or self._fate(j) for j in range(self.width))

    def _fate(self, j: int) -> Coefficient:
        up, down = (self.known.get((j, sign)) or self._search(j, sign) for sign in (1, -1))
        return Coefficient(FATES[isinstance(up, Ray), isinstance(down, Ray)], up, down)

    def _sweep_both_ways(self) -> None:
        has_gained = True
        while has_gained:
            has_gained = any([self._sweep(1), self._sweep(-1)])

    def _sweep(self, sign: int) -> bool:
        """Try for one ray that gives this sign to a quarter of the coefficients still open."""
        wanted = [j for j in self.shares if (j, sign) not in self.known]
        if len(wanted) < 8:
            return False
        opposite = {j: -sign / largest_size(self.shares[j].values()) for j in wanted}
        guide = scale_to_doubles(self.space.exact(dense(opposite, self.width)))
        u = float_search(self.space, guide, self.pool).u
        ray = self._ray(u, guide, lambda w: 4 * sum(sign * w[j] > 0 for j in wanted) >= len(wanted))
        if ray:
            self._keep(ray)
        return bool(ray)

    def _block_by_few_rows(self) -> None:
        """Settle the signs that a few rows of the pool rule out, as those of a rare level do."""
        atoms, _ = self.space.floats(self.pool)
        atoms /= np.linalg.norm(atoms, axis=1, keepdims=True)  # so that the best aimed row leads

        @cache  # coefficients that move together have one target
        def support(target: tuple[tuple[int, mpq], ...]) -> list[int]:
            guide = np.zeros(self.space.width)
            guide[[k for k, _ in target]] = scale_to_doubles([x for _, x in target])
            cone = FloatCone[int](guide, _FEW_ROWS, self.space.scaling.noise)
            approach_target(cone, atoms, looks=_FEW_ROWS)
            return self.names[self.pool[cone.support()]].tolist() if cone.reached else []

        for (j, shares), sign in product(self.shares.items(), (1, -1)):
            if (j, sign) not in self.known:
                listed = support(tuple((k, -sign * x) for k, x in shares.items()))
                if listed and (blocked := self.block(listed, {j: mpq(-sign)})):
                    self.known[j, sign] = blocked

    def _search(self, j: int, sign: int) -> Ray | Blocked:
        space, opposite = self.space, {j: mpq(-sign)}
        if not len(space):  # overlap: the cone is the span of the normals
            axis = space.axes[next(iter(self.shares[j]))]
            return self._keep(dense({k: sign * x / axis[j] for k, x in axis.items()}, self.width))
        target = space.exact(dense(opposite, self.width))
        guide = scale_to_doubles(target)
        u, support, _ = float_search(space, guide, self.pool)
        if ray := self._ray(u, guide, lambda w: sign * w[j] > 0):
            return self._keep(ray)
        if blocked := self.block(self.names[support].tolist(), opposite):
            return blocked
        found = exact_search(space, target, support)
        if found.u is not None:
            return self._keep(space.weights(found.u))
        blocked = self.block(self.names[found.support].tolist(), opposite)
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

    def _keep(self, ray: Vector) -> Ray:
        kept = Ray(len(self.rays))
        for j, weight in without_zeros(ray).items():
            self.known.setdefault((j, 1 if weight > 0 else -1), kept)
        self.rays.append(ray)
        return kept
