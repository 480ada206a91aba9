"""A checked trace, or the step that breaks a proof, as rows for any format to draw."""

from ...basics.text import listing, shorten, show
from ...task import Task
from .evidence.check import Check, StepRow
from .model import Machine, State


def _change(machine: Machine, before: State | None, after: State, most: int) -> str:
    if before is None:
        return machine.describe_state(after, most)
    pairs = enumerate(zip(before, after, strict=True))
    changes = (f"{machine.field_name(field)}: {show(old)} → {show(new)}" for field, (old, new) in pairs if old != new)
    return listing(changes, most) or "no change"


def step_rows(task: Task, check: Check, last: int, most_fields: int = 12) -> list[StepRow]:
    """The last few steps, ending with the one that fails."""
    steps = [*check.steps, *([check.refused] if check.refused else [])]
    if not steps:
        return list(check.frames[-last:]) if last else []
    machine, rows = task.machine, []
    for number in range(max(0, len(steps) - last), len(steps)):
        label, state = steps[number]
        before = steps[number - 1][1] if number else None
        change = "can't be taken" if state is None else _change(machine, before, state, most_fields)
        first = "(start)" if state == machine.initial or check.refused else "(a state that the proof allows)"
        rule = shorten(label or ("(no rule)" if number else first))
        rows.append(StepRow(number, rule, change, check.valid or number < len(steps) - 1))
    return rows
