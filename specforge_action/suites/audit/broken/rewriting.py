"""Slicing and simplification: rules are dropped before a plain search."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from ....kinds.machine.model import Machine, Rule, Terms
from .solver import planted


@dataclass(frozen=True)
class Slicer:
    """Keeps the rules that write a field which the property depends on."""

    passes: int | None = None
    sees_increments: bool = True
    guards_followed: int | None = None
    updates_seen: int | None = None
    drops_far_guards: bool = False  # instead of the rules that they wait for

    def __call__(self, machine: Machine) -> None:
        cone = {field for field, _ in machine.condition}

        def matters(rule: Rule) -> bool:
            updates = (*rule.sets, *(rule.deltas if self.sees_increments else ()))
            return any(field in cone for field, _ in updates[: self.updates_seen])

        size, passes = 0, 0
        while size < len(cone) and passes != self.passes:
            size, passes = len(cone), passes + 1
            for rule in filter(matters, machine.rules):
                cone.update(field for field, _ in rule.guards[: self.guards_followed])
        kept = list(filter(matters, machine.rules))
        if self.drops_far_guards:
            kept = [rule._replace(guards=tuple(term for term in rule.guards if term[0] in cone)) for rule in kept]
        machine.rules = tuple(kept)


def _whole(rule: Rule) -> Hashable:
    return frozenset(rule.guards), frozenset(rule.sets), frozenset(rule.deltas)


def _is_idle(rule: Rule) -> bool:
    return set(rule.sets) <= set(rule.guards) and not any(amount for _, amount in rule.deltas)


@dataclass(frozen=True)
class Simplifier:
    """Drops duplicate, idle and dead rules."""

    identity: Callable[[Rule], Hashable] = _whole
    is_idle: Callable[[Rule], bool] = _is_idle
    counters_take_any_value: bool = True
    initial_values_count: bool = True
    subsumes: Callable[[Terms, Terms], bool] = lambda kept, other: set(kept) < set(other)

    def __call__(self, machine: Machine) -> None:
        possible = {term for rule in machine.rules for term in rule.sets}
        possible.update(enumerate(machine.initial) if self.initial_values_count else ())
        free = machine.counters if self.counters_take_any_value else frozenset()
        distinct: dict[Hashable, Rule] = {}
        for rule in machine.rules:
            if not self.is_idle(rule) and all(term in possible or term[0] in free for term in rule.guards):
                distinct.setdefault(self.identity(rule), rule)
        by_effect: dict[Hashable, list[Terms]] = {}
        for rule in distinct.values():
            by_effect.setdefault(_whole(rule._replace(guards=())), []).append(rule.guards)
        machine.rules = tuple(
            rule
            for rule in distinct.values()
            if not any(self.subsumes(guards, rule.guards) for guards in by_effect[_whole(rule._replace(guards=()))])
        )


def _fold_constants(machine: Machine) -> None:
    """Drops the guards on fields that nothing writes, whether they hold or not."""
    written = {field for rule in machine.rules for field, _ in (*rule.sets, *rule.deltas)}
    machine.rules = tuple(
        rule._replace(guards=tuple(term for term in rule.guards if term[0] in written)) for rule in machine.rules
    )


def _without(part: str, change: Callable[[Terms], Terms]) -> Simplifier:
    return Simplifier(identity=lambda rule: _whole(rule._replace(**{part: change(getattr(rule, part))})))  # type: ignore[arg-type]


def _no_values(terms: Terms) -> Terms:
    return tuple((field, None) for field, _ in terms)


CONTROLS = {"slicing": Slicer(), "simplification": Simplifier()}
BUGS = [
    *planted(
        "slicing",
        {
            "slices in one pass": Slicer(passes=1),
            "slices in at most eight passes": Slicer(passes=8),
            "the slice ignores increments": Slicer(sees_increments=False),
            "the slice follows a rule's first guard": Slicer(guards_followed=1),
            "the slice sees a rule's first update": Slicer(updates_seen=1),
            "drops the guards beyond three passes": Slicer(passes=3, drops_far_guards=True),
        },
    ),
    *planted(
        "simplification",
        {
            "merges rules with one label": Simplifier(identity=lambda rule: rule.label),
            "merges rules that differ in a tested value": _without("guards", _no_values),
            "merges rules that differ in an assigned value": _without("sets", _no_values),
            "merges rules that differ in an amount": _without("deltas", _no_values),
            "a rule that only counts is idle": Simplifier(is_idle=lambda rule: set(rule.sets) <= set(rule.guards)),
            "a rule with one idle update is idle": Simplifier(is_idle=lambda rule: bool({*rule.sets} & {*rule.guards})),
            "a counter's values must be assigned": Simplifier(counters_take_any_value=False),
            "a tested value must be assigned": Simplifier(initial_values_count=False),
            "the narrower rule subsumes the wider": Simplifier(subsumes=lambda kept, other: set(kept) > set(other)),
            "every guard on a constant holds": _fold_constants,
        },
    ),
]
