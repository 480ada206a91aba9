"""The `forbid` proof: the states outside every cube, where the property holds, are closed under the rules."""

from collections.abc import Sequence
from typing import Any

from ....basics import limits
from ....basics.errors import Fault, OverLimit
from ...checked import Refusal
from ...z3_library import solve, z3
from ..model import Machine, Rule, State
from .check import MachineCheck
from .cubes import Cube, contains, describe_cube, read_cube
from .diagnose import broken_step
from .preimage import Preimages, bad_cubes
from .step_formula import StepFormula

_LARGE_RULES = 60  # more than in a `hard` task. Some proofs that `extreme` ships take over 25 million units.


def check_cubes(machine: Machine, listed: Sequence[Any], patience: int = 1) -> MachineCheck:
    """`patience` multiplies the limits on Z3's work."""
    cubes: list[Cube] = []
    for index, raw in enumerate(listed):
        try:
            cubes.append(read_cube(machine, raw))
        except Refusal as refusal:
            return MachineCheck("wrong", refusal.cause, f"forbid[{index}]: {refusal.reason}", ("forbid", index))
    return _check_start(machine, cubes) or _check_steps(machine, cubes, patience)


def _first_match(machine: Machine, cubes: list[Cube], state: State) -> int | None:
    return next((index for index, cube in enumerate(cubes) if contains(machine, cube, state)), None)


def _check_start(machine: Machine, cubes: list[Cube]) -> MachineCheck | None:
    start = ((None, machine.initial),)
    if machine.is_bad(machine.initial):
        cause = "the initial state breaks the property"
        return MachineCheck("wrong", cause, f"{cause}: {machine.describe_property()}", ("forbid",), start)
    if (index := _first_match(machine, cubes, machine.initial)) is not None:
        cause = "the initial state matches a cube"
        reason = f"{cause}: forbid[{index}] ({describe_cube(machine, cubes[index])})"
        return MachineCheck("wrong", cause, reason, ("forbid", index), start)
    return None


def _check_steps(machine: Machine, cubes: list[Cube], patience: int) -> MachineCheck:
    preimages, excluded = Preimages(machine), cubes + bad_cubes(machine)
    work = sum(len(preimages.writers(cube)) * len(cube) for cube in excluded)
    if work > limits.PROOF_WORK:
        reason = (
            f"the cubes and the rules that write their fields make {work:,} tests; the limit is {limits.PROOF_WORK:,}"
        )
        return MachineCheck("over_limit", "the proof is too large", reason, ("forbid",))
    escaping = [before for cube in excluded for before in preimages.entering(cube)]
    formula = StepFormula(machine, excluded, [*escaping, *preimages.overflowing()])

    def state_in(model: Any) -> State:
        return formula.state(lambda name: z3.is_true(model[z3.Bool(name, model.ctx)]))

    # On a hard formula, units alone would take minutes.
    units = limits.Z3_RESOURCES_IF_LARGE if len(machine.rules) > _LARGE_RULES else limits.Z3_RESOURCES
    options = {"rlimit": patience * units, "max_conflicts": patience * limits.Z3_CONFLICTS}
    limit = f"{options['rlimit']:,} units or {options['max_conflicts']:,} conflicts"
    try:
        state = solve(z3.SimpleSolver, options, formula.text, state_in, limit)
    except OverLimit as met:
        reason = f"Z3 reached its resource limit ({met})"
        return MachineCheck("over_limit", "Z3 ran out of resources", reason, ("forbid",))
    return MachineCheck("valid") if state is None else _confirm(machine, cubes, state)


def _confirm(machine: Machine, cubes: list[Cube], state: State) -> MachineCheck:
    """Z3 only suggests a state. The step that refutes the proof is found by plain evaluation."""
    if not machine.is_bad(state) and _first_match(machine, cubes, state) is None:
        for rule, after in machine.successors(state):
            if refuted := _refutation(machine, cubes, state, rule, after):
                return refuted
    raise Fault("Z3 rejected a proof with a state that doesn't refute it")


def _refutation(machine: Machine, cubes: list[Cube], state: State, rule: Rule, after: State) -> MachineCheck | None:
    if rule.escaped_field(after) is not None:
        arrival = f"which is past ±{limits.INT_BOUND}"
        return broken_step(machine, state, rule, "a step leaves the integer bound", arrival, "forbid")
    if (index := _first_match(machine, cubes, after)) is not None:
        arrival = f"which matches forbid[{index}] ({describe_cube(machine, cubes[index])})"
        return broken_step(machine, state, rule, "a step enters a cube", arrival, "forbid", index)
    if machine.is_bad(after):
        arrival = f"and {machine.describe_property()}"
        return broken_step(machine, state, rule, "a step breaks the property", arrival, "forbid")
    return None
