"""A spec and one of its properties, in the form that the checkers work on."""

import copy
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ...basics.limits import INT_BOUND
from ...basics.text import listing, shorten, show

Value = int | float | str | None
State = tuple[Value, ...]
Terms = tuple[tuple[int, Value], ...]
Spec = dict[str, Any]

SPEC_KEYS = ("name", "fields", "initial", "transitions", "invariants", "goal", "candidate")
RULE_KEYS = ("label", "when", "set")
COUNTER_VALUES = tuple(range(-INT_BOUND, INT_BOUND + 1))


def matches(terms: Terms, state: State) -> bool:
    for field, value in terms:  # noqa: SIM110 (the hottest loop in scoring; all() takes three times as long)
        if state[field] != value:
            return False
    return True


class Rule(NamedTuple):
    """Fields are positions in the state."""

    label: str
    guards: Terms
    sets: Terms
    deltas: tuple[tuple[int, int], ...]

    def apply(self, state: State) -> State:
        """The next state, which may lie outside the integer bound."""
        after = list(state)
        for field, value in self.sets:
            after[field] = value
        for field, amount in self.deltas:
            current = state[field]
            if type(current) is int:  # as in minicheck, only integers count
                after[field] = current + amount
        return tuple(after)

    def escaped_field(self, after: State) -> int | None:
        """The field that this rule carried out of the bound to reach `after`, if any."""
        for field, _ in self.deltas:
            value = after[field]
            if type(value) is int and abs(value) > INT_BOUND:
                return field
        return None


