"""Murphi for Rumur."""

from ....basics.limits import INT_BOUND
from ..model import Machine, Rule, Terms
from .numbering import FIRST_SYMBOL, Numbering

_HEADER = """\
-- Check with: rumur --deadlock-detection off -o THIS.c THIS.m && cc -std=c11 -mcx16 THIS.c -lpthread && ./a.out
-- If a rule "leaves the bound", the task is undetermined.
"""


def to_murphi(machine: Machine, flag_overflow: bool = True) -> str:
    names = Numbering(machine)
    lines = [_HEADER, "var"]
    for field, domain in enumerate(machine.domains):
        numbers = [names.number(field, value) for value in domain]
        lines.append(f"  {names.fields[field]}: {min(numbers)} .. {max(numbers)};")
    starts = _assignments(names, tuple(enumerate(machine.initial)))
    lines += ["", "startstate begin", *(f"  {start}" for start in starts), "end;", ""]
    for number, rule in enumerate(machine.rules):
        lines += _rule(names, names.rules[number], rule, flag_overflow)
    holds = f"{'!' if machine.forbids else ''}({_test(names, machine.condition)})"
    return "\n".join([*lines, f'invariant "property" {holds};', ""])


def _test(names: Numbering, terms: Terms) -> str:
    return " & ".join(f"{names.fields[field]} = {names.number(field, value)}" for field, value in terms) or "true"


def _assignments(names: Numbering, terms: Terms) -> list[str]:
    return [f"{names.fields[field]} := {names.number(field, value)};" for field, value in terms]


def _rule(names: Numbering, title: str, rule: Rule, flag_overflow: bool) -> list[str]:
    """The bound is tested before the sum, since Rumur picks an integer type that a larger sum could overflow."""
    updates, fits = _assignments(names, rule.sets), []
    for field, amount in rule.deltas:
        name = names.fields[field]
        if abs(amount) > 2 * INT_BOUND:
            inside, update = "false", ""
        elif amount >= 0:
            inside, update = f"{name} <= {INT_BOUND - amount}", f"{name} := {name} + {amount};"
        else:
            inside, update = f"{name} >= {-INT_BOUND - amount}", f"{name} := {name} - {-amount};"
        if names.machine.value_types[field] != {int}:  # what isn't an integer doesn't count
            inside, update = f"({name} >= {FIRST_SYMBOL} | {inside})", f"if {name} < {FIRST_SYMBOL} then {update} end;"
        updates.append(update)
        fits.append(inside)
    guard, within = _test(names, rule.guards), " & ".join(fits)
    if fits and flag_overflow:
        updates.insert(0, f'assert "leaves the bound" {within};')
    elif fits:
        guard += f" & {within}"
    return [f'rule "{title}" {guard} ==> begin', *(f"  {update}" for update in updates if update), "end;", ""]
