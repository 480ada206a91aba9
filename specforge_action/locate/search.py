"""Finds few units that are enough for something, where each test costs a build.

A binary search finds the shortest prefix that is enough, so that prefix's last unit is needed. The search then goes on
among the units before it, until those found are enough by themselves. One needed unit among n takes log n tests.
A test may be unclear, as when the tree doesn't build. Then the cut is made elsewhere, and units that no cut can
separate are taken together. What is left at the end is thinned out, as in delta debugging.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..kinds.chunks import chunks

T = TypeVar("T")

_CUTS = (1 / 2, 1 / 4, 3 / 4, 1 / 8, 7 / 8, 3 / 8, 5 / 8)
_MOST_TRIED_ALONE = 8


def boundary(size: int, is_past: Callable[[int], bool | None]) -> tuple[int, int]:
    """Two close positions, of which only the second is past it. 0 is known not to be, and `size` to be."""
    low, high = 0, size
    while True:
        for cut in dict.fromkeys(low + round(share * (high - low)) for share in _CUTS):
            if low < cut < high and (answer := is_past(cut)) is not None:
                low, high = (low, cut) if answer else (cut, high)
                break
        else:
            return low, high


def enough_of(units: Sequence[list[T]], is_enough: Callable[[list[T]], bool | None]) -> list[T]:
    """All of the units together must be enough, and none of them not."""

    def test(chosen: Sequence[list[T]]) -> bool | None:
        return is_enough([item for unit in chosen for item in unit])

    needed, rest = list[list[T]](), list(units)
    while rest and not (needed and test(needed)):
        low, high = boundary(len(rest), lambda cut: test([*rest[:cut], *needed]))  # noqa: B023
        needed, rest = [*rest[low:high], *needed], rest[:low]
    return [item for unit in _thinned(needed, test) for item in unit]


def _thinned(units: list[list[T]], test: Callable[[Sequence[list[T]]], bool | None]) -> list[list[T]]:
    if 1 < len(units) <= _MOST_TRIED_ALONE and (alone := next((unit for unit in units if test([unit])), None)):
        return [alone]
    kept = list(range(len(units)))
    for chunk in chunks(list(kept), from_whole=False):
        fewer = [at for at in kept if at not in chunk]
        if 0 < len(fewer) < len(kept) and test([units[at] for at in fewer]):
            kept = fewer
    return [units[at] for at in kept]
