"""Random draws that are the same in every Python version. FROZEN: released suites rest on every method here."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

from ..basics.hashing import content_hash

T = TypeVar("T")


class Stream:
    """Built on `random()` alone, the one method whose results Python promises to keep."""

    def __init__(self, *key: str | int) -> None:
        self._next = random.Random(int(content_hash(*key), 16)).random

    def chance(self, probability: float) -> bool:
        return self._next() < probability

    def between(self, low: int, high: int) -> int:
        return low + int(self._next() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._next() * len(options))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._next())

    def sample(self, items: Iterable[T], size: int) -> list[T]:
        return self.shuffled(items)[:size]
