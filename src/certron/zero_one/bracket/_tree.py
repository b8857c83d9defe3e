"""Branch and bound: evidence that all weights make at least a given number of errors."""

from collections.abc import Callable, Generator
from typing import NamedTuple

import numpy as np

from certron._cone.decide import Separator, decide, witness_on
from certron._kernel.claims import Branch, Leaf, LowerBound, Multipliers
from certron._support import Floats, Vector
from certron.zero_one.bracket._packing import Packer, Packing
from certron.zero_one.distinct_rows import DistinctRows

RIGHT_SIZE = 5  # what a row assumed right weighs in the logistic fit
SUSPECT_PRICE = 100  # rows that look wrong are scarce: each witness should use as few as it can


class Subproblem(NamedTuple):
    """A node of the tree, with what its parent has learnt."""

    wrong: tuple[int, ...]
    right: tuple[int, ...]
    packing: Packing
    w: Floats


class BoundSearch:
    """Floats propose the witnesses and the branches. A leaf uses only exact witnesses."""

    def __init__(
        self, problem: DistinctRows, rng: np.random.Generator, offer: Callable[[Vector], None]
    ) -> None:
        self.problem, self.offer = problem, offer
        self.z = _whitened(problem.z)
        self.packer = Packer(self.z, rng)
        self.root = Subproblem((), (), self.packer.empty, np.zeros(self.z.shape[1]))
        self.exact: dict[bytes, Multipliers | None] = {}  # by support; None if it holds no witness
        self.work = 0  # nodes and exact solves so far

    def find_bound(self, errors: int, floor: int) -> Generator[None, None, LowerBound | None]:
        """Evidence for `errors`, or None after offering weights that make fewer.

        If the root alone shows less than `errors` but more than `floor`, that is returned.
        """
        stack, tree = [self.root], list[Branch | Leaf]()
        used: dict[bytes, int] = {}
        while stack:
            case = stack.pop()
            self.work += 1
            need = errors - int(self.problem.sizes[list(case.wrong)].sum())
            if need <= 0:
                tree.append(Leaf({}))
                continue
            case, suspicion = yield from self._bound(case, need)
            if not tree:
                self.root = case
                if floor < case.packing.total < errors:
                    packing = yield from self._made_exact(case.packing)
                    if packing.total > floor:
                        errors = need = packing.total
                        case = case._replace(packing=packing)
            if case.packing.total >= need:
                tree.append(_leaf(case.packing, used))
            elif case.packing.total:
                row = self._branching_row(case, suspicion)
                tree.append(Branch(int(self.problem.first[row])))
                spared = case.packing.where((case.packing.supports != row).all(axis=1))
                stack.append(case._replace(right=(*case.right, row)))
                stack.append(case._replace(wrong=(*case.wrong, row), packing=spared))
            else:
                return None
            yield
        witnesses = {key: witness for key in used if (witness := self.exact[key])}
        self.exact = dict(witnesses)  # the rest is unlikely to be met again
        return LowerBound(errors, tuple(witnesses.values()), tuple(tree))

    def _bound(
        self, case: Subproblem, need: int
    ) -> Generator[None, None, tuple[Subproblem, Floats]]:
        """The case with the best packing found, and how wrong each row looks.

        A packing that meets the need is exact. An empty one means that the other rows separate.
        """
        room = self.problem.sizes.copy()
        room[list(case.wrong)], room[list(case.right)] = 0, np.inf
        w, suspicion = self._logistic(case, room)
        prices = np.where(room < np.inf, 1 + SUSPECT_PRICE * suspicion, 0)
        packing = case.packing
        all_right = np.isinf(np.append(room, np.inf)[packing.supports]).all(axis=1)
        if all_right.any():
            packing = Packing(packing.supports[all_right][:1], np.array([need]))
        elif packing.total:
            left = room - packing.loads(len(room))
            more = yield from self.packer.pack(left, prices, need - packing.total)
            packing = packing.plus(more)
        if packing.total < need:
            fresh = yield from self.packer.pack(room, prices, need)
            packing = fresh if fresh.total >= packing.total else packing
        # A witness of rows assumed right fills any need. So one that falls short has a free row.
        if packing.total >= need or not packing.total:
            packing = yield from self._made_exact(packing)
            while packing.total < need:  # floats have failed, or have found nothing
                extra = self._decide(room - packing.loads(len(room)), need - packing.total)
                if not extra.total:
                    break
                packing = packing.plus(extra)
                yield
        return case._replace(packing=packing, w=w), suspicion

    def _logistic(self, case: Subproblem, room: Floats) -> tuple[Floats, Floats]:
        """Damped Newton steps of a logistic fit to the case, and each row's chance of error."""
        z, w = self.z, case.w
        sizes = np.where(room < np.inf, room, RIGHT_SIZE * self.problem.sizes.mean())
        steps = 2 if case.wrong or case.right else 6
        for _ in range(min(steps, 10**9 // (z.size * len(w) + 1))):
            p = _chance(z @ w)
            curvature = (z.T * (sizes * p * (1.1 - p))) @ z + 1e-3 * np.eye(len(w))
            w = w + np.linalg.solve(curvature, (sizes * p) @ z - 1e-3 * w)
        return w, _chance(z @ w)

    def _branching_row(self, case: Subproblem, suspicion: Floats) -> int:
        """The row of the witnesses that looks most wrong: assuming it right soon costs errors."""
        scores = case.packing.loads(len(suspicion)) * suspicion
        scores[list(case.right)] = 0
        return int(np.argmax(scores))

    def _made_exact(self, packing: Packing) -> Generator[None, None, Packing]:
        """The packing without the supports that hold no witness in exact arithmetic."""
        rows, keys = self.problem.rows, [support.tobytes() for support in packing.supports]
        for key, support in zip(keys, packing.supports, strict=True):
            if key not in self.exact:
                listed = support[support >= 0].tolist()
                found = witness_on(rows, listed)
                self._remember(key, found.multipliers if found else None)
                yield
        return packing.where(np.array([self.exact[key] is not None for key in keys], np.bool_))

    def _decide(self, room: Floats, need: int) -> Packing:
        """One exact witness among the rows with room, or none after offering their separator."""
        listed = np.flatnonzero(room)
        found = decide(self.problem.rows.take(listed))
        if isinstance(found, Separator):
            self.offer(found.weights)
            return self.packer.empty
        witness = {int(listed[i]): value for i, value in found.multipliers.items()}
        support = np.array([-1] * (self.z.shape[1] + 1 - len(witness)) + sorted(witness))
        self._remember(support.tobytes(), witness)
        return Packing(support[None], np.array([int(min(need, *room[list(witness)]))]))

    def _remember(self, key: bytes, witness: Multipliers | None) -> None:
        first = self.problem.first
        self.work += 1
        self.exact[key] = witness and dict(sorted((int(first[i]), x) for i, x in witness.items()))


def _whitened(z: Floats) -> Floats:
    """The rows in coordinates without correlation. They keep their witnesses, in fewer pivots."""
    if z.shape[1] > len(z):
        z = np.linalg.qr(z.T).R.T
    variances, axes = np.linalg.eigh(z.T @ z / len(z))
    return np.asarray(z @ (axes / np.sqrt(np.abs(variances) * len(axes) + 1e-8)))


def _chance(scores: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(np.clip(scores, -40, 40))))


def _leaf(packing: Packing, used: dict[bytes, int]) -> Leaf:
    """The leaf for a packing. `used` numbers the witnesses in the order of their first use."""
    uses: dict[int, int] = {}
    for support, count in zip(packing.supports, packing.counts.tolist(), strict=True):
        index = used.setdefault(support.tobytes(), len(used))
        uses[index] = uses.get(index, 0) + count
    return Leaf(uses)
