"""A circuit as ABC's engines assume it to be, and their results as evidence for the original.

They take one output, no constraints, and latches that start at 0. So a latch that starts at 1 is stored negated, and
any other start comes from an extra input while `started` is 0. Once a constraint fails, `broken` hides all bad signals.
"""

from collections.abc import Callable, Sequence

from ...documents.aiger_results import Invariant, Witness
from .builder import FALSE, TRUE, Frame, GateBuilder
from .model import Circuit
from .writer import to_ascii, to_binary


def at_reset(circuit: Circuit, graph: GateBuilder, frame: Frame, latches: Sequence[int] | None = None) -> int:
    """Whether these latches, or all of them, have their reset values."""
    chosen = range(circuit.latches) if latches is None else latches
    return graph.all(graph.differ(frame[circuit.latch_literal(at)], frame[circuit.resets[at]]) ^ 1 for at in chosen)


def with_invariant(circuit: Circuit, is_excluded: Callable[[GateBuilder], int]) -> str:
    """A certificate: the circuit, with the property that it is at reset or not excluded, and has no bad signal set."""
    graph = GateBuilder(circuit.inputs, circuit.latches)
    frame = graph.copy(circuit, [*graph.inputs, *graph.latches])
    strayed = graph.both(is_excluded(graph), at_reset(circuit, graph, frame) ^ 1)
    bad = graph.any([strayed, *(frame[literal] for literal in circuit.bad)])
    nexts, resets, constraints = (
        [frame[each] for each in part] for part in (circuit.nexts, circuit.resets, circuit.constraints)
    )
    return to_ascii(graph.finish(nexts, [bad], resets, constraints))


class PlainCircuit:
    def __init__(self, original: Circuit) -> None:
        self._original = original
        loose = [index for index, reset in enumerate(original.resets) if reset > 1]
        self._start_inputs = {latch: original.inputs + at for at, latch in enumerate(loose)}
        self.inputs, self.latches = max(1, original.inputs + len(loose)), original.latches + 2

    def binary(self) -> bytes:
        original, graph = self._original, GateBuilder(self.inputs, self.latches)
        *stored, started, broken = graph.latches
        values = [
            graph.choose(started, latch, graph.inputs[self._start_inputs[index]]) if reset > 1 else latch ^ reset
            for index, (latch, reset) in enumerate(zip(stored, original.resets, strict=True))
        ]
        frame = graph.copy(original, [*graph.inputs[: original.inputs], *values])
        starts_well = graph.any([started, at_reset(original, graph, frame, list(self._start_inputs))])
        allowed = graph.all([broken ^ 1, starts_well, *(frame[literal] for literal in original.constraints)])
        nexts = [frame[literal] ^ (reset == 1) for literal, reset in zip(original.nexts, original.resets, strict=True)]
        bad = graph.both(allowed, graph.any(frame[literal] for literal in original.bad))
        return to_binary(graph.finish([*nexts, TRUE, allowed ^ 1], [bad]), bad_as_outputs=True)

    def witness(self, vectors: Sequence[str]) -> Witness:
        original = self._original
        start = (
            vectors[0][self._start_inputs[at]] if reset > 1 else str(reset) for at, reset in enumerate(original.resets)
        )
        return Witness(["".join(start), *(vector[: original.inputs] for vector in vectors)])

    def certificate(self, cubes: Invariant, added_latches: Sequence[int] = (TRUE, FALSE)) -> str:
        """`added_latches` are the values that the latches after the original's have from frame 1 on."""
        resets = self._original.resets

        def is_in_a_cube(graph: GateBuilder) -> int:
            stored = [
                *(latch ^ (reset == 1) for latch, reset in zip(graph.latches, resets, strict=True)),
                *added_latches,
            ]
            return graph.any(
                graph.all(stored[at] ^ (bit == "0") for at, bit in cube.items() if bit != "-") for cube in cubes
            )

        return with_invariant(self._original, is_in_a_cube)
