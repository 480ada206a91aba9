"""Words for a fault that a checker has already found. Nothing here decides credit."""

from collections.abc import Sequence
from typing import Any

from ....basics.limits import INT_BOUND
from ....basics.text import count, did_you_mean, listing, shorten, show
from ...checked import Refusal
from ..model import Machine, Rule, State, Terms
from .check import MachineCheck, Step

GUARD_FAILS = "a step's guard doesn't hold"


def _unmet(terms: Terms, state: State) -> Terms:
    return tuple((field, value) for field, value in terms if state[field] != value)


def _actual(machine: Machine, terms: Terms, state: State) -> str:
    return listing(f"{machine.field_name(field)} is {show(state[field])}" for field, _ in terms)


def _needs(machine: Machine, rule: Rule, state: State) -> str:
    unmet = _unmet(rule.guards, state)
    return f"{shorten(rule.label)} needs {machine.describe(unmet)}, but {_actual(machine, unmet, state)}"


def wrong_start(machine: Machine, state: State) -> Refusal:
    unmet = _unmet(tuple(enumerate(machine.initial)), state)
    reason = f"the initial state has {machine.describe(unmet)}, but in the trace's first state "
    reason += _actual(machine, unmet, state)
    if any(after == state for _, after in machine.successors(machine.initial)):
        reason += ". That is one step later; put the initial state first"
    return Refusal("the trace doesn't start in the initial state", reason)


def out_of_bound(machine: Machine, rule: Rule, after: State, field: int) -> Refusal:
    reason = (
        f"{shorten(rule.label)} takes {machine.field_name(field)} to {show(after[field])}, "
        f"past the integer bound of ±{INT_BOUND}"
    )
    return Refusal("a step leaves the integer bound", reason, rule.label)


def unusable_label(machine: Machine, state: State, label: str, enabled: int) -> Refusal:
    rules = machine.rules_by_label.get(label)
    if not rules:
        reason = f"no rule is labelled {show(label)}{did_you_mean(label, machine.rules_by_label)}"
        return Refusal("a label names no rule", reason, label)
    if enabled:
        reason = f"{enabled} enabled rules are labelled {show(label)}; give states instead of labels"
        return Refusal("a label is ambiguous", reason, label)
    closest = min(rules, key=lambda rule: len(_unmet(rule.guards, state)))
    return Refusal(GUARD_FAILS, _needs(machine, closest, state), label)


def no_such_step(machine: Machine, before: State, after: State, hint: Any) -> Refusal:
    change = machine.describe_change(before, after)
    if not change:
        reason = "nothing changes, and no enabled rule leaves this state as it is"
        return Refusal("a step repeats a state", reason)
    changed = {field for field, value in enumerate(after) if value != before[field]}

    def distance(rule: Rule) -> tuple[bool, int, bool, int]:
        """Each guard that fails counts as a value that differs does, and so does another label than the step's."""
        written = {field for field, _ in (*rule.sets, *rule.deltas)}
        wrong, unmet = len(_unmet(tuple(enumerate(rule.apply(before))), after)), len(_unmet(rule.guards, before))
        is_other = hint in labels and rule.label != hint
        return written.isdisjoint(changed), wrong + unmet + is_other, is_other, wrong

    labels = list(machine.rules_by_label)
    rule = min(machine.rules, key=distance)
    wrong = _unmet(tuple(enumerate(rule.apply(before))), after)
    if not wrong:
        return Refusal(GUARD_FAILS, f"{_needs(machine, rule, before)} (the step changes {change})", rule.label)
    reason = (
        f"no rule changes {change}. The nearest, {shorten(rule.label)}, gives {machine.describe(wrong)}, "
        f"but in the trace {_actual(machine, wrong, after)}"
    )
    if _unmet(rule.guards, before):
        reason += f"; also, {_needs(machine, rule, before)}"
    return Refusal("a step matches no rule's update", reason, rule.label)


def wrong_end(machine: Machine, steps: Sequence[Step]) -> tuple[str, str, int]:
    """The cause, the reason and the step to look at, for a legal run that ends in a good state."""
    last = len(steps) - 1
    broken_at = next((number for number, (_, state) in enumerate(steps) if machine.is_bad(state)), None)
    if broken_at is not None:
        reason = (
            f"the property is broken at step {broken_at}, but the trace goes on to step {last}, where it holds. "
            f"End the trace at step {broken_at}"
        )
        return "the trace goes past the violation", reason, broken_at
    state = steps[-1][1]
    found = _actual(machine, _unmet(machine.condition, state), state) if machine.forbids else "that still holds"
    reason = f"the trace ends after {count(last, 'step')} with no violation: {machine.describe_property()}, but {found}"
    return "the trace ends before any violation", reason, last


def broken_step(
    machine: Machine, before: State, rule: Rule, cause: str, arrival: str, *where: str | int
) -> MachineCheck:
    """A proof is refuted by one step from a state that it allows."""
    after = rule.apply(before)
    change = machine.describe_change(before, after)
    reason = f"{cause}: from ({machine.describe_state(before)}), {shorten(rule.label)} changes {change}, {arrival}"
    return MachineCheck("wrong", cause, reason, where, ((None, before), (rule.label, after)))
