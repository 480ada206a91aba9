"""Tries to show that no rule can break the property, and searches if that fails."""

from typing import NamedTuple

from ....kinds.machine.model import Machine, Rule, Value
from .search import Search, Verdict
from .solver import planted


class Induction(NamedTuple):
    checks_base: bool = True
    sees_increments: bool = True
    tries_every_field: bool = True
    assumes_unguarded_fields_unchanged: bool = False  # from the initial state

    def solve(self, machine: Machine) -> Verdict:
        if self.checks_base and machine.is_bad(machine.initial):
            return True, []
        return Search().solve(machine) if any(self._may_break(machine, rule) for rule in machine.rules) else (False, [])

    def _may_break(self, machine: Machine, rule: Rule) -> bool:
        known: dict[int, Value] = dict(enumerate(machine.initial)) if self.assumes_unguarded_fields_unchanged else {}
        moved = {field for field, _ in rule.deltas if self.sees_increments}
        after = {field: value for field, value in (known | dict(rule.guards)).items() if field not in moved}
        after |= dict(rule.sets)
        written = moved | dict(rule.sets).keys()
        watched = machine.condition if self.tries_every_field else machine.condition[:1]
        if not machine.forbids:
            return any(field in moved or (field in written and after[field] != value) for field, value in watched)
        fits = all(after.get(field, value) == value for field, value in machine.condition)
        return fits and any(field in written for field, _ in watched)


CONTROLS = {"induction": Induction()}
BUGS = planted(
    "induction",
    {
        "induction with no base case": Induction(checks_base=False),
        "the inductive step ignores increments": Induction(sees_increments=False),
        "the inductive step tries the property's first field": Induction(tries_every_field=False),
        "the inductive step starts from initial values": Induction(assumes_unguarded_fields_unchanged=True),
    },
)
