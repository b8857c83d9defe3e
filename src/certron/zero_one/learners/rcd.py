"""Random coordinate descent (Li and Lin, 2007)."""

from collections.abc import Iterator

import numpy as np

from certron._support import Floats, Indices
from certron.zero_one._lines import NOISE, descend
from certron.zero_one.distinct_rows import DistinctRows, normalised
from certron.zero_one.learners.settings import Directions

BATCH_CELLS = 1 << 17  # the rows' scores for a batch of directions should stay in the cache
NEAR_ROWS = 128  # so many shape the adaptive directions


def fisher(problem: DistinctRows) -> Floats:
    """Fisher's discriminant, which is the least-squares solution of Z w = 1."""
    roots = np.sqrt(problem.sizes / problem.sizes.sum())
    z = problem.z * roots[:, None]
    ridge = 1e-10 * np.eye(min(z.shape))  # for constant and collinear columns
    if z.shape[1] > len(z):
        return np.asarray(np.linalg.solve(z @ z.T + ridge, roots) @ z)
    return np.asarray(np.linalg.solve(z.T @ z + ridge, roots @ z))


def rcd(
    problem: DistinctRows, w: Floats, kind: Directions, epochs: int, rng: np.random.Generator
) -> Iterator[tuple[int, Floats]]:
    """The epochs done and the weights, after each batch. It stops early at error 0."""
    sizes, w, done = problem.whole_sizes(), normalised(w), 0
    batch = 1 if kind == "example" else min(256, max(16, BATCH_CELLS // len(sizes)))
    deltas = np.empty((batch, len(sizes)))
    while done < epochs:
        scores = w @ problem.columns
        wrong = scores <= NOISE
        error = float(sizes @ wrong)
        if error == 0:
            return
        if kind == "example":
            directions = problem.z[rng.choice(np.flatnonzero(wrong), 1)]
        else:
            directions = _directions(problem, kind, np.arange(done, min(epochs, done + batch)), rng)
        if kind == "adaptive":
            # Every fourth stays as drawn, whatever w is: the convergence theorem needs those.
            shaped = (done + np.arange(len(directions))) % 4 != 0
            directions[shaped] = _along_near_rows(problem.z, scores, directions[shaped])
        directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), NOISE)
        np.matmul(directions, problem.columns, out=deltas[: len(directions)])
        step = descend.for_work(len(directions) * (6 * len(sizes) + 2 * len(w) + 25))
        done += step(w, scores, directions, deltas, sizes, error)
        yield done, w


def _along_near_rows(z: Floats, scores: Floats, directions: Floats) -> Floats:
    """Normal draws, squeezed so that they move the rows nearest the plane the least.

    Those rows hem w in, and a line across them leaves the region of few errors at once. The draws
    get the covariance (I + Σ z zᵀ / score²)⁻¹, which is the shape of Dikin's ellipsoid.
    """
    distances = np.abs(scores) + np.abs(scores).mean() / 100 + NOISE
    near = np.argpartition(distances, min(NEAR_ROWS, len(z)) - 1)[:NEAR_ROWS]
    _, lengths, axes = np.linalg.svd(z[near] / distances[near, None], full_matrices=False)
    return np.asarray(directions - (directions @ axes.T * (1 - 1 / np.hypot(1, lengths))) @ axes)


def _directions(
    problem: DistinctRows, kind: Directions, epochs: Indices, rng: np.random.Generator
) -> Floats:
    width = len(problem.columns)
    if kind == "coordinate":
        return np.asarray(epochs[:, None] % width == np.arange(width), dtype=np.float64)
    if kind in ("spherical", "adaptive"):
        return rng.standard_normal((len(epochs), width))
    directions = rng.uniform(-1, 1, (len(epochs), width))
    if kind == "rcd-bias" and problem.bias is not None:
        bias_steps = epochs % width == 0
        directions[bias_steps] = 0
        directions[:, problem.bias] = bias_steps
    return directions
