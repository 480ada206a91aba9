"""TLA+ for TLC: minicheck's exporter, given names that always parse and a configuration that checks the bound."""

from typing import Any

import minicheck

from ....basics.errors import InputError
from ....basics.limits import INT_BOUND
from ..model import Machine, Terms
from .numbering import FIRST_SYMBOL, Numbering

CONFIGURATION = """\
\\* Run TLC with -deadlock. If WithinBound fails, the task is undetermined.
SPECIFICATION Spec
INVARIANT PropertyHolds
INVARIANT WithinBound
"""
# Looks for a violation that comes before any step out of the bound. TLC also tests the states that it then drops.
WITHIN_BOUND_CONFIGURATION = "SPECIFICATION Spec\nINVARIANT HoldsWithinBound\nCONSTRAINT WithinBound\n"


def to_tla(machine: Machine, module: str, flag_overflow: bool = True) -> str:
    names = Numbering(machine)
    if mixed := [field for field in sorted(machine.counters) if machine.value_types[field] != {int}]:
        raise InputError(
            f"TLA+ can't express {machine.field_name(mixed[0])}: it is a counter that also holds other values"
        )

    def values(terms: Terms) -> dict[str, Any]:
        return {names.fields[field]: names.number(field, value) for field, value in terms}

    spec = {
        "name": module,
        "fields": names.fields,
        "initial": values(tuple(enumerate(machine.initial))),
        "transitions": [
            {
                "label": label,
                "when": values(rule.guards),
                "set": values(rule.sets) | {names.fields[field]: {"incr": amount} for field, amount in rule.deltas},
            }
            for label, rule in zip(names.rules, machine.rules, strict=True)
        ],
        "invariants": {"PropertyHolds": {"forbid" if machine.forbids else "require": values(machine.condition)}},
    }
    text: str = minicheck.to_tla(spec, int_bound=FIRST_SYMBOL + max(map(len, machine.codes)))
    lines = text.splitlines()
    # Its advice and its TypeOK speak of the wider bound that the numbered symbols need.
    body = [line for line in lines[lines.index("EXTENDS Integers") : -1] if not line.startswith("TypeOK")]
    bounds = [f"{names.fields[field]} \\in -{INT_BOUND}..{INT_BOUND}" for field in sorted(machine.counters)]
    within = " /\\ ".join(bounds or [f"{names.fields[0]} \\in Int"])
    guarded = [] if flag_overflow else ["HoldsWithinBound == WithinBound => PropertyHolds"]
    return "\n".join([lines[0], *body, f"WithinBound == {within}", *guarded, lines[-1], ""])
