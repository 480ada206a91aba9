"""Ways to make a spec smaller or plainer. Each gives candidates, boldest first, and knows nothing of any solver."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any, NamedTuple, TypeVar

from ...chunks import chunks
from ...key import Key
from ..key import steps_of
from ..model import RULE_KEYS, Machine, Spec


class Labelled(NamedTuple):
    machine: Machine
    key: Key

    @property
    def spec(self) -> Spec:
        return self.machine.spec

    @property
    def property_name(self) -> str:
        return self.machine.property_name


T = TypeVar("T")
Values = dict[str, Any]
Edit = Callable[[Labelled], Iterator[Spec]]
_FEW = 12  # rules, below which the costlier edits are tried


def size(spec: Spec) -> tuple[int, ...]:
    """What every accepted edit must lower, so that shrinking ends."""
    rules, conditions = spec["transitions"], [each for both in spec["invariants"].values() for each in both.values()]
    parts = [spec["initial"], *conditions, *(rule.get(key) or {} for rule in rules for key in ("when", "set"))]
    values = [value for part in parts for value in part.values()]
    amounts = [abs(amount) for value in values if isinstance(value, dict) for amount in value.values()]
    numbers = sum(2 * abs(value) + (value < 0) for value in values if type(value) is int)
    odd = sum(not isinstance(value, dict) and type(value) is not int for value in values)
    return (
        len(rules),
        len(spec["fields"]),
        len(values),
        len(amounts),
        odd,
        numbers + sum(amounts),
        len(json.dumps(spec)),
    )


def _chunks(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return chunks(items, from_whole=False)


def _condition(task: Labelled) -> tuple[str, Values]:
    ((kind, values),) = task.spec["invariants"][task.property_name].items()
    return kind, values


def _watching(task: Labelled, values: Values, kind: str = "") -> Spec:
    return task.spec | {
        "invariants": task.spec["invariants"] | {task.property_name: {kind or _condition(task)[0]: values}}
    }


def with_rules(spec: Spec, rules: Iterable[Values]) -> Spec:
    """A spec needs a rule, so one that changes nothing stands in for none."""
    idle = {"set": {name: spec["initial"][name] for name in spec["fields"][:1]}}
    return spec | {"transitions": [rule for rule in rules if rule["set"]] or [idle]}


def mapped(spec: Spec, change: Callable[[Values], Values]) -> Spec:
    """With `change` applied wherever fields are given values."""
    rules = [
        rule | {key: change(rule[key]) for key in ("when", "set") if rule.get(key)} for rule in spec["transitions"]
    ]
    invariants = {
        name: {kind: change(values) for kind, values in each.items()} for name, each in spec["invariants"].items()
    }
    fields = list(change({name: spec["initial"][name] for name in spec["fields"]}))
    kept = {name: each for name, each in invariants.items() if all(each.values())}
    return with_rules(spec | {"fields": fields, "initial": change(spec["initial"]), "invariants": kept}, rules)


def trace_rules(task: Labelled) -> list[int]:
    machine, numbers = task.machine, {id(rule): number for number, rule in enumerate(task.machine.rules)}
    states = [(step["label"], tuple(step["state"].values())) for step in steps_of(task.key)]
    return [
        next(
            numbers[id(rule)]
            for rule, reached in machine.successors(before, machine.rules_by_label[label])
            if reached == after
        )
        for (_, before), (label, after) in pairwise(states)
    ]


def drop_extras(task: Labelled) -> Iterator[Spec]:
    """Other invariants, notes, and the rules that the counterexample doesn't take."""
    spec = task.spec
    rules = [{key: rule[key] for key in RULE_KEYS if rule.get(key)} for rule in spec["transitions"]]
    core = {
        "fields": spec["fields"],
        "initial": {name: spec["initial"][name] for name in spec["fields"]},
        "transitions": rules,
    }
    yield core | {"invariants": {task.property_name: spec["invariants"][task.property_name]}}
    for name in list(spec["invariants"])[:_FEW]:
        yield spec | {"invariants": {key: each for key, each in spec["invariants"].items() if key != name}}
    if task.key.violated:
        yield with_rules(spec, (spec["transitions"][number] for number in sorted(set(trace_rules(task)))))


