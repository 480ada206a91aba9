"""A circuit as ABC's engines assume it to be, and their results as evidence for the original.

They take one output, no constraints, and latches that start at 0. So a latch that starts at 1 is stored negated, and
any other start comes from an extra input while `started` is 0. Once a constraint fails, `broken` hides all bad signals.
"""

from collections.abc import Sequence

from ...documents.aiger_results import Invariant, Witness
from .builder import TRUE, Frame, GateBuilder
from .model import Circuit
from .writer import to_ascii, to_binary


class PlainCircuit:
    def __init__(self, original: Circuit) -> None:
        self._original = original
        loose = [index for index, reset in enumerate(original.resets) if reset > 1]
        self._start_inputs = {latch: original.inputs + at for at, latch in enumerate(loose)}
        self.inputs, self.latches = max(1, original.inputs + len(loose)), original.latches + 2

    def _at_reset(self, graph: GateBuilder, frame: Frame, latches: Sequence[int]) -> int:
        original = self._original
        return graph.all(
            graph.differ(frame[original.latch_literal(at)], frame[original.resets[at]]) ^ 1 for at in latches
        )

    def binary(self) -> bytes:
        original, graph = self._original, GateBuilder(self.inputs, self.latches)
        *stored, started, broken = graph.latches
        values = [
            graph.choose(started, latch, graph.inputs[self._start_inputs[index]]) if reset > 1 else latch ^ reset
            for index, (latch, reset) in enumerate(zip(stored, original.resets, strict=True))
        ]
        frame = graph.copy(original, [*graph.inputs[: original.inputs], *values])
        starts_well = graph.any([started, self._at_reset(graph, frame, list(self._start_inputs))])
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

    def certificate(self, cubes: Invariant) -> str:
        """The original, with the property that it is at reset or in no cube, and has no bad signal set."""
        original = self._original
        graph = GateBuilder(original.inputs, original.latches)
        frame = graph.copy(original, [*graph.inputs, *graph.latches])
        stored = [*(latch ^ (reset == 1) for latch, reset in zip(graph.latches, original.resets, strict=True)), 1, 0]
        excluded = graph.any(
            graph.all(stored[at] ^ (bit == "0") for at, bit in cube.items() if bit != "-") for cube in cubes
        )
        strayed = graph.both(excluded, self._at_reset(graph, frame, range(original.latches)) ^ 1)
        bad = graph.any([strayed, *(frame[literal] for literal in original.bad)])
        nexts, resets, constraints = (
            [frame[each] for each in part] for part in (original.nexts, original.resets, original.constraints)
        )
        return to_ascii(graph.finish(nexts, [bad], resets, constraints))
