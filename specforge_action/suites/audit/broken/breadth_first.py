"""Bugs in a plain breadth-first solver."""

import zlib
from collections.abc import Callable
from itertools import takewhile
from typing import Any

from ....kinds.machine.model import Machine, Rule, State, Terms, Value, matches
from .search import Search
from .solver import Misreading, planted


def _with(attribute: str, value: Callable[[Machine], Any]) -> Misreading:
    return lambda machine: setattr(machine, attribute, value(machine))


def _rules(keep: Callable[[Rule], Any]) -> Misreading:
    return _with("rules", lambda machine: tuple(filter(keep, machine.rules)))


def _each(part: str, change: Callable[[Any], Any]) -> Misreading:
    def changed(rule: Rule) -> Rule:
        return rule._replace(**{part: tuple(change(getattr(rule, part)))})  # type: ignore[arg-type]

    return _with("rules", lambda machine: tuple(map(changed, machine.rules)))


def _amounts(change: Callable[[int], int]) -> Misreading:
    return _each("deltas", lambda deltas: ((field, change(amount)) for field, amount in deltas))


def _numbers(change: Callable[[int], int]) -> Callable[[Value], Value]:
    return lambda value: change(value) if type(value) is int else value


def _literals(change: Callable[[int], int]) -> Misreading:
    def terms(old: Terms) -> Terms:
        return tuple((field, _numbers(change)(value)) for field, value in old)

    def misread(machine: Machine) -> None:
        machine.rules = tuple(rule._replace(guards=terms(rule.guards), sets=terms(rule.sets)) for rule in machine.rules)
        machine.initial, machine.condition = tuple(map(_numbers(change), machine.initial)), terms(machine.condition)

    return misread


def _checksum(bits: int) -> Search:
    return Search(key=lambda state: zlib.crc32(repr(state).encode()) % (1 << bits))


def _initial_in_file_order(machine: Machine) -> State:
    return tuple(machine.spec["initial"].values())


def _first_required_only(machine: Machine) -> Terms:
    return machine.condition if machine.forbids else machine.condition[:1]


def _any_field(machine: Machine, state: State) -> bool:
    return any(state[field] == value for field, value in machine.condition) == machine.forbids


BUGS = [
    *planted(
        "reading the spec",
        {
            "skips the first rule": _with("rules", lambda machine: machine.rules[1:]),
            "skips the last rule": _with("rules", lambda machine: machine.rules[:-1]),
            "reads at most 32 rules": _with("rules", lambda machine: machine.rules[:32]),
            "starts every field at 0": _with("initial", lambda machine: (0,) * len(machine.fields)),
            "takes initial values in file order": _with("initial", _initial_in_file_order),
            "drops minus signs": _literals(abs),
            "reads one digit of a number": _literals(lambda value: int(str(value)[: 1 + (value < 0)])),
            "ignores require": Search(is_bad=lambda machine, state: machine.forbids and machine.is_bad(state)),
            "reads require as forbid": Search(is_bad=lambda machine, state: matches(machine.condition, state)),
            "checks only the first required field": _with("condition", _first_required_only),
            "reads the property's fields as alternatives": Search(is_bad=_any_field),
            "reads two fields of the property": _with("condition", lambda machine: machine.condition[:2]),
        },
    ),
    *planted(
        "guards",
        {
            "checks only the first guard": _each("guards", lambda guards: guards[:1]),
            "checks at most three guards": _each("guards", lambda guards: guards[:3]),
            "skips guards that test for 0": _each("guards", lambda guards: (term for term in guards if term[1])),
            "never fires a rule with no guard": _rules(lambda rule: rule.guards),
            "keeps one rule for each first guard": _with(
                "rules", lambda m: tuple({r.guards[:1]: r for r in m.rules}.values())
            ),
            "fires only the first enabled rule": Search(choose=lambda _, steps: steps[:1]),
            "fires at most three enabled rules": Search(choose=lambda _, steps: steps[:3]),
        },
    ),
    *planted(
        "updates",
        {
            "ignores decr": _amounts(lambda amount: max(amount, 0)),
            "takes decr as incr": _amounts(abs),
            "takes every incr as 1": _amounts(lambda amount: min(amount, 1)),
            "takes every decr as 1": _amounts(lambda amount: max(amount, -1)),
            "applies only the first assignment": _each("sets", lambda sets: sets[:1]),
            "applies at most three assignments": _each("sets", lambda sets: sets[:3]),
            "skips assignments of 0": _each("sets", lambda sets: (term for term in sets if term[1])),
            "clamps values at 0": Search(store=_numbers(lambda value: max(value, 0))),
            "keeps five bits of a value": Search(store=_numbers(lambda value: (value + 16) % 32 - 16)),
        },
    ),
    *planted(
        "the visited set",
        {
            "8-bit state hash": _checksum(8),
            "16-bit state hash": _checksum(16),
            "stores Python's hash() of a state": Search(key=lambda state: tuple(-2 if v == -1 else v for v in state)),
            "joins values with no separator": Search(key=lambda state: "".join(map(str, state))),
            "leaves out the last field": Search(key=lambda state: state[:-1]),
            "sorts a state's values": Search(key=lambda state: tuple(sorted(map(str, state)))),
            "packs values into four bits": Search(key=lambda state: tuple(map(_numbers(lambda v: v % 16), state))),
            "stops at a visited successor": Search(stops_at_visited=True),
        },
    ),
    *planted(
        "search limits",
        {
            "never checks the initial state": Search(checks_initial=False),
            "depth cap of 8": Search(max_depth=8),
            "depth cap of 32": Search(max_depth=32),
            "depth cap of 100": Search(max_depth=100),
            "cap of 1,000 states": Search(max_states=1000),
            "cap of 10,000 states": Search(max_states=10_000),
            "cap of 100,000 states": Search(max_states=100_000),
            "queue of 256 states drops the oldest": Search(max_queue=256),
            "stops at the first dead end": Search(at_dead_end="stop"),
            "reports a dead end as a violation": Search(at_dead_end="report"),
            "stops at a self-loop": Search(choose=lambda state, steps: list(takewhile(lambda s: s[1] != state, steps))),
        },
    ),
]