def without_fields(spec: Spec, names: Sequence[str]) -> Spec:
    return mapped(spec, lambda values: {name: value for name, value in values.items() if name not in names})


def drop_fields(task: Labelled) -> Iterator[Spec]:
    return (without_fields(task.spec, chunk) for chunk in _chunks(task.spec["fields"]))


def drop_rules(task: Labelled) -> Iterator[Spec]:
    rules = task.spec["transitions"]
    for chunk in _chunks(range(len(rules))):
        yield with_rules(task.spec, (rule for number, rule in enumerate(rules) if number not in chunk))


def shorten_the_run(task: Labelled) -> Iterator[Spec]:
    """Starts later, or stops sooner, along the counterexample; and drops the rules that it then doesn't take."""
    states, taken = [step["state"] for step in steps_of(task.key)], trace_rules(task)
    rules, (_, watched) = task.spec["transitions"], _condition(task)
    cut = len(taken)
    while cut:
        for spec, kept in (
            (task.spec | {"initial": states[cut]}, taken[cut:]),
            (_watching(task, {name: states[-1 - cut][name] for name in watched}, "forbid"), taken[:-cut]),
            (_watching(task, states[-1 - cut], "forbid"), taken[:-cut]),
        ):
            unused = set(taken) - set(kept)
            yield with_rules(spec, (rule for number, rule in enumerate(rules) if number not in unused))
        cut //= 2


def skip_a_rule(task: Labelled) -> Iterator[Spec]:
    """Takes a rule as already done, or watches for what it waits for, in place of what it does."""
    spec, (kind, watched) = task.spec, _condition(task)
    for number, rule in enumerate(spec["transitions"] if len(spec["transitions"]) <= 4 * _FEW else ()):
        rest = [other for at, other in enumerate(spec["transitions"]) if at != number]
        if rule.get("when") and rule["set"].keys() & watched.keys():
            others = {name: value for name, value in watched.items() if name not in rule["set"] and kind == "forbid"}
            yield with_rules(_watching(task, rule["when"] | others, "forbid"), rest)
        for _, after in task.machine.successors(task.machine.initial, [task.machine.rules[number]]):
            yield with_rules(spec | {"initial": task.machine.named(after)}, rest)


def join_steps(task: Labelled) -> Iterator[Spec]:
    """Two rules that the counterexample takes in a row become one."""
    rules, taken = task.spec["transitions"], trace_rules(task)
    states = [step["state"] for step in steps_of(task.key)]
    for at, (first, second) in enumerate(pairwise(taken) if len(taken) <= 4 * _FEW else ()):
        when = {
            name: value for name, value in (rules[second].get("when") or {}).items() if name not in rules[first]["set"]
        }
        both = {name: states[at + 2][name] for name in rules[first]["set"].keys() & rules[second]["set"].keys()}
        joined = rules[first] | {
            "when": when | (rules[first].get("when") or {}),
            "set": rules[first]["set"] | rules[second]["set"] | both,
        }
        yield with_rules(task.spec, (joined if n == first else rule for n, rule in enumerate(rules) if n != second))


def drop_terms(task: Labelled) -> Iterator[Spec]:
    rules, (_, watched) = task.spec["transitions"], _condition(task)
    for names in _chunks(list(watched)):
        yield _watching(task, {name: value for name, value in watched.items() if name not in names})
    terms = [
        (number, key, name)
        for key in ("when", "set")
        for number, rule in enumerate(rules)
        for name in rule.get(key) or ()
    ]
    for chunk in map(set, _chunks(terms)):
        yield with_rules(
            task.spec,
            (
                rule
                | {
                    key: {n: v for n, v in rule[key].items() if (number, key, n) not in chunk}
                    for key in ("when", "set")
                    if rule.get(key)
                }
                for number, rule in enumerate(rules)
            ),
        )


def values_of(spec: Spec, field: str) -> list[Any]:
    found: dict[str, Any] = {}

    def note(values: Values) -> Values:
        found.update(
            {repr(values[field]): values[field]} if field in values and not isinstance(values[field], dict) else {}
        )
        return values

    mapped(spec | {"transitions": [{"set": spec["initial"]}, *spec["transitions"]]}, note)
    return list(found.values())


