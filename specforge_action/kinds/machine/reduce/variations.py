"""Changes to a small machine that should make no difference to a solver. Each says what it means if one does."""

from collections.abc import Iterator

from ....basics.text import count, listing, shorten, show
from ...protocol import Variation
from ..model import Spec
from .edits import (
    Labelled,
    large_numbers,
    mapped,
    nearer_zero,
    plain_names,
    recoded,
    values_of,
    with_rules,
    without_fields,
)

_FEW = 4


def _unread_fields(task: Labelled) -> Iterator[Variation[Spec]]:
    machine = task.machine
    read = {field for terms in (machine.condition, *(rule.guards for rule in machine.rules)) for field, _ in terms}
    written = {field for rule in machine.rules for field, _ in (*rule.sets, *rule.deltas)}
    unread = [field for field in range(len(machine.fields)) if field not in read]
    for field in unread[::-1][:_FEW]:
        name, size = machine.fields[field], len(machine.fields)
        how = "never read" if field in written else "never used"
        sentence = f"Field {machine.field_name(field)} is {how}, but without it the solver is right."
        if len(unread) > _FEW:
            sentence = (
                f"It fails with {size:,} fields, but not with {size - 1:,}, though {len(unread):,} are never read."
            )
        yield Variation(without_fields(task.spec, [name]), sentence)


def _values(task: Labelled) -> Iterator[Variation[Spec]]:
    spec = task.spec
    for field, name in enumerate(spec["fields"][: 4 * _FEW]):
        shown, values = task.machine.field_name(field), values_of(spec, name)
        others = [(value, nearer_zero(value)) for value in large_numbers(spec, name)]
        unused = next(number for number in range(len(values) + 1) if number not in values)
        others += [(value, unused) for value in values if type(value) is not int]
        for value, other in others[:_FEW]:
            if other not in values:
                sentence = f"It fails for {shown} = {show(value)}, but not for {other}."
                yield Variation(recoded(spec, {name: {repr(value): other}}), sentence)
        if any(type(value) is bool for value in values):
            numbers = {repr(value): number for number, value in enumerate(values)}
            sentence = f"It fails when {shown} holds {listing(map(show, values), _FEW)}, but not with numbers instead."
            yield Variation(recoded(spec, {name: numbers}), sentence)


def _increments(task: Labelled) -> Iterator[Variation[Spec]]:
    rules = task.spec["transitions"]
    for number, rule in enumerate(task.machine.rules[: 4 * _FEW]):
        for field, amount in rule.deltas:
            name, shown = task.machine.fields[field], task.machine.field_name(field)
            ((verb, written),) = rules[number]["set"][name].items()
            before = dict(rule.guards).get(field, task.machine.initial[field])
            others: list[tuple[object, str]] = [
                (before + amount if type(before) is int else before, "it assigns the result")
            ]
            if written < 0:
                others.insert(0, ({"incr" if amount > 0 else "decr": abs(amount)}, "that is written without a minus"))
            for update, how in others:
                changed = rules[number] | {"set": rules[number]["set"] | {name: update}}
                sentence = (
                    f"It fails when {shorten(rule.label, 40)} has {verb} {written} for {shown}, but not when {how}."
                )
                yield Variation(with_rules(task.spec, [*rules[:number], changed, *rules[number + 1 :]]), sentence)


def _idle_rules(task: Labelled) -> Iterator[Variation[Spec]]:
    rules = task.spec["transitions"]
    for number, rule in list(enumerate(task.machine.rules))[::-1][: 2 * _FEW] if len(rules) > 1 else ():
        sentence = f"The verdict doesn't depend on rule {shorten(rule.label, 40)}, but without it the solver is right."
        if len(rules) > 2 * _FEW:
            sentence = f"It fails with {count(len(rules), 'rule')}, but not with one fewer."
        yield Variation(with_rules(task.spec, [*rules[:number], *rules[number + 1 :]]), sentence)


def _other_invariants(task: Labelled) -> Iterator[Variation[Spec]]:
    invariants = task.spec["invariants"]
    if len(invariants) > 1:
        only = task.spec | {"invariants": {task.property_name: invariants[task.property_name]}}
        yield Variation(only, "Only one invariant counts, but without the others the solver is right.")


def _names(task: Labelled) -> Iterator[Variation[Spec]]:
    plainest = next(plain_names(task))
    if plainest["fields"] != task.spec["fields"]:
        names = listing(map(show, task.spec["fields"]), _FEW)
        renamed = mapped(
            task.spec, lambda values: {plainest["fields"][task.machine.position[key]]: v for key, v in values.items()}
        )
        yield Variation(renamed, f"It fails with the field names {names}, but not with plain ones.")
    if not task.machine.labels_are_unique:
        rules = [rule | {"label": f"r{number}"} for number, rule in enumerate(task.spec["transitions"], 1)]
        yield Variation(
            with_rules(task.spec, rules), "It fails when rules share a label, but not when each has its own."
        )


def _order(task: Labelled) -> Iterator[Variation[Spec]]:
    for key, parts in (("transitions", "rules"), ("fields", "fields")):
        if len(task.spec[key]) > 1:
            yield Variation(
                task.spec | {key: task.spec[key][::-1]}, f"With the {parts} in the opposite order, the solver is right."
            )


# The most telling first.
VARIATIONS = (_other_invariants, _names, _unread_fields, _values, _increments, _idle_rules, _order)
