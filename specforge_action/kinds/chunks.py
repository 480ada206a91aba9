"""The order in which a reducer tries to take things away."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def chunks(items: Sequence[T], from_whole: bool = True) -> Iterator[Sequence[T]]:
    """All of them, then halves, then quarters, and so on down to single items."""
    length = len(items) if from_whole else max(1, len(items) // 2)
    while length:
        yield from (items[start : start + length] for start in range(0, len(items), length))
        length //= 2