class Machine:
    """Holds no answer key, so it is safe to hand to solvers. The spec must be valid.

    With no property, no state is bad, and only its runs of events matter.
    """

    def __init__(self, spec: Spec, property_name: str = "") -> None:
        self.spec = spec
        self.property_name = property_name
        self.fields: tuple[str, ...] = tuple(spec["fields"])
        self.position = {name: index for index, name in enumerate(self.fields)}
        self.initial: State = tuple(spec["initial"][name] for name in self.fields)
        self.rules = tuple(self._rule(index, rule) for index, rule in enumerate(spec["transitions"]))
        self._read_condition()

    def with_condition(self, condition: dict[str, dict[str, Any]]) -> "Machine":
        """The same rules, which are not compiled again, with this as their property."""
        other = copy.copy(self)
        other.spec = self.spec | {"invariants": self.spec["invariants"] | {self.property_name: condition}}
        other._read_condition()
        return other

    def _read_condition(self) -> None:
        ((kind, condition),) = (self.spec.get("invariants") or {}).get(self.property_name, {"require": {}}).items()
        self.forbids: bool = kind == "forbid"
        self.condition = self._terms(condition)

    def _terms(self, values: dict[str, Any]) -> Terms:
        return tuple((self.position[name], value) for name, value in values.items() if not isinstance(value, dict))

    def _rule(self, index: int, rule: dict[str, Any]) -> Rule:
        updates = rule.get("set") or {}
        deltas = tuple(
            (self.position[name], update.get("incr", 0) - update.get("decr", 0))
            for name, update in updates.items()
            if isinstance(update, dict)
        )
        return Rule(rule.get("label", f"t{index}"), self._terms(rule.get("when") or {}), self._terms(updates), deltas)

    def is_bad(self, state: State) -> bool:
        return matches(self.condition, state) == self.forbids

    def successors(self, state: State, among: Iterable[Rule] | None = None) -> Iterator[tuple[Rule, State]]:
        """Each enabled rule, in order, with the state that it gives. That state may lie outside the integer bound."""
        for rule in self.candidates(state) if among is None else among:
            if matches(rule.guards, state):
                yield rule, rule.apply(state)

    def candidates(self, state: State) -> Sequence[Rule]:
        """The rules, in order, less those that the most tested field rules out."""
        field, by_value, untested = self._index
        return by_value.get(state[field], untested)

    @cached_property
    def _index(self) -> tuple[int, dict[Value, list[Rule]], list[Rule]]:
        tested = [field for rule in self.rules for field, _ in rule.guards]
        chosen = Counter(tested).most_common(1)[0][0] if tested else 0
        by_value: dict[Value, list[Rule]] = {}
        untested: list[Rule] = []
        for rule in self.rules:
            if chosen in (wanted := dict(rule.guards)):
                if wanted[chosen] not in by_value:
                    by_value[wanted[chosen]] = list(untested)
                by_value[wanted[chosen]].append(rule)
            else:
                for rules in (untested, *by_value.values()):
                    rules.append(rule)
        return chosen, by_value, untested

    @cached_property
    def rules_by_label(self) -> dict[str, list[Rule]]:
        found: dict[str, list[Rule]] = {}
        for rule in self.rules:
            found.setdefault(rule.label, []).append(rule)
        return found

    @property
    def labels_are_unique(self) -> bool:
        return len(self.rules_by_label) == len(self.rules)

    @cached_property
    def counters(self) -> frozenset[int]:
        return frozenset(field for rule in self.rules for field, _ in rule.deltas)

    @cached_property
    def codes(self) -> tuple[dict[Value, int], ...]:
        """Each field's domain, numbered. A counter's integers come first, in order, so codes add like values.

        The AIGER export shows these numbers, and stored witnesses rest on it, so they can't change.
        """
        values = [
            [*(COUNTER_VALUES if field in self.counters else ()), start] for field, start in enumerate(self.initial)
        ]
        for rule in self.rules:
            for field, value in rule.sets:
                values[field].append(value)
        return tuple({value: code for code, value in enumerate(dict.fromkeys(domain))} for domain in values)

    @cached_property
    def own_values(self) -> tuple[dict[Value, Value], ...]:
        """For each field, the value of its domain that something equal stands for, as `1` for `1.0`."""
        return tuple({value: value for value in codes} for codes in self.codes)

    @cached_property
    def domains(self) -> tuple[tuple[Value, ...], ...]:
        return tuple(tuple(codes) for codes in self.codes)

    @cached_property
    def value_types(self) -> tuple[frozenset[type], ...]:
        return tuple(frozenset(map(type, domain)) for domain in self.domains)

    def named(self, state: State) -> dict[str, Value]:
        return dict(zip(self.fields, state, strict=True))

    def named_steps(self, steps: Iterable[tuple[str | None, State]]) -> list[dict[str, Any]]:
        """A trace as minicheck writes it."""
        return [{"label": label, "state": self.named(state)} for label, state in steps]

    def field_name(self, field: int) -> str:
        return shorten(self.fields[field], 40)

    def describe(self, terms: Terms, most: int = 12) -> str:
        return listing((f"{self.field_name(field)} = {show(value)}" for field, value in terms), most)

    def describe_state(self, state: State, most: int = 12) -> str:
        return self.describe(tuple(enumerate(state)), most)

    def describe_watched(self, state: State) -> str:
        """Its values for the fields that the property names."""
        return self.describe(tuple((field, state[field]) for field, _ in self.condition))

    def describe_change(self, before: State, after: State) -> str:
        return listing(
            f"{self.field_name(field)} from {show(old)} to {show(new)}"
            for field, (old, new) in enumerate(zip(before, after, strict=True))
            if old != new
        )

    def describe_property(self) -> str:
        verb = "forbids" if self.forbids else "requires"
        return f"{shorten(self.property_name, 40)} {verb} {self.describe(self.condition)}"


def without_notes(spec: Spec) -> Spec:
    """The parts that decide what a machine does, and the name."""
    rules = [{key: value for key, value in rule.items() if key in RULE_KEYS} for rule in spec["transitions"]]
    return {key: value for key, value in spec.items() if key in SPEC_KEYS} | {"transitions": rules}
