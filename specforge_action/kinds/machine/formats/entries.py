"""Submission entries for what a checker found."""

from collections.abc import Iterable, Sequence

from ....basics.causes import Cause
from ...answer import Entry, unanswered
from ..evidence.check import Step
from ..model import Machine

LEAVES_BOUND = "a rule leaves the integer bound before any violation"
_MOST_VALUES = 100


def violation(machine: Machine, steps: Sequence[Step]) -> Entry:
    """Short traces are written as states, which specforge reads too. Long ones are far smaller as labels."""
    if len(steps) * len(machine.fields) > _MOST_VALUES and machine.labels_are_unique:
        return {"violated": True, "trace": [label for label, _ in steps[1:]]}
    return {"violated": True, "trace": machine.named_steps(steps)}


def follow(machine: Machine, numbers: Iterable[int]) -> Entry:
    """Takes each numbered rule that can fire, up to the first bad state. A run that has none stays a false claim."""
    state = machine.initial
    steps: list[Step] = [(None, state)]
    met_bound = False
    for number in [*numbers, len(machine.rules)]:
        if machine.is_bad(state):
            return violation(machine, steps)
        met_bound = met_bound or any(rule.escaped_field(after) is not None for rule, after in machine.successors(state))
        for rule, after in machine.successors(state, machine.rules[number : number + 1]):
            if after != state and rule.escaped_field(after) is None:
                steps.append((rule.label, after))
        state = steps[-1][1]
    if met_bound:
        return unanswered(Cause.UNDETERMINED, LEAVES_BOUND)
    return violation(machine, steps)
