"""Vector operations as plain loops, which compile quickly and fix the order of each sum."""

import numpy as np

from certron._support import Floats


def dot(u: Floats, v: Floats) -> float:
    total = 0.0
    for j in range(len(u)):
        total += u[j] * v[j]
    return total


def move(point: Floats, direction: Floats, keep: float, step: float) -> None:
    """point = keep · point + step · direction."""
    for j in range(len(point)):
        point[j] = keep * point[j] + step * direction[j]


def project(columns: Floats, vector: Floats, out: Floats) -> None:
    """out = Z vector. Going by columns vectorises, and four at a time saves most of the stores."""
    for i in range(len(out)):
        out[i] = 0.0
    bulk = len(vector) - len(vector) % 4
    for j in range(0, bulk, 4):
        a, b, c, d = vector[j], vector[j + 1], vector[j + 2], vector[j + 3]
        p, q, r, s = columns[j], columns[j + 1], columns[j + 2], columns[j + 3]
        for i in range(len(out)):
            out[i] += (a * p[i] + b * q[i]) + (c * r[i] + d * s[i])
    for j in range(bulk, len(vector)):
        move(out, columns[j], 1.0, vector[j])


def exchange(edges: Floats, k: int, shares: Floats) -> None:
    """Put a new row in place k of a basis, given its score `shares[j]` on each edge j.

    The edges are the basis's inverse: edge j scores 1 on the row in place j and 0 on the rest.
    """
    pivot = np.zeros(edges.shape[1])
    move(pivot, edges[k], 0.0, 1 / shares[k])
    for j in range(len(edges)):
        move(edges[j], pivot, 1.0, -shares[j])
    move(edges[k], pivot, 0.0, 1.0)
