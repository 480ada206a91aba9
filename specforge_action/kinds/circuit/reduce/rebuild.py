"""Replaces some of a circuit's variables, and drops what is then unused. The rest keeps its order and spelling."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..model import Circuit, Spelling, unless_in_order


class Rebuilt(NamedTuple):
    circuit: Circuit
    inputs: Sequence[int]  # the places that its inputs had before
    latches: Sequence[int]


def rebuilt(circuit: Circuit, replaced: Mapping[int, int], keeps_unused: bool = False) -> Rebuilt:
    """`replaced` gives a literal for some variables: a constant, a leaf that stays, or an earlier gate."""
    stands_for = _substituted(circuit, replaced)
    kept = [
        variable
        for variable in (range(1, circuit.variables + 1) if keeps_unused else sorted(_cone(circuit, stands_for)))
        if stands_for[2 * variable] == 2 * variable
    ]
    numbers = {old: new for new, old in enumerate([0, *kept])}

    def moved(literals: Sequence[int], indexes: Sequence[int] | None = None) -> list[int]:
        chosen = literals if indexes is None else [literals[index] for index in indexes]
        return [2 * numbers[stands_for[each] >> 1] + (stands_for[each] & 1) for each in chosen]

    inputs = [each - 1 for each in kept if each <= circuit.inputs]
    latches = [each - 1 - circuit.inputs for each in kept if circuit.inputs < each <= circuit.leaves]
    gates = [each - 1 - circuit.leaves for each in kept if each > circuit.leaves]
    spelling = _spelling(circuit, kept, latches, gates)._replace(outputs=moved(circuit.spelling.outputs))
    smaller = Circuit(
        len(inputs),
        moved(circuit.nexts, latches),
        moved(circuit.resets, latches),
        moved(circuit.left, gates),
        moved(circuit.right, gates),
        moved(circuit.bad),
        moved(circuit.constraints),
        symbols_for(circuit.symbols, i=inputs, l=latches),
        circuit.comments,
        spelling,
    )
    return Rebuilt(smaller, inputs, latches)


def symbols_for(symbols: Mapping[str, str], **kept: Sequence[int]) -> dict[str, str]:
    """Each keyword is a kind of signal, with the places of those that stay."""
    places = {f"{kind}{old}": f"{kind}{new}" for kind, olds in kept.items() for new, old in enumerate(olds)}
    return {
        places.get(place, place): name for place, name in symbols.items() if place in places or place[0] not in kept
    }


def keeping_signals(circuit: Circuit, kind: str, indexes: Sequence[int]) -> Circuit:
    """Only these bad signals ("b"), constraints ("c") or outputs ("o")."""
    signals = {"b": circuit.bad, "c": circuit.constraints, "o": circuit.spelling.outputs}
    signals[kind] = [signals[kind][index] for index in indexes]
    return replace(
        circuit,
        bad=signals["b"],
        constraints=signals["c"],
        symbols=symbols_for(circuit.symbols, **{kind: indexes}),
        spelling=circuit.spelling._replace(outputs=signals["o"]),
    )


def _substituted(circuit: Circuit, replaced: Mapping[int, int]) -> list[int]:
    """What each literal now stands for. A gate is folded only where an operand has just become a constant."""
    literals = [0, 1]
    for variable in range(1, circuit.leaves + 1):
        literal = replaced.get(variable, 2 * variable)
        literals += (literal, literal ^ 1)
    for variable, (left, right) in enumerate(zip(circuit.left, circuit.right, strict=True), circuit.leaves + 1):
        if variable in replaced:
            literal = literals[replaced[variable]]
        elif literals[left] < 2 <= left:
            literal = literals[right] if literals[left] else 0
        elif literals[right] < 2 <= right:
            literal = literals[left] if literals[right] else 0
        else:
            literal = 2 * variable
        literals += (literal, literal ^ 1)
    return literals


def _cone(circuit: Circuit, stands_for: Sequence[int]) -> set[int]:
    """The variables that a bad signal, a constraint or an output depends on."""
    waiting, found = [*circuit.bad, *circuit.constraints, *circuit.spelling.outputs], {0}
    inputs, leaves = circuit.inputs, circuit.leaves
    while waiting:
        variable = stands_for[waiting.pop()] >> 1
        if variable in found:
            continue
        found.add(variable)
        if variable > leaves:
            waiting += (circuit.left[variable - 1 - leaves], circuit.right[variable - 1 - leaves])
        elif variable > inputs:
            waiting += (circuit.nexts[variable - 1 - inputs], circuit.resets[variable - 1 - inputs])
    return found - {0}


def _spelling(circuit: Circuit, kept: Sequence[int], latches: Sequence[int], gates: Sequence[int]) -> Spelling:
    """A file with no gaps in its numbers gets none."""
    old = circuit.spelling
    numbers = old.numbers and [0, *(old.numbers[variable] for variable in kept)]
    if numbers and old.numbers and max(old.numbers) == circuit.variables:
        numbers = without_gaps(numbers)
    positions = {gate: position for position, gate in enumerate(gates)}
    order = [positions[gate] for gate in old.gate_order or () if gate in positions]
    return old._replace(
        written_zeros={new for new, latch in enumerate(latches) if latch in old.written_zeros},
        numbers=unless_in_order(numbers or ()),
        gate_order=unless_in_order(order),
    )


def without_gaps(numbers: Sequence[int]) -> list[int]:
    ranks = {number: rank for rank, number in enumerate(sorted(numbers))}
    return [ranks[number] for number in numbers]
