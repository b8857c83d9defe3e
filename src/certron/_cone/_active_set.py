"""The point of a cone that is nearest to a target: in doubles, and exactly where those fail.

This is Lawson and Hanson's active-set method, which for a convex hull is Wolfe's. The caller
offers one generator of the cone (an *atom*) at a time. The arrays are small, so most of the time is
NumPy's cost per call, which is lower for `dot` and `argmin` than for `@` and `min`.
"""

from collections.abc import Hashable, Mapping, Sequence
from math import copysign, sqrt
from operator import mul
from typing import Generic, TypeVar

import numpy as np

from certron._cone._echelon import echelon
from certron._support import Floats, Vector, mpq
from certron._support.rationals import over_one_denominator
from certron.verified.gmp import mpz

Key = TypeVar("Key", bound=Hashable)


class FloatCone(Generic[Key]):
    """target = Σ weights · atoms + residual, with weights > 0 and the residual normal to the atoms.

    The rows of `_axes` are an orthonormal basis of the atoms' span, and column k of `_recipe` makes
    axis k from the atoms. Unlike normal equations, this keeps the direction of a residual accurate
    until its length nears the rounding error.
    """

    def __init__(self, target: Floats, most_atoms: int, noise: float) -> None:
        room = min(len(target), most_atoms)
        self.keys: list[Key] = []
        self.weights: Floats = np.zeros(0)
        self.residual = target.copy()
        self.distance = sqrt(target @ target)
        self.noise = noise
        self._target = target
        self._atoms = np.zeros((room, len(target)))
        self._axes = np.zeros((room, len(target)))
        self._recipe = np.zeros((room, room))
        self._along = np.zeros(room)  # the target's coordinates on the axes

    @property
    def reached(self) -> bool:
        """Whether the target seems to lie in the cone."""
        return not self.distance > self.noise * (1 + sum(self.weights.tolist()))

    def enough(self, slack: float) -> float:
        """The least atom · residual that is worth a step."""
        return max(slack * self.distance, self.noise / 8) * self.distance

    def enter(self, key: Key, atom: Floats) -> bool:
        """Take in an atom with atom · residual > 0. False if rounding prevents any progress."""
        before = self.distance
        if not self._append(key, atom):
            return False
        weights = np.concatenate((self.weights, (0.0,)))
        while len(goal := self._least_squares()) and goal[goal.argmin()] <= 0:
            falling = (goal <= 0).nonzero()[0]
            steps = weights[falling] / (weights[falling] - goal[falling] + 1e-300)
            first = steps.argmin()
            weights += steps[first] * (goal - weights)
            weights[falling[first]] = weights[-1]
            weights = weights[:-1]
            self._remove(int(falling[first]))
        self.weights = goal
        axes = self._axes[: len(goal)]
        self.residual -= axes.dot(self.residual).dot(axes)
        self.distance = sqrt(self.residual.dot(self.residual))
        return key in self.keys and self.distance <= before * (1 + 1e-6)

    def support(self) -> list[Key]:
        """The keys whose weight is more than rounding error, heaviest first."""
        floor = self.noise * self.weights.max(initial=0)
        return [self.keys[k] for k in np.argsort(-self.weights) if self.weights[k] > floor]

    def refined_weights(self) -> Floats:
        """The weights after a step of iterative refinement, which undoes the updates' drift."""
        k = len(self.keys)
        error = self._target - self.weights @ self._atoms[:k]
        return np.asarray(self.weights + self._recipe[:k, :k] @ (self._axes[:k] @ error))

    def _least_squares(self) -> Floats:
        k = len(self.keys)
        return self._recipe[:k, :k] @ self._along[:k]

    def _append(self, key: Key, atom: Floats) -> bool:
        k = len(self.keys)
        axes = self._axes[:k]
        inside = axes.dot(atom)
        axis = atom - inside.dot(axes)
        again = axes.dot(axis)  # Gram-Schmidt is accurate when done twice
        axis -= again.dot(axes)
        length = sqrt(axis.dot(axis))
        if k == len(self._axes) or not length > 1e-15:
            return False
        axis /= length
        self.keys.append(key)
        self._atoms[k], self._axes[k] = atom, axis
        self._recipe[:k, k] = self._recipe[:k, :k] @ (inside + again) / -length
        self._recipe[k, :k] = 0
        self._recipe[k, k] = 1 / length
        self._along[k] = axis.dot(self.residual)
        self.residual -= self._along[k] * axis
        return True

    def _remove(self, i: int) -> None:
        """Reflect the axes so that only the last one needs atom i, and give up both."""
        k = len(self.keys)
        axes, recipe, along = self._axes[:k], self._recipe[:k, :k], self._along[:k]
        mirror = recipe[i].copy()
        mirror[-1] += copysign(sqrt(mirror.dot(mirror)), mirror[-1])
        mirror *= sqrt(2 / (mirror.dot(mirror)))
        recipe -= (recipe @ mirror)[:, None] * mirror
        axes -= mirror[:, None] * mirror.dot(axes)
        along -= mirror.dot(along) * mirror
        self.residual += along[-1] * axes[-1]
        recipe[i], self._atoms[i], self.keys[i] = recipe[-1], self._atoms[k - 1], self.keys[-1]
        self.keys.pop()


