"""The search for a call that breaks each contract of one function, and then for a smaller one."""

import ast
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, product
from random import Random
from typing import Any, NamedTuple

from certron.testing._arguments import (
    Arguments,
    drawn_arguments,
    neighbours,
    sequence_annotations,
    size,
    with_sequences,
)
from certron.testing._candidate import Overdue, Watchdog
from certron.testing._contracted import Contract, Contracted, Verdicts, behind_a_guard
from certron.testing._repair import repaired
from certron.testing._search import SearchEnds, run_hypothesis, shrunk

# In seconds of processor time. A call that outlasts the first is put aside, and only the smallest
# such call is given the second.
SHORT_WAIT, LONG_WAIT = 0.2, 5.0
SEARCH_SECONDS, SHRINK_SECONDS = 10.0, 2.0
MOST_SLOW_CALLS = 10


class FailingCall(NamedTuple):
    arguments: Arguments
    reason: Callable[[], str]


class ContractSearch:
    """`effort` multiplies the time that it may take."""

    def __init__(self, function: Contracted, watchdog: Watchdog, effort: int) -> None:
        self.function, self._watchdog, self._effort = function, watchdog, effort
        self._annotations, self._clauses = function.annotations(), function.clauses()
        self._timeout = Contract(function.name, "timeout", "", function.line)
        self._seen, self._slow = set[str](), set[str]()
        self.broken: dict[Contract, FailingCall] = {}
        self.met = self.met_as_drawn = self.drawn = self.slow = 0
        self.reached: Counter[Contract] = Counter()
        # By the inputs in which no argument is empty: of an empty one, `all(...)` says nothing.
        self.reached_fairly: Counter[Contract | None] = Counter()
        self.obstacles: Counter[str] = Counter()

    def run(self, examples: int, longest: int, seed: int) -> None:
        constants = (n.value for n in ast.walk(self.function.tree) if isinstance(n, ast.Constant))
        mentioned = sorted({n for n in constants if type(n) is int and n > 6})
        defaults = {name: each.default for name, each in self.function.signature.parameters.items()}
        deadline = time.process_time() + SEARCH_SECONDS * self._effort

        def test(drawn: Arguments) -> None:
            self._record(drawn)
            if self.slow >= MOST_SLOW_CALLS * self._effort or time.process_time() > deadline:
                raise SearchEnds

        with suppress(SearchEnds):
            strategy = drawn_arguments(self._annotations, defaults, mentioned, longest)
            run_hypothesis(test, strategy, examples, seed)
        for contract, failure in self.broken.items():
            end = time.process_time() + SHRINK_SECONDS * self._effort
            self.broken[contract] = shrunk(failure, partial(self._smaller_failures, contract, end))
        if smallest := self.broken.get(self._timeout):
            arguments, verdicts = self._try(smallest.arguments, LONG_WAIT)
            del self.broken[self._timeout]
            self._keep_smallest(arguments, verdicts)

    def _try(self, arguments: Arguments, seconds: float) -> tuple[Arguments, Verdicts | str]:
        """The arguments once they are repaired, and what the call with them shows."""
        mend = partial(
            repaired, arguments, self._annotations, self._clauses, Random(repr(arguments))
        )
        try:
            with self._watchdog.timing(seconds):
                arguments = behind_a_guard(mend)
                return arguments, self.function.call(arguments)
        except Overdue:
            reason = f"{self.function.name} did not return in {LONG_WAIT:g} seconds"
            return arguments, Verdicts(set(), {self._timeout: lambda: reason})

    def _record(self, drawn: Arguments) -> None:
        if repr(drawn) in self._slow:
            return
        # A first call may import or compile something, and any call may collect garbage.
        arguments, verdicts = self._try(drawn, SHORT_WAIT if self.met or self.slow else LONG_WAIT)
        if isinstance(verdicts, Verdicts) and self._timeout in verdicts.broken:
            arguments, verdicts = self._try(drawn, SHORT_WAIT)
        self.drawn += 1
        if isinstance(verdicts, str):
            self.obstacles[verdicts] += 1
            return
        self._keep_smallest(arguments, verdicts)
        self.met_as_drawn += arguments is drawn
        if self._timeout in verdicts.broken:
            self._slow.add(repr(drawn))
            self.slow += 1
            self.obstacles["the call was too slow"] += 1
        elif repr(arguments) not in self._seen:
            self._seen.add(repr(arguments))
            self.met += 1
            self.reached.update(verdicts.reached)
            if all(value not in ((), []) for value in arguments.values()):
                self.reached_fairly.update([None, *verdicts.reached])

    def _keep_smallest(self, arguments: Arguments, verdicts: Verdicts | str) -> None:
        for contract, reason in () if isinstance(verdicts, str) else verdicts.broken.items():
            if contract not in self.broken or _size(arguments) < _size(self.broken[contract][0]):
                self.broken[contract] = FailingCall(arguments, reason)

    def _smaller_failures(
        self, contract: Contract, deadline: float, failure: FailingCall
    ) -> Iterator[FailingCall]:
        """Hypothesis would shrink what it drew. These are smaller than the call, as repaired."""
        for smaller in sorted(self._simpler(failure.arguments), key=_size):
            if _size(smaller) >= _size(failure.arguments) or time.process_time() > deadline:
                return
            smaller, verdicts = self._try(smaller, SHORT_WAIT)
            still = not isinstance(verdicts, str) and verdicts.broken.get(contract)
            if still and _size(smaller) < _size(failure.arguments):
                yield FailingCall(smaller, still)

    def _simpler(self, arguments: Arguments) -> Iterator[Arguments]:
        """With a simpler number, or an item fewer in one argument or in all that are alike."""
        for name, value in arguments.items():
            yield from (arguments | {name: other} for other in neighbours(value))
        nested = map(sequence_annotations, self._annotations.values())
        kinds = [*dict.fromkeys(chain.from_iterable(nested))]
        groups = [[*arguments], *([name] for name in arguments)]
        for names, chosen, i in product(groups, [kinds, *([k] for k in kinds)], range(-8, 0)):
            drop = partial(_without_item, i, chosen)
            fewer = {n: with_sequences(arguments[n], self._annotations[n], drop) for n in names}
            if (changed := arguments | fewer) != arguments:
                yield changed


def _without_item(i: int, chosen: list[object], sequence: Any, annotation: object) -> Any:
    """Items count from the end, where features line up with the weights that follow a bias."""
    fits = annotation in chosen and -i <= len(sequence)
    return sequence[:i] + sequence[i:][1:] if fits else sequence


def _size(arguments: Arguments) -> int:
    return sum(map(size, arguments.values()))
