"""Breadth-first search over states packed into integers, a layer at a time. Frozen; see `search/packed.py` for how."""

from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from math import prod
from typing import NamedTuple

from .model import COUNTER_VALUES, Model, Rule, Terms

_GROUP_SIZE = 400  # value combinations that one table of moves may have to learn
_TYPICAL_COUNTER_VALUES = 6


class _PackedRule(NamedTuple):
    number: int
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

    def steps(self, state: int) -> Iterator[tuple[int, int]]:
        for number, guard_mask, guard, set_mask, assigned, deltas in self.rules:
            if state & guard_mask != guard:
                continue
            difference = assigned - (state & set_mask)
            for shift, mask, amount in deltas:
                if not 0 <= ((state & mask) >> shift) + amount < len(COUNTER_VALUES):
                    self.escaped = True
                    break
                difference += amount << shift
            else:
                yield number, difference

    def __missing__(self, key: int) -> tuple[int, ...]:
        found = self[key] = tuple(difference for _, difference in self.steps(key) if difference)
        return found


class PackedMachine:
    def __init__(self, machine: Model, left_out: Container[int] = ()) -> None:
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
        self.tables = self._group_rules(left_out)

    def mask(self, fields: Iterable[int]) -> int:
        return sum(self.masks[field] for field in fields)

    def pack(self, terms: Terms) -> int:
        return sum(self.machine.codes[field][value] << self.shifts[field] for field, value in terms)

    def terms(self, packed: int, fields: Iterable[int]) -> Terms:
        domains = self.machine.domains
        return tuple((field, domains[field][(packed & self.masks[field]) >> self.shifts[field]]) for field in fields)

    def unpack(self, packed: int) -> tuple[int, ...]:
        return tuple(value for _, value in self.terms(packed, range(len(self.masks))))

    def steps(self, state: int) -> list[tuple[int, int]]:
        """(rule number, next state), in rule order."""
        return sorted((number, state + change) for table in self.tables for number, change in table.steps(state))

    def successors(self, state: int) -> list[int]:
        return [state + change for table in self.tables for change in table[state & table.mask]]

    def _pack_rule(self, number: int, rule: Rule) -> _PackedRule:
        return _PackedRule(
            number,
            self.mask(field for field, _ in rule.guards),
            self.pack(rule.guards),
            self.mask(field for field, _ in rule.sets),
            self.pack(rule.sets),
            tuple((self.shifts[field], self.masks[field], amount) for field, amount in rule.deltas),
        )

    def _group_rules(self, left_out: Container[int]) -> list[_Moves]:
        machine = self.machine
        sizes = [
            _TYPICAL_COUNTER_VALUES if field in machine.counters else len(codes)
            for field, codes in enumerate(machine.codes)
        ]
        groups: list[tuple[set[int], list[_PackedRule]]] = []
        for number, rule in enumerate(machine.rules):
            if number in left_out or any(value not in machine.codes[field] for field, value in rule.guards):
                continue
            used = {field for field, _ in (*rule.guards, *rule.sets, *rule.deltas)}
            fitting = [
                group for group in groups if used <= group[0] or prod(sizes[f] for f in used | group[0]) <= _GROUP_SIZE
            ]
            if not fitting:
                groups.append((set(), []))
            fields, rules = min(fitting or groups[-1:], key=lambda group: len(used - group[0]))
            fields |= used
            rules.append(self._pack_rule(number, rule))
        return [_Moves(self.mask(fields), rules) for fields, rules in groups]


class StateSpace:
    """The reachable states by depth. `exhaustive` is false if the cap was passed or a step left the bound."""

    def __init__(self, machine: Model, cap: int, left_out: Container[int] = ()) -> None:
        """`left_out` numbers rules that are never taken."""
        self.packed = packed = PackedMachine(machine, left_out)
        self.states = {packed.initial}
        self.layers: list[set[int]] = []
        layer = {packed.initial}
        while layer and len(self.states) <= cap:
            self.layers.append(layer)
            following: set[int] = set()
            for table in packed.tables:
                mask = table.mask
                following.update([state + change for state in layer for change in table[state & mask]])
            layer = following - self.states
            self.states |= layer
        self.exhaustive = not layer and not any(table.escaped for table in packed.tables)

    def shortest_path(self, terms: Terms) -> list[int] | None:
        """The rule numbers that lead to a state with these values. Ties go by value, never by set order."""
        packed = self.packed
        mask, wanted = packed.mask(field for field, _ in terms), packed.pack(terms)
        for depth, layer in enumerate(self.layers):
            if found := [state for state in layer if state & mask == wanted]:
                return self._path_to(min(found), depth)
        return None

    @cached_property
    def _changes(self) -> list[int]:
        return sorted({change for table in self.packed.tables for known in table.values() for change in known})

    def predecessors(self, state: int) -> list[int]:
        candidates = [state - change for change in self._changes if state - change in self.states]
        return [earlier for earlier in candidates if state in self.packed.successors(earlier)]

    def _path_to(self, state: int, depth: int) -> list[int]:
        path = []
        for layer in reversed(self.layers[:depth]):
            before = next(earlier for earlier in self.predecessors(state) if earlier in layer)
            path.append(next(number for number, after in self.packed.steps(before) if after == state))
            state = before
        return path[::-1]
