"""Promela for SPIN. minicheck's exporter skips an assignment that overflows, which can give a false "safe"."""

from ....basics.limits import INT_BOUND
from ..model import Machine, Rule, Terms
from .numbering import FIRST_SYMBOL, Numbering

STEP_MARK = "specforge rule"
IGNORE_BOUND = "IGNORE_BOUND"
_HEADER = f"""\
/* Check with: spin -a THIS.pml && cc -DSAFETY -o pan pan.c && ./pan -E -m1000000
 * If assert(within_bound) fails, or pan says that the depth is too small, the task is undetermined.
 * With spin -D{IGNORE_BOUND} such steps are left out, and then only a violation means anything.
 */
#ifdef {IGNORE_BOUND}
#define OVERFLOW skip
#else
#define OVERFLOW assert(within_bound)
#endif
#define within_bound false
"""


def to_promela(machine: Machine) -> str:
    names = Numbering(machine)
    holds = f"{'!' if machine.forbids else ''}({_test(names, machine.condition)})"
    lines = [_HEADER]
    lines += [
        f"short {names.fields[field]} = {names.number(field, value)};" for field, value in enumerate(machine.initial)
    ]
    lines += [
        f"#define property_holds ({holds})",
        "",
        "active proctype machine() {",
        "  assert(property_holds);",
        "  do",
    ]
    for number, rule in enumerate(machine.rules):
        lines += _options(names, number, rule)
    return "\n".join([*lines, "  od", "}", ""])


def _test(names: Numbering, terms: Terms) -> str:
    return " && ".join(f"{names.fields[field]} == {names.number(field, value)}" for field, value in terms) or "true"


def _options(names: Numbering, number: int, rule: Rule) -> list[str]:
    updates = [f"{names.fields[field]} = {names.number(field, value)}" for field, value in rule.sets]
    fits = []
    for field, exact in rule.deltas:
        name, amount = names.fields[field], max(-3 * INT_BOUND, min(3 * INT_BOUND, exact))  # any more overflows too
        moved, inside = f"{name} + ({amount})", f"{name} >= {-INT_BOUND - amount} && {name} <= {INT_BOUND - amount}"
        if names.machine.value_types[field] != {int}:  # what isn't an integer doesn't count
            moved, inside = f"({name} >= {FIRST_SYMBOL} -> {name} : {moved})", f"{name} >= {FIRST_SYMBOL} || {inside}"
        updates.append(f"{name} = {moved}")
        fits.append(f"({inside})")
    guard, within = _test(names, rule.guards), " && ".join(fits)
    step = f'{"; ".join(updates)}; printf("{STEP_MARK} {number}\\n"); assert(property_holds)'
    options = [f"  :: d_step {{ {guard}{f' && {within}' if fits else ''} -> {step} }}  /* {names.rules[number]} */"]
    return options + ([f"  :: d_step {{ {guard} && !({within}) -> OVERFLOW }}"] if fits else [])
