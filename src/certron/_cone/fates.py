"""The fate of each coefficient over the cone {w : all w·z ≥ 0}.

By Farkas's lemma, either some w of the cone has s · w_j > 0, or -s · e_j is a sum Σ λ z with λ ≥ 0.
Every w of the cone scores 0 on the tied rows, so only the separated rows need a search.
"""

from collections.abc import Callable

import numpy as np

from certron._cone._algebra import Sparse, dense, express
from certron._cone._search import exact_search, float_search
from certron._cone.rounding import round_floats
from certron._cone.separated_rows import TiedRows, made_positive
from certron._cone.subspace import Subspace
from certron._kernel.claims import FATES, Blocked, Coefficient, Coefficients, Ray
from certron._kernel.rows import Rows
from certron._support import Floats, Indices, Vector, mpq
from certron._support.rationals import scale_to_doubles


def fates(rows: Rows, direction: Vector, balance: Sparse) -> Coefficients:
    """The claim about all coefficients, from a checked direction and a balance of the tied rows."""
    with np.errstate(all="ignore"):
        search, entries = _Search(rows, direction, balance), []
        while search.sweep(1) | search.sweep(-1):
            pass
        for j in range(rows.width):
            up, down = search.evidence(j, 1), search.evidence(j, -1)
            entries.append(Coefficient(FATES[isinstance(up, Ray), isinstance(down, Ray)], up, down))
    return Coefficients(tuple(entries), tuple(search.rays))


class _Search:
    """Finds the evidence on one sign at a time. One ray usually serves many coefficients."""

    def __init__(self, rows: Rows, direction: Vector, balance: Sparse) -> None:
        self.rows, self.balance = rows, balance
        self.rays: list[Vector] = []
        self.shown: dict[tuple[int, int], Ray] = {}
        self.space, self.names = Subspace.of(rows), np.arange(len(rows))
        if balance:
            ties = TiedRows.of(rows, balance, self.names)
            self.space, self.names = self.space.within(ties.outside, ties.normals), ties.outside
        self.inner: Floats | None = None  # a point inside the cone
        self.pool: Indices | None = None
        if any(direction):
            self._keep(direction)
            self.inner, _, self.pool = float_search(self.space, None)
        fixed = sorted(set(range(rows.width)).difference(*self.space.axes))
        solved = express(rows, list(balance), [self._unit(j, 1) for j in fixed])
        assert solved is not None  # e_j is orthogonal to the normals, so it lies in the span
        self.finite = dict(zip(fixed, solved, strict=True))

    def evidence(self, j: int, sign: int) -> Ray | Blocked:
        if j in self.finite:
            multipliers = {i: -sign * weight for i, weight in self.finite[j].items()}
            return Blocked(made_positive(multipliers, self.balance))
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
        """u lies on the cone's edge. Move it inside, as far as keeps its sign, and round it."""
        if u is None or self.inner is None:
            return None
        inner = self.inner / np.linalg.norm(self.inner)
        share = min(1, abs(u @ target) / (2 * abs(inner @ target) + 1e-300))
        return round_floats(self.space, u + share * inner, wanted)

    def _blocked(self, support: list[int], target: Vector) -> Blocked | None:
        listed = self.names[support].tolist()
        solved = express(self.rows, [*self.balance, *listed], [target])
        if solved is None or any(solved[0].get(i, mpq(0)) < 0 for i in listed):
            return None
        return Blocked(made_positive(solved[0], self.balance))

    def _keep(self, ray: Vector) -> None:
        for j, weight in enumerate(ray):
            if weight:
                self.shown.setdefault((j, 1 if weight > 0 else -1), Ray(len(self.rays)))
        self.rays.append(ray)

    def _unit(self, j: int, sign: int) -> Vector:
        return dense({j: mpq(sign)}, self.rows.width)