def recoded(spec: Spec, codes: dict[str, dict[str, Any]]) -> Spec:
    """`codes` maps each field, and the `repr` of a value, to its new value."""
    return mapped(spec, lambda values: {name: codes.get(name, {}).get(repr(v), v) for name, v in values.items()})


def plainer_amounts(task: Labelled) -> Iterator[Spec]:
    """An assignment for an increment, if its guard shows the result; otherwise an increment by one."""
    rules = task.spec["transitions"]
    for number, rule in enumerate(task.machine.rules if len(rules) <= 4 * _FEW else ()):
        for field, amount in rule.deltas:
            name, before = task.machine.fields[field], dict(rule.guards).get(field, task.machine.initial[field])
            for update in (before + amount if type(before) is int else before, {"incr" if amount > 0 else "decr": 1}):
                changed = rules[number] | {"set": rules[number]["set"] | {name: update}}
                yield with_rules(task.spec, [*rules[:number], changed, *rules[number + 1 :]])


def plainer_values(task: Labelled) -> Iterator[Spec]:
    """0, 1, 2... for each field's values, in the order they appear; a counter's only move together."""
    spec, counters = task.spec, {task.machine.fields[field] for field in task.machine.counters}
    codes = {}
    for name in spec["fields"]:
        values, start = values_of(spec, name), spec["initial"][name]
        shifted = {repr(value): value - start for value in values if type(value) is int and type(start) is int}
        codes[name] = shifted if name in counters else {repr(value): code for code, value in enumerate(values)}
    for names in [list(codes), *_chunks(list(codes))]:
        yield recoded(spec, {name: codes[name] for name in names})


def smaller_numbers(task: Labelled) -> Iterator[Spec]:
    """Where a number can't be made plain, this finds how small it can be."""
    spec = task.spec
    for name in spec["fields"] if len(spec["transitions"]) <= _FEW else ():
        for value in large_numbers(spec, name):
            for smaller in (int(value / 2), int(value * 3 / 4), nearer_zero(value)):
                yield recoded(spec, {name: {repr(value): smaller}})


def large_numbers(spec: Spec, field: str) -> list[int]:
    """Those that are larger than numbering the field's values from 0 would make them."""
    values = values_of(spec, field)
    return [value for value in values if type(value) is int and not 0 <= value < len(values)]


def nearer_zero(number: int) -> int:
    return number - 1 if number > 0 else number + 1


def merge_values(task: Labelled) -> Iterator[Spec]:
    """Two values of a field become one, which may leave a rule with nothing to do."""
    for name in task.spec["fields"] if len(task.spec["transitions"]) <= _FEW else ():
        for kept, gone in combinations(values_of(task.spec, name)[:_FEW], 2):
            merged = recoded(task.spec, {name: {repr(gone): kept}})
            yield with_rules(merged, (rule for rule in merged["transitions"] if rule["set"] != rule.get("when")))


def plain_names(task: Labelled) -> Iterator[Spec]:
    """Only the first that works is taken, so these need not be smaller."""
    spec, letters = task.spec, "abcdefghijklmnopqrstuvwxyz"
    names = {
        name: letters[at] if len(spec["fields"]) <= len(letters) else f"f{at}" for at, name in enumerate(spec["fields"])
    }
    renamed = mapped(spec, lambda values: {names[name]: value for name, value in values.items()})
    for fields in (renamed, spec):
        rules = [{key: rule[key] for key in RULE_KEYS if rule.get(key)} for rule in fields["transitions"]]
        labelled = [{"label": ""} | rule | {"label": f"r{number + 1}"} for number, rule in enumerate(rules)]
        yield from (fields | {"transitions": each} for each in (labelled, rules))


EDITS: tuple[Edit, ...] = (
    drop_extras,
    drop_fields,
    shorten_the_run,
    drop_rules,
    skip_a_rule,
    join_steps,
    drop_terms,
    plainer_amounts,
    plainer_values,
    merge_values,
    smaller_numbers,
)
