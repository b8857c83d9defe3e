"""Three slips for mypy to find, from chapter 3. This file is not marked."""

from certron.verified import TrainingSet, Vector, add, consb, dot, mpq, perceptron, scale, zero


def nudge(w: Vector, z: Vector) -> Vector:
    return add(w, scale(0.1, z))


def score(T: TrainingSet, x: Vector) -> mpq:
    return dot(perceptron(9, T, zero(2)), consb(x))


def is_mistake(w, z):
    return dot(w, z) < 1e-9
