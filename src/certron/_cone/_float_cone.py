"""The point of a cone that is nearest to a target, in floating point. It only guides a search.

This is Lawson and Hanson's active-set method, which for a convex hull is Wolfe's. The caller
offers one generator of the cone (an *atom*) at a time. The arrays are small, so most of the time is
NumPy's cost per call, which is lower for `dot` and `argmin` than for `@` and `min`.
"""

from collections.abc import Hashable
from math import copysign, sqrt
from typing import Generic, TypeVar

import numpy as np

from certron._support import Floats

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
