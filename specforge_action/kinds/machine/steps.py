"""A checked trace, or the step that breaks a proof, as rows for any format to draw."""

from ...basics.text import listing, shorten, show
from ..checked import Checked, StepRow, Steps
from .evidence.check import MachineCheck
from .model import Machine, State


def drawable(machine: Machine, check: MachineCheck, part: str) -> Checked:
    steps = MachineSteps(machine, check) if check.steps or check.refused else None
    return Checked(check.status, check.cause, check.reason, part, check.where, check.length, steps)


class MachineSteps(Steps):
    columns = ("Step", "Rule", "Changed fields")
    is_chain = True

    def __init__(self, machine: Machine, check: MachineCheck) -> None:
        self._machine, self._check, self.first_entry = machine, check, check.start_entry

    def actions(self) -> list[str | None]:
        check = self._check
        return [label for label, _ in [*check.steps[1:], *filter(None, [check.refused])]]

    def rows(self, last: int, most_names: int = 12) -> list[StepRow]:
        check, rows = self._check, []
        steps = [*check.steps, *filter(None, [check.refused])]
        for number in range(max(0, len(steps) - last), len(steps)):
            label, state = steps[number]
            before = steps[number - 1][1] if number else None
            change = "can't be taken" if state is None else self._change(before, state, most_names)
            action = shorten(label or self._unlabelled(number, state))
            rows.append(StepRow(number, action, change, check.valid or number < len(steps) - 1))
        return rows

    def _unlabelled(self, number: int, state: State | None) -> str:
        if number:
            return "(no rule)"
        return "(start)" if state == self._machine.initial or self._check.refused else "(a state that the proof allows)"

    def _change(self, before: State | None, after: State, most: int) -> str:
        if before is None:
            return self._machine.describe_state(after, most)
        changes = (
            f"{self._machine.field_name(field)}: {show(old)} → {show(new)}"
            for field, (old, new) in enumerate(zip(before, after, strict=True))
            if old != new
        )
        return listing(changes, most) or "no change"
