"""What results and other records share: a public name, and fields that wait until they are read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")
C = TypeVar("C", bound=type)


def public(module: str) -> Callable[[C], C]:
    """Have a class go by the public module that offers it, so that pickles name only that."""

    def rename(cls: C) -> C:
        cls.__module__ = module
        return cls

    return rename


class OnDemand(Generic[T]):
    """A dataclass field that may be given a function for its value. By default it is None."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, record: object, value: T | Callable[[], T]) -> None:
        vars(record)[self.name] = None if value is self else value

    def __get__(self, record: object, owner: type | None = None) -> T:
        state: dict[str, Any] = {} if record is None else vars(record)
        if callable(state.get(self.name)):
            state[self.name] = state[self.name]()
        return cast(T, state.get(self.name))
