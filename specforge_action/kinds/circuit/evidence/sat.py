"""Asks Z3 whether a literal of an and-inverter graph can be true."""

from functools import partial
from typing import Any

from ....basics import limits
from ...z3_library import solve, z3
from ..builder import FALSE, TRUE, GateBuilder


def satisfy(circuit: GateBuilder, goal: int) -> set[int] | None:
    """The variables that are true in some solution, or None if there surely is none. Raises OverLimit."""
    if goal in (FALSE, TRUE):
        return None if goal == FALSE else set()

    def true_variables(model: Any) -> set[int]:
        return {int(name.name().rpartition("!")[2]) for name in model.decls() if z3.is_true(model[name])}

    options = {"max_conflicts": limits.CERTIFICATE_CONFLICTS}
    limit = f"{limits.CERTIFICATE_CONFLICTS:,} conflicts"
    return solve(partial(z3.SolverFor, "QF_FD"), options, _clauses(circuit, goal), true_variables, limit)


def _clauses(circuit: GateBuilder, goal: int) -> str:
    """DIMACS text for the gates that the goal reads. The graph folds constants, so no gate reads one."""

    def signed(literal: int) -> int:
        return -(literal >> 1) if literal & 1 else literal >> 1

    gates, first = circuit.gates, 1 + len(circuit.inputs) + len(circuit.latches)
    needed, lines = {goal >> 1}, [f"{signed(goal)} 0"]
    for gate in range(goal >> 1, first - 1, -1):
        if gate in needed:
            left, right = map(signed, gates[gate - first])
            needed.update((abs(left), abs(right)))
            lines += (f"-{gate} {left} 0", f"-{gate} {right} 0", f"{gate} {-left} {-right} 0")
    return "\n".join([f"p cnf {goal >> 1} {len(lines)}", *lines, ""])
