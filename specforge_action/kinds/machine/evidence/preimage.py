"""Sets of states as cubes: the bad ones, those about to overflow, and those one step before a cube."""

from collections.abc import Iterator

from ..model import COUNTER_VALUES, Machine
from .cubes import Cube, cube_of, whole_domain

_INTEGERS = (1 << len(COUNTER_VALUES)) - 1  # a counter's codes for -64 to 64


def bad_cubes(machine: Machine) -> list[Cube]:
    condition = cube_of(machine, machine.condition)
    if machine.forbids:
        return [condition]
    return [{field: whole_domain(machine, field) & ~mask} for field, mask in condition.items()]


def _landing_in(mask: int, amount: int) -> int:
    """The integers that are in `mask` once `amount` is added."""
    if abs(amount) >= len(COUNTER_VALUES):
        return 0
    integers = mask & _INTEGERS
    return (integers >> amount if amount >= 0 else integers << -amount) & _INTEGERS


def _both(first: Cube, second: Cube) -> Cube:
    return first | {field: mask & first.get(field, mask) for field, mask in second.items()}


class Preimages:
    def __init__(self, machine: Machine) -> None:
        self._rules = [
            (cube_of(machine, rule.guards), cube_of(machine, rule.sets), rule.deltas) for rule in machine.rules
        ]
        self._writers: list[list[int]] = [[] for _ in machine.fields]
        for number, rule in enumerate(machine.rules):
            for field, _ in (*rule.sets, *rule.deltas):
                self._writers[field].append(number)

    def overflowing(self) -> Iterator[Cube]:
        """The states from which a rule leaves the integer bound."""
        for guards, _, deltas in self._rules:
            for field, amount in deltas:
                yield _both({field: _INTEGERS & ~_landing_in(_INTEGERS, amount)}, guards)

    def writers(self, cube: Cube) -> list[int]:
        """Only a rule that writes one of a cube's fields can enter it from outside."""
        return sorted({number for field in cube for number in self._writers[field]})

    def entering(self, cube: Cube) -> Iterator[Cube]:
        """For each of those rules, the states that it takes into the cube."""
        for number in self.writers(cube):
            guards, sets, deltas = self._rules[number]
            before = dict(cube)
            if not all(before.pop(field, mask) & mask for field, mask in sets.items()):
                continue
            for field, amount in deltas:
                if field in before:
                    before[field] = _landing_in(before[field], amount) | (before[field] & ~_INTEGERS)
            before = _both(before, guards)
            if all(before.values()):
                yield before
