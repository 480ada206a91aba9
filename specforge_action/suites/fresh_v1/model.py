"""The suite's own view of a machine, which has only integers. Its numbering of values breaks ties in every search."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

BOUND = 64
COUNTER_VALUES = tuple(range(-BOUND, BOUND + 1))

Values = dict[str, int]
Updates = dict[str, Any]
Terms = tuple[tuple[int, int], ...]  # fields by position


@dataclass
class Draft:
    label: str
    when: Values
    update: Updates

    def written(self) -> dict[str, Any]:
        return {"label": self.label, **({"when": self.when} if self.when else {}), "set": self.update}


class Rule(NamedTuple):
    guards: Terms
    sets: Terms
    deltas: Terms


class Model:
    """Fields and rules, to search before any property is chosen."""

    def __init__(self, initial: Values, drafts: Sequence[Draft]) -> None:
        self.fields, self.initial = tuple(initial), tuple(initial.values())
        self.position = {name: field for field, name in enumerate(initial)}
        self.rules = [self._rule(draft) for draft in drafts]
        self.counters = {field for rule in self.rules for field, _ in rule.deltas}
        seen = [[*(COUNTER_VALUES if at in self.counters else ()), start] for at, start in enumerate(self.initial)]
        for field, value in (term for rule in self.rules for term in rule.sets):
            seen[field].append(value)
        self.domains = [tuple(dict.fromkeys(values)) for values in seen]
        self.codes = [{value: code for code, value in enumerate(domain)} for domain in self.domains]

    def _rule(self, draft: Draft) -> Rule:
        updates = [(self.position[name], update) for name, update in draft.update.items()]
        return Rule(
            tuple((self.position[name], value) for name, value in draft.when.items()),
            tuple((field, value) for field, value in updates if isinstance(value, int)),
            tuple((field, by.get("incr", 0) - by.get("decr", 0)) for field, by in updates if isinstance(by, dict)),
        )
