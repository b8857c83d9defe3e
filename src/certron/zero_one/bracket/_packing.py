"""Disjoint witnesses, found in floating point by a warm-started simplex method.

A witness solves min Σ price · λ with Σ λ z = 0, Σ λ = 1 and λ ≥ 0. Rows that it uses up get a
prohibitive price, which leaves the basis feasible for the next one.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from certron._cone.compilation import Loop
from certron._support import Bools, Floats, Indices
from certron.zero_one._vectors import dot, exchange, move, project

BLOCK_ROWS = 1500  # a pivot prices one block of rows
BATCH_WORK = 30_000_000
PROHIBITIVE = 1e8
LEAST_WEIGHT = 1e-8


class Packing(NamedTuple):
    """Witness k has the rows `supports[k]`, padded with -1, and is used `counts[k]` times."""

    supports: Indices
    counts: Indices

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    def loads(self, rows: int) -> Floats:
        weights = np.repeat(self.counts, self.supports.shape[1])
        return np.bincount(self.supports.ravel() + 1, weights, rows + 1)[1:].astype(np.float64)

    def where(self, kept: Bools) -> "Packing":
        return Packing(self.supports[kept], self.counts[kept])

    def plus(self, other: "Packing") -> "Packing":
        supports = np.concatenate([self.supports, other.supports])
        return Packing(supports, np.concatenate([self.counts, other.counts]))


class Packer:
    def __init__(self, z: Floats, rng: np.random.Generator) -> None:
        n, m = len(z), z.shape[1] + 1
        count = -(-n // BLOCK_ROWS)
        length = -(-n // count)
        # Shuffled, so that each block holds both classes. The padding is row -1, which has no room.
        self.order = np.append(rng.permutation(n), np.full(count * length - n + 1, -1))
        self.blocks = np.ones((count, m, length))
        z = z[self.order[:-1]]
        z /= np.maximum(np.linalg.norm(z, axis=1, keepdims=True), 1e-9)
        self.blocks[:, :-1] = z.reshape(count, length, m - 1).transpose(0, 2, 1)
        # The last column holds λ, for a right-hand side that is perturbed against cycling.
        self.start = np.column_stack([np.eye(m), np.append(rng.uniform(1, 2, m - 1) * 1e-11, 1)])
        self.empty = Packing(np.zeros((0, m), dtype=np.intp), np.zeros(0, dtype=np.intp))
        self.calls = 0

    def pack(self, room: Floats, prices: Floats, need: int) -> Generator[None, None, Packing]:
        """Up to `need` uses of witnesses, with at most `room` of them on each row."""
        _, m, length = self.blocks.shape
        room = np.append(room, 0)[self.order[:-1]]
        prices = np.where(room > 0, prices[self.order[:-1]], PROHIBITIVE)
        pivots = max(10, BATCH_WORK // (m * (length + 3 * m)))
        packing, stalled = self.empty, 0
        basis, edges = np.full(m, -1), self.start.copy()
        while packing.total < need and stalled < 300 * m:
            found = np.zeros((min(need - packing.total, pivots), m + 1), dtype=np.intp)
            run = _pack.for_work(min(pivots, 3 * m * len(found)) * m * (length + 3 * m))
            self.calls += 1
            limits = (need - packing.total, pivots, self.calls * 7919)
            count, finished = run(self.blocks, prices, room, basis, edges, found, limits)
            supports = np.sort(self.order[found[:count, :m]], axis=1)
            packing = packing.plus(Packing(supports, found[:count, m]))
            if finished:
                break
            stalled += pivots
            if count:  # start again before rounding errors build up
                basis, edges, stalled = np.full(m, -1), self.start.copy(), 0
            yield
        return packing


def _witnesses(
    blocks: Floats,
    prices: Floats,
    room: Floats,
    basis: Indices,
    edges: Floats,
    found: Indices,
    limits: tuple[int, int, int],
) -> tuple[int, bool]:
    """Fill `found` with supports and their counts: how many, and whether the work is finished."""
    need, pivots, block = limits
    m, length = len(basis), blocks.shape[2]
    duals, values = np.zeros(m + 1), np.empty(length)
    count, idle = 0, 0
    while need > 0 and idle < len(blocks) and pivots > 0 and count < len(found):
        block %= len(blocks)
        move(duals, duals, 0.0, 0.0)
        for j in range(m):
            move(duals, edges[j], 1.0, prices[basis[j]] if basis[j] >= 0 else PROHIBITIVE)
        project(blocks[block], duals[:m], values)
        entering, gain, costs = -1, 1e-3, prices[block * length :]
        for i in range(length):
            if values[i] - costs[i] > gain and costs[i] < PROHIBITIVE:
                entering, gain = i, values[i] - costs[i]
        k = _pivot(edges, blocks[block, :, entering]) if entering >= 0 else -1
        if k >= 0:
            basis[k], idle, pivots = block * length + entering, 0, pivots - 1
            continue
        uses = _use(prices, room, basis, edges, found[count], need)
        if uses:
            need, count, idle = need - uses, count + 1, 0
        else:
            block, idle = block + 1, idle + 1
    return count, need <= 0 or idle >= len(blocks)


def _pivot(edges: Floats, column: Floats) -> int:
    """Bring a column into the basis, and return its place, or -1 if no pivot is safe."""
    m = len(edges)
    shares, entering = np.empty(m), np.zeros(m)
    move(entering, column, 0.0, 1.0)
    k, least = -1, np.inf
    for j in range(m):
        shares[j] = dot(entering, edges[j])
        if shares[j] > 1e-7 and max(edges[j, m], 0.0) < least * shares[j]:
            k, least = j, max(edges[j, m], 0.0) / shares[j]
    if k >= 0:
        exchange(edges, k, shares)
    return k


def _use(
    prices: Floats, room: Floats, basis: Indices, edges: Floats, out: Indices, need: int
) -> int:
    """Use the basis's witness as often as its rows have room, which may be 0 times."""
    m, uses = len(basis), 1.0 * need
    for j in range(m):
        out[j] = -1
        if edges[j, m - 1] > LEAST_WEIGHT:
            out[j], uses = basis[j], min(uses, room[basis[j]] if basis[j] >= 0 else 0.0)
    for j in range(m):
        if out[j] >= 0 and uses > 0:
            room[out[j]] -= uses
            if room[out[j]] <= 0:
                prices[out[j]] = PROHIBITIVE
    out[m] = int(uses)
    return int(uses)


_pack = Loop(_witnesses, _pivot, _use, dot, exchange, move, project)
