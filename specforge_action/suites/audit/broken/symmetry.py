"""Symmetry reduction. An actor is the fields whose names end in one number, and alike actors are sorted."""

import re
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from ....kinds.machine.model import Machine, State, Value
from .search import Search, Verdict
from .solver import planted

Actor = list[int]
_MOST_ACTORS = 8


class Symmetry(NamedTuple):
    checks_property: bool = True
    compares_guard_values: bool = True
    compares_amounts: bool = True
    compares_assigned_values: bool = True
    trusts_names: bool = False
    sorts_each_field_alone: bool = False

    def solve(self, machine: Machine) -> Verdict:
        first, *others = _actors(machine) or [[]]
        alike = [first, *(other for other in others if self.trusts_names or self._may_swap(machine, first, other))]
        own = {field for actor in alike for field in actor}
        shared = [field for field in range(len(machine.fields)) if field not in own]

        def key(state: State) -> Hashable:
            rows: Iterable[Iterable[str]] = [[repr(state[field]) for field in actor] for actor in alike]
            rows = zip(*map(sorted, zip(*rows, strict=True)), strict=True) if self.sorts_each_field_alone else rows
            return tuple(sorted(map(tuple, rows))), tuple(state[field] for field in shared)

        return Search(key=key if len(alike) > 1 else tuple).solve(machine)

    def _may_swap(self, machine: Machine, first: Actor, second: Actor) -> bool:
        def picture(swap: dict[int, int]) -> Hashable:
            def moved(terms: Iterable[tuple[int, Value]], with_values: bool = True) -> Hashable:
                return frozenset((swap.get(field, field), repr(value) if with_values else "") for field, value in terms)

            rules = frozenset(
                (
                    moved(rule.guards, self.compares_guard_values),
                    moved(rule.sets, self.compares_assigned_values),
                    moved(rule.deltas, self.compares_amounts),
                )
                for rule in machine.rules
            )
            return rules, moved(machine.condition if self.checks_property else ())

        return picture({}) == picture(dict(zip(first + second, second + first, strict=True)))


def _actors(machine: Machine) -> list[Actor]:
    by_number: dict[str, dict[str, int]] = {}
    for field, name in enumerate(machine.fields):
        if parts := re.fullmatch(r"(.*?)([0-9]+)", name):
            by_number.setdefault(parts[2], {})[parts[1]] = field
    found = [own for _, own in sorted(by_number.items())]
    actors = [[own[stem] for stem in sorted(own)] for own in found if own.keys() == found[0].keys()]
    return actors if len(actors) <= _MOST_ACTORS else []


CONTROLS = {"symmetry": Symmetry()}
BUGS = planted(
    "symmetry",
    {
        "symmetry ignores the property": Symmetry(checks_property=False),
        "symmetry ignores tested values": Symmetry(compares_guard_values=False),
        "symmetry ignores assigned values": Symmetry(compares_assigned_values=False),
        "symmetry ignores amounts": Symmetry(compares_amounts=False),
        "actors with like names are symmetric": Symmetry(trusts_names=True),
        "sorts each field of the actors alone": Symmetry(sorts_each_field_alone=True),
    },
)
