"""How code that does no I/O lets its caller show progress."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    def __call__(self, items: Iterable[T], total: int, doing: str) -> Iterable[T]: ...


def silently(items: Iterable[T], total: int, doing: str) -> Iterable[T]:
    return items
