"""Plain names and integer values, for languages that have nothing else."""

import re
from typing import Any

from ..model import Machine, Value

FIRST_SYMBOL = 1000  # far outside the integer bound
NEVER = 999


def identifier(prefix: str, index: int, name: str) -> str:
    """The prefix avoids every keyword, and the index keeps it unique."""
    return f"{prefix}{index}_{re.sub(r'[^A-Za-z0-9]+', '_', name)[:40]}"


class Numbering:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.fields = [identifier("f", index, name) for index, name in enumerate(machine.fields)]
        self.rules = [identifier("r", index, rule.label) for index, rule in enumerate(machine.rules)]

    def number(self, field: int, value: Value) -> int:
        codes = self.machine.codes[field]
        if value not in codes:
            return NEVER
        return int(value) if isinstance(value, int) else FIRST_SYMBOL + codes[value]

    def describe(self) -> dict[str, Any]:
        machine = self.machine
        return {
            "rules": {name: rule.label for name, rule in zip(self.rules, machine.rules, strict=True)},
            "fields": {
                name: {
                    "variable": self.fields[field],
                    "values": {self.number(field, v): v for v in machine.domains[field] if type(v) is not int},
                }
                for field, name in enumerate(machine.fields)
            },
        }
