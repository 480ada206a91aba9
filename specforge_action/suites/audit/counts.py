"""What can be counted in a spec without a search. None of it should say whether the task is violated."""

from collections import Counter
from collections.abc import Sequence

from ...kinds.machine.model import Machine, Value


def _spread(name: str, values: Sequence[float]) -> dict[str, float]:
    values = values or [0]
    return {f"least {name}": min(values), f"most {name}": max(values), f"total {name}": sum(values)}


def _number(value: Value) -> float:
    return value if isinstance(value, int) else 0


def counts(machine: Machine) -> dict[str, float]:
    rules = machine.rules
    amounts = [amount for rule in rules for _, amount in rule.deltas]
    literals = [_number(value) for rule in rules for _, value in (*rule.guards, *rule.sets)]
    found: dict[str, float] = {
        "fields": len(machine.fields),
        "rules": len(rules),
        "counters": len(machine.counters),
        "rules with no guard": sum(not rule.guards for rule in rules),
        "increments": sum(amount > 0 for amount in amounts),
        "decrements": sum(amount < 0 for amount in amounts),
        "negative values": sum(value < 0 for value in literals),
        "label characters": sum(len(rule.label) for rule in rules),
        "is a forbid": machine.forbids,
        "starts bad": machine.is_bad(machine.initial),
        **_spread("guards in a rule", [len(rule.guards) for rule in rules]),
        **_spread("updates in a rule", [len(rule.sets) + len(rule.deltas) for rule in rules]),
        **_spread("value", literals),
        **_spread("initial value", list(map(_number, machine.initial))),
    }
    widths = Counter(min(len(rule.guards), 5) for rule in rules)
    return found | {f"rules with {width} guards": widths[width] for width in range(1, 6)} | _property_counts(machine)


def _property_counts(machine: Machine) -> dict[str, float]:
    """For a `require`, the values that matter are the guards of the rules that could break it."""
    rules, watched = machine.rules, dict(machine.condition)
    terms = list(machine.condition)
    if not machine.forbids:
        terms = [term for rule in rules if any(field in watched for field, _ in rule.sets) for term in rule.guards]
    wanted = dict(terms)
    writers = [[rule for rule in rules if term in rule.sets] for term in terms]
    readers = [[rule for rule in rules if term in rule.guards] for term in terms]
    touching = [rule for each in writers + readers for rule in each]
    beside = [
        wanted[field] == value for rule in touching for field, value in rule.guards + rule.sets if field in wanted
    ]
    shared = Counter(field for each in writers for field in {field for rule in each for field, _ in rule.guards})
    return {
        "property fields": len(terms),
        "property counters": sum(field in machine.counters for field, _ in terms),
        "property values held at the start": sum(machine.initial[field] == value for field, value in terms),
        "property values agreeing in a rule": sum(beside),
        "property values clashing in a rule": len(beside) - sum(beside),
        "fields guarding several property values": sum(times > 1 for times in shared.values()),
        **_spread("property value", [_number(value) for _, value in terms]),
        **_spread("distance from the start", [abs(_number(v) - _number(machine.initial[f])) for f, v in terms]),
        **_spread("position of a property field", [field for field, _ in terms]),
        **_spread("writers of a property value", list(map(len, writers))),
        **_spread("readers of a property value", list(map(len, readers))),
        **_spread("guards on a property writer", [len(rule.guards) for each in writers for rule in each]),
        **_spread("updates in a property writer", [len(rule.sets) for each in writers for rule in each]),
        **_spread("guards on a property reader", [len(rule.guards) for each in readers for rule in each]),
    }
