"""Asks Z3 whether a literal of an and-inverter graph can be true."""

from ....basics import limits
from ...z3_library import z3
from ..builder import FALSE, TRUE, GateBuilder


class OutOfConflicts(Exception):
    pass


def satisfy(circuit: GateBuilder, goal: int) -> set[int] | None:
    """The variables that are true in some solution, or None if there surely is none."""
    if goal in (FALSE, TRUE):
        return None if goal == FALSE else set()
    # A context of its own: what Z3 spends must not depend on the tasks that came before.
    solver = z3.SolverFor("QF_FD", ctx=z3.Context())
    solver.set("max_conflicts", limits.CERTIFICATE_CONFLICTS)
    solver.set("ctrl_c", False)  # or Ctrl-C would read as "unknown", and the run would go on
    solver.from_string(_clauses(circuit, goal))
    answer = solver.check()
    if answer == z3.unsat:
        return None
    if answer != z3.sat:
        raise OutOfConflicts
    model = solver.model()
    return {int(name.name().rpartition("!")[2]) for name in model.decls() if z3.is_true(model[name])}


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
