"""The point of a cone that is nearest to a target, exactly. It takes over when floats fail."""

from collections.abc import Mapping, Sequence
from operator import mul
from typing import Generic

from certron._cone._echelon import echelon
from certron._cone._float_cone import Key
from certron._support import Vector, mpq
from certron._support.rationals import over_one_denominator, primitive


class ExactCone(Generic[Key]):
    """The method of `FloatCone` in rationals.

    Between steps the residual is the target's distance from the span of independent atoms, and
    each step shortens it. So no set of atoms comes twice, and the steps end.
    """

    def __init__(self, target: Vector, start: Mapping[Key, Vector]) -> None:
        """Begin with as much of the guess `start` as gets positive weights."""
        self._target, _ = over_one_denominator(target)
        self._atoms: dict[Key, list[int]] = {}
        self._scales: dict[Key, int] = {}
        self._products: dict[Key, dict[Key, int]] = {}
        for key, atom in start.items():
            self._append(key, atom)
        while poor := [key for key, weight in self._fit().items() if weight <= 0]:
            for key in poor:
                del self._atoms[key], self._products[key]
        self._weights = self._fit()

    @property
    def weights(self) -> dict[Key, mpq]:
        """The atoms' weights, up to a common positive factor."""
        return {key: weight * self._scales[key] for key, weight in self._weights.items()}

    def residual(self) -> Vector:
        """The target less the nearest point so far, up to a positive factor."""
        weights, common = over_one_denominator([self._weights[key] for key in self._atoms])
        columns = zip(self._target, *self._atoms.values(), strict=True)
        return primitive([mpq(t * common - sum(map(mul, weights, xs))) for t, *xs in columns])

    def enter(self, key: Key, atom: Vector) -> None:
        """Take in an atom with atom · residual > 0."""
        self._append(key, atom)
        weights = self._weights | {key: mpq(0)}
        while min((goal := self._fit()).values()) <= 0:
            step = min(weights[k] / (weights[k] - goal[k]) for k in goal if goal[k] <= 0)
            weights = {k: weights[k] + step * (goal[k] - weights[k]) for k in goal}
            for k in [k for k in goal if goal[k] <= 0 and not weights[k]]:
                del self._atoms[k], self._products[k]
        self._weights = goal

    def _append(self, key: Key, atom: Sequence[mpq]) -> None:
        self._atoms[key], self._scales[key] = over_one_denominator(atom)
        self._products[key] = {}
        for other, entries in self._atoms.items():
            product = sum(map(mul, entries, self._atoms[key]))
            self._products[key][other] = self._products[other][key] = product

    def _fit(self) -> dict[Key, mpq]:
        """The least-squares weights. An atom that depends on earlier ones gets 0."""
        keys = list(self._atoms)
        if not keys:
            return {}
        form = echelon(
            [
                [*(self._products[key][k] for k in keys), sum(map(mul, atom, self._target))]
                for key, atom in self._atoms.items()
            ]
        )
        solved = zip(form.pivots, form.free[len(keys)], strict=True)
        return dict.fromkeys(keys, mpq(0)) | {keys[k]: mpq(x, form.scale) for k, x in solved}
