"""Finds a counterexample in a finished search."""

from ..evidence.check import Step
from ..model import Machine
from .packed import StateSpace


def shortest_trace(machine: Machine, cap: int) -> list[Step] | None:
    """Steps that leave the bound are not taken. None if no bad state is among the first `cap` or so."""
    return trace_in(StateSpace(machine, cap, stops_when_bad=True))


def trace_in(space: StateSpace) -> list[Step] | None:
    """Walks back from a bad state of the last layer, through a predecessor in each layer before."""
    packed, machine = space.packed, space.packed.machine
    if not (bad := packed.bad_among(space.layers[-1])):
        return None
    path = [min(bad)]
    for layer in reversed(space.layers[:-1]):
        path.append(min(state for state in layer if len(layer) == 1 or path[-1] in packed.successors(state)))
    steps: list[Step] = [(None, machine.initial)]
    for state in map(packed.unpack, reversed(path[:-1])):
        steps.append(next((rule.label, after) for rule, after in machine.successors(steps[-1][1]) if after == state))
    return steps
