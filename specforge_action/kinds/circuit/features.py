"""The parts of AIGER that a checker may not support. `skip-features` takes these names."""

from collections.abc import Callable

from .evidence.exhaustive import MOST_CHOICES
from .model import Circuit


def _is_numbered_freely(circuit: Circuit) -> bool:
    spelling = circuit.spelling
    return bool(spelling.numbers or spelling.gate_order or spelling.largest > circuit.variables)


_TESTS: dict[str, Callable[[Circuit], object]] = {
    "ascii": lambda circuit: not circuit.spelling.is_binary,
    "binary": lambda circuit: circuit.spelling.is_binary,
    "bad-section": lambda circuit: not circuit.spelling.bad_as_outputs,
    "constraints": lambda circuit: circuit.constraints,
    "extra-outputs": lambda circuit: circuit.spelling.outputs,
    "free-latches": lambda circuit: circuit.free_latches,
    "free-numbering": _is_numbered_freely,
    "many-inputs": lambda circuit: circuit.inputs + len(circuit.free_latches) > MOST_CHOICES,
    "one-resets": lambda circuit: 1 in circuit.resets,
    "reset-functions": lambda circuit: circuit.computed_latches,
    "several-properties": lambda circuit: len(circuit.bad) > 1,
    "symbols": lambda circuit: circuit.symbols or any(circuit.comments),
}


def features_of(circuit: Circuit) -> frozenset[str]:
    return frozenset(name for name, test in _TESTS.items() if test(circuit))
