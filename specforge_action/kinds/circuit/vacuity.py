"""Circuits that are safe for no good reason, which usually means a mistake in making the file."""

import contextlib

from ...basics.errors import InputError, OverLimit
from .builder import FALSE, GateBuilder
from .model import Circuit
from .plain import at_reset

_MOST_VARIABLES = 50_000  # for asking Z3


def why_vacuous(circuit: Circuit) -> str | None:
    if not any(circuit.bad):
        return "every bad signal is the constant 0, so there is nothing to find. Check that the assertions were read"
    if circuit.constraints and circuit.variables <= _MOST_VARIABLES and not _can_start(circuit):
        return "its constraints can't all hold in frame 0, so it is safe whatever it does"
    return None


def _can_start(circuit: Circuit) -> bool:
    """True if that isn't known."""
    graph = GateBuilder(circuit.inputs, circuit.latches)
    starts = [reset if reset < 2 else latch for latch, reset in zip(graph.latches, circuit.resets, strict=True)]
    frame = graph.copy(circuit, [*graph.inputs, *starts])
    goal = graph.all([at_reset(circuit, graph, frame), *(frame[literal] for literal in circuit.constraints)])
    if goal == FALSE:
        return False
    with contextlib.suppress(InputError, OverLimit):  # Z3 isn't installed, or gives up
        from .evidence.sat import satisfy

        return satisfy(graph, goal) is not None
    return True
