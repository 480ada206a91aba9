"""Replays a trace: it must start in the initial state, follow the rules, and end in a bad state."""

from typing import Any

from ....basics.limits import TRACE_STEPS
from ....basics.text import show
from ...checked import Refusal
from ..model import Machine, Rule, State, matches
from . import diagnose
from .check import MachineCheck, Step
from .values import read_state

NO_TRACE = MachineCheck("missing", "no trace was given", "claims a violation but gives no trace")


def replay(machine: Machine, trace: Any) -> MachineCheck:
    if trace is None:
        return NO_TRACE
    if not isinstance(trace, list | tuple):
        reason = f"the trace is {show(trace)}, not a list of states or rule labels"
        return MachineCheck("wrong", "the trace is not a list", reason)
    by_labels = not trace or trace[0] is None or _label(machine, trace[0]) is not None
    # Entry 0 stands for the initial state if it is a state, or the null label that minicheck writes there.
    first_step = 0 if by_labels and (not trace or trace[0] is not None) else 1
    if len(trace) - first_step > TRACE_STEPS:
        reason = f"the trace has {len(trace) - first_step:,} steps; the limit is {TRACE_STEPS:,}"
        return MachineCheck("over_limit", "the trace is too long", reason)

    steps: list[Step] = []
    index = 0
    offered: State | None = None
    try:
        if not by_labels:
            offered = read_state(machine, trace[0])
            if offered != machine.initial:
                raise diagnose.wrong_start(machine, offered)
        state = machine.initial
        steps.append((None, state))
        for index in range(first_step, len(trace)):
            offered = None
            if by_labels:
                rule, state = _named_step(machine, state, trace[index])
            elif plain := _plain_step(machine, state, trace[index]):
                rule, state = plain
            else:
                offered = read_state(machine, trace[index])
                rule = _rule_between(machine, state, offered, trace[index])
                state = offered
            if rule.deltas and (field := rule.escaped_field(state)) is not None:
                offered = None if by_labels else state
                raise diagnose.out_of_bound(machine, rule, state, field)
            steps.append((rule.label, state))
    except Refusal as refusal:
        reason = f"step {len(steps)}: {refusal.reason}"
        return MachineCheck("wrong", refusal.cause, reason, (index,), steps, (refusal.label, offered), first_step - 1)

    if machine.is_bad(state):
        return MachineCheck("valid", steps=steps, length=len(steps))
    cause, reason, step = diagnose.wrong_end(machine, steps)
    entry = step + first_step - 1
    return MachineCheck("wrong", cause, reason, (entry,) if entry >= 0 else (), steps, None, first_step - 1)


def _label(machine: Machine, entry: Any) -> str | None:
    if type(entry) is dict and entry.keys() == {"label"} and machine.fields != ("label",):
        entry = entry["label"]
    return entry if isinstance(entry, str) else None


def _named_step(machine: Machine, state: State, entry: Any) -> tuple[Rule, State]:
    label = entry if type(entry) is str else _label(machine, entry)
    if label is None:
        raise Refusal("a step can't be read", f"expected a rule label, as in the other steps, but found {show(entry)}")
    rules = machine.rules_by_label.get(label, ())
    if len(rules) == 1 and matches(rules[0].guards, state):  # the usual case, in a trace of 100,000 steps too
        return rules[0], rules[0].apply(state)
    enabled = list(machine.successors(state, rules))
    if len(enabled) != 1:
        raise diagnose.unusable_label(machine, state, label, len(enabled))
    return enabled[0]


def _plain_step(machine: Machine, before: State, entry: Any) -> tuple[Rule, State] | None:
    """For a list of just the values that a rule gives, which needs no converting. The state is our own."""
    if type(entry) is list:
        offered = tuple(entry)
        for rule in machine.candidates(before):
            if matches(rule.guards, before) and (after := rule.apply(before)) == offered:
                return rule, after
    return None


def _rule_between(machine: Machine, before: State, after: State, entry: Any) -> Rule:
    """A label beside a state is only a hint of where to look first."""
    rules, hint = machine.candidates(before), None
    if isinstance(entry, dict) and isinstance(hint := entry.get("label"), str):
        rules = [*machine.rules_by_label.get(hint, ()), *rules]
    for rule in rules:
        if matches(rule.guards, before) and rule.apply(before) == after:
            return rule
    raise diagnose.no_such_step(machine, before, after, hint)