class ExactCone(Generic[Key]):
    """The method of `FloatCone`, exactly.

    Between steps the residual is the target's distance from the span of independent atoms, and
    each step shortens it. So no set of atoms comes twice, and the steps end.

    Only the directions of the weights and of the residual matter. So both are kept as GMP's
    integers, as reducing a fraction of long numbers costs many times what a product does.
    """

    def __init__(self, target: Vector, start: Mapping[Key, Vector]) -> None:
        """Begin with as much of the guess `start` as gets positive weights."""
        self._target = list(map(mpz, over_one_denominator(target)[0]))
        self._atoms: dict[Key, list[mpz]] = {}
        self._scales: dict[Key, int] = {}
        self._products: dict[Key, dict[Key, int]] = {}
        for key, atom in start.items():
            self._append(key, atom)
        self._fit()
        while poor := [key for key, weight in self._weights.items() if weight <= 0]:
            self._remove(poor)

    @property
    def weights(self) -> dict[Key, mpq]:
        """The atoms' weights, up to a common positive factor."""
        return {key: mpq(weight * self._scales[key]) for key, weight in self._weights.items()}

    def residual(self) -> Vector:
        """The target less the nearest point so far, up to a positive factor."""
        weights = self._weights.values()
        columns = zip(self._target, *self._atoms.values(), strict=True)
        return tuple(mpq(t * self._denominator - sum(map(mul, weights, xs))) for t, *xs in columns)

    def enter(self, key: Key, atom: Vector) -> None:
        """Take in an atom with atom · residual > 0.

        The weights move straight towards the least-squares ones. An atom whose weight reaches 0 on
        the way leaves, and the others are fitted again.
        """
        now = self._weights | {key: mpz(0)}
        self._append(key, atom)
        self._fit()
        while falling := [k for k, weight in self._weights.items() if weight <= 0]:
            goal = self._weights
            first = min(falling, key=lambda k: mpq(goal[k], now[k]))
            now = {k: goal[k] * now[first] - now[k] * goal[first] for k in goal}
            self._remove([k for k in falling if not now[k]])

    def _append(self, key: Key, atom: Sequence[mpq]) -> None:
        numerators, self._scales[key] = over_one_denominator(atom)
        self._atoms[key], self._products[key] = list(map(mpz, numerators)), {}
        for other, entries in self._atoms.items():
            product = int(sum(map(mul, entries, self._atoms[key])))
            self._products[key][other] = self._products[other][key] = product

    def _remove(self, keys: list[Key]) -> None:
        for key in keys:
            del self._atoms[key], self._products[key]
        self._fit()

    def _fit(self) -> None:
        """Find the least-squares weights. An atom that depends on earlier ones gets 0."""
        keys = list(self._atoms)
        self._weights, self._denominator = dict.fromkeys(keys, mpz(0)), mpz(1)
        if not keys:
            return
        right = {key: int(sum(map(mul, atom, self._target))) for key, atom in self._atoms.items()}
        form = echelon([[*(self._products[key][k] for k in keys), right[key]] for key in keys])
        self._denominator = abs(mpz(form.scale))
        for k, weight in zip(form.pivots, form.free[len(keys)], strict=True):
            self._weights[keys[k]] = mpz(weight if form.scale > 0 else -weight)
