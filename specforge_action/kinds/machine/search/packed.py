"""Breadth-first search over states packed into integers, a layer at a time.

A rule changes a packed state by adding a number to it, and that number depends only on the few fields that the rule
uses. So rules that use the same fields are grouped, and each group remembers, for every combination of those fields
that it has met, what its enabled rules add. Expanding a state then takes one lookup for each group.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import prod
from typing import NamedTuple

from ..model import COUNTER_VALUES, Machine, Rule, State, Terms

_GROUP_SIZE = 400  # value combinations that one table of moves may have to learn
_TYPICAL_COUNTER_VALUES = 6


class _PackedRule(NamedTuple):
    guard_mask: int
    guard: int
    set_mask: int
    assigned: int
    deltas: tuple[tuple[int, int, int], ...]  # shift, mask, amount


class _Moves(dict[int, tuple[int, ...]]):
    """For rules that share a few fields: those fields' bits -> what each enabled rule adds to the state."""

    def __init__(self, mask: int, rules: list[_PackedRule]) -> None:
        super().__init__()
        self.mask = mask
        self.rules = rules
        self.escaped = False

    def steps(self, state: int) -> Iterator[int]:
        for guard_mask, guard, set_mask, assigned, deltas in self.rules:
            if state & guard_mask != guard:
                continue
            difference = assigned - (state & set_mask)
            for shift, mask, amount in deltas:
                code = (state & mask) >> shift
                if code < len(COUNTER_VALUES):
                    if not 0 <= code + amount < len(COUNTER_VALUES):
                        self.escaped = True
                        break
                    difference += amount << shift
            else:
                yield difference

    def __missing__(self, key: int) -> tuple[int, ...]:
        found = self[key] = tuple(difference for difference in self.steps(key) if difference)
        return found


class PackedMachine:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.shifts: list[int] = []
        self.masks: list[int] = []
        shift = 0
        for codes in machine.codes:
            width = max(1, (len(codes) - 1).bit_length())
            if shift % 8 + width > 8:  # within one byte where it fits, so that a column can be cut from raw bytes
                shift += -shift % 8
            self.shifts.append(shift)
            self.masks.append(((1 << width) - 1) << shift)
            shift += width
        self.size = (shift + 7) // 8
        self.initial = self.pack(tuple(enumerate(machine.initial)))
        self.tables = self._group_rules()

    def mask(self, fields: Iterable[int]) -> int:
        return sum(self.masks[field] for field in fields)

    def pack(self, terms: Terms) -> int:
        return sum(self.machine.codes[field][value] << self.shifts[field] for field, value in terms)

    def terms(self, packed: int, fields: Iterable[int]) -> Terms:
        domains = self.machine.domains
        return tuple((field, domains[field][(packed & self.masks[field]) >> self.shifts[field]]) for field in fields)

    def unpack(self, packed: int) -> State:
        return tuple(value for _, value in self.terms(packed, range(len(self.masks))))

    def bad_among(self, states: Iterable[int]) -> list[int]:
        mask, wanted = self._condition
        return [state for state in states if (state & mask == wanted) == self.machine.forbids]

    @cached_property
    def _condition(self) -> tuple[int, int]:
        terms = self.machine.condition
        is_possible = all(value in self.machine.codes[field] for field, value in terms)
        return self.mask(field for field, _ in terms), self.pack(terms) if is_possible else -1

    def successors(self, state: int) -> list[int]:
        return [state + change for table in self.tables for change in table[state & table.mask]]

    def _pack_rule(self, rule: Rule) -> _PackedRule:
        return _PackedRule(
            self.mask(field for field, _ in rule.guards),
            self.pack(rule.guards),
            self.mask(field for field, _ in rule.sets),
            self.pack(rule.sets),
            tuple((self.shifts[field], self.masks[field], amount) for field, amount in rule.deltas),
        )

    def _group_rules(self) -> list[_Moves]:
        machine = self.machine
        sizes = [
            _TYPICAL_COUNTER_VALUES if field in machine.counters else len(codes)
            for field, codes in enumerate(machine.codes)
        ]
        groups: list[tuple[set[int], list[_PackedRule]]] = []
        for rule in machine.rules:
            if any(value not in machine.codes[field] for field, value in rule.guards):
                continue
            used = {field for field, _ in (*rule.guards, *rule.sets, *rule.deltas)}
            fitting = [
                group for group in groups if used <= group[0] or prod(sizes[f] for f in used | group[0]) <= _GROUP_SIZE
            ]
            if not fitting:
                groups.append((set(), []))
            fields, rules = min(fitting or groups[-1:], key=lambda group: len(used - group[0]))
            fields |= used
            rules.append(self._pack_rule(rule))
        return [_Moves(self.mask(fields), rules) for fields, rules in groups]


class StateSpace:
    """The reachable states by depth. `exhaustive` is false if the cap was passed or a step left the bound."""

    def __init__(self, machine: Machine, cap: int, stops_when_bad: bool = False) -> None:
        self.packed = packed = PackedMachine(machine)
        self.states = {packed.initial}
        self.layers: list[set[int]] = []
        layer = {packed.initial}
        while layer and len(self.states) <= cap:
            self.layers.append(layer)
            if stops_when_bad and packed.bad_among(layer):
                break
            following: set[int] = set()
            for table in packed.tables:
                mask = table.mask
                following.update([state + change for state in layer for change in table[state & mask]])
            layer = following - self.states
            self.states |= layer
        self.exhaustive = not layer and not any(table.escaped for table in packed.tables)
