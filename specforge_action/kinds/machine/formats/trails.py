"""A counterexample that SPIN, Rumur or TLC printed, as a trace. Every step and every value in it must be right."""

import re
from collections.abc import Mapping

from ....basics.causes import Cause
from ....basics.limits import INT_BOUND
from ....basics.text import shorten, show
from ...answer import Entry, unanswered
from ...translation import ToolResult, Trail
from ..evidence.check import Step
from ..evidence.replay import replay
from ..model import Machine, State, matches
from .entries import LEAVES_BOUND, violation
from .numbering import Numbering


class _Misprint(Exception):
    """Its text says what is wrong with the trail's next step. `step` is that step, if a trace can show it."""

    def __init__(self, why: str, step: Step | None = None) -> None:
        super().__init__(why)
        self.step = step


def lift_trail(machine: Machine, rule_number: str, result: ToolResult) -> Entry:
    """`rule_number` is a pattern that finds it in a step."""
    if not result.violated or result.trail is None:
        return {"violated": bool(result.violated)}
    found = (re.search(rule_number, step) for step in result.trail.steps)
    steps: list[Step] = []
    try:
        is_within_bound = _walk(Numbering(machine), [int(each[1]) for each in found if each], result.trail, steps)
    except _Misprint as misprint:
        return _bad_trace(machine, steps, misprint)
    end = steps[-1][1]
    # SPIN prints nothing for a step that would leave the bound.
    could_leave = any(rule.escaped_field(after) is not None for rule, after in machine.successors(end))
    if not machine.is_bad(end) and (could_leave or not is_within_bound):
        return unanswered(Cause.UNDETERMINED, LEAVES_BOUND)
    return violation(machine, steps)


def _walk(names: Numbering, numbers: list[int], trail: Trail, steps: list[Step]) -> bool:
    """Adds each step that is right to `steps`. False if the trail ends with a step out of the bound."""
    machine = names.machine
    step: Step = (None, machine.initial)
    for position, number in enumerate([None, *numbers]):
        if number is not None:
            if number >= len(machine.rules):
                raise _Misprint(f"the model has no rule {number}")
            rule, before = machine.rules[number], steps[-1][1]
            step = (rule.label, rule.apply(before))
            if not matches(rule.guards, before):
                raise _Misprint(f"the rule {shorten(rule.label)} is not enabled", step)
            if rule.escaped_field(step[1]) is not None:
                return False
        _compare(names, step, trail.states.get(position, {}))
        if position == len(numbers):
            _compare(names, step, trail.last_state)
        steps.append(step)
    return True


def _compare(names: Numbering, step: Step, printed: Mapping[str, str]) -> None:
    label, state = step
    for field, name in enumerate(names.fields if printed else ()):
        right = str(names.number(field, state[field]))
        if (text := printed.get(name, right)) != right:
            why = f"it gives {name} as {show(text)}, but that is {right}"
            raise _Misprint(why, (label, _as_printed(names, state, field, text)))


def _as_printed(names: Numbering, state: State, field: int, text: str) -> State:
    values = (*names.machine.domains[field], *range(-INT_BOUND, INT_BOUND + 1))
    meant = (value for value in values if str(names.number(field, value)) == text)
    return (*state[:field], next(meant, shorten(text)), *state[field + 1 :])


def _bad_trace(machine: Machine, steps: list[Step], misprint: _Misprint) -> Entry:
    """As a trace if that breaks at the same step, so that reports can draw it. Another rule may explain the step."""
    if misprint.step:
        trace = machine.named_steps([*steps, misprint.step])
        if replay(machine, trace).refused:
            return {"violated": True, "trace": trace}
    return {"violated": True, "witness_error": f"step {len(steps)}: {misprint}"}
