"""Writes a circuit in one of the ways that AIGER allows, drawn apart from what the circuit does."""

from collections.abc import Collection
from dataclasses import replace

from ...kinds.circuit.model import LONGEST_HEADER, SHORTEST_HEADER, Circuit, Spelling, unless_in_order
from ...kinds.circuit.writer import written
from ..stream import Stream

_NAMES = ("clk", "state[0]", "top.u0.valid", "a b", "c", "0", "12 14", "b0", "x", "x", "i0 reset", "!ready", "$and$1")
_COMMENTS = ("written by a tool", "", "c", "2 4 6", "aag 0 0 0 0 0", "b0 no symbol", "1", ".")
_LONG_LINES = (130, 300, 1100, 4200)
_SIXTEEN_BITS = 1 << 16
_SHUFFLED_GATES = 5000  # a larger circuit is listed backwards instead, which is quicker


def spelt(stream: Stream, circuit: Circuit, features: Collection[str]) -> Circuit:
    is_binary = "ascii" not in features
    has_section = "bad-section" in features
    outputs = []
    if has_section and "extra-outputs" in features:
        outputs = [stream.between(0, 2 * circuit.variables + 1) for _ in range(stream.between(1, 3))]
    # Before AIGER 1.9, a header had five numbers and a latch had no reset.
    may_be_new = has_section or "one-resets" in features
    zeros = {at for at, reset in enumerate(circuit.resets) if not reset and stream.chance(0.5)}
    spelling = Spelling(
        is_binary,
        not has_section,
        outputs,
        stream.between(SHORTEST_HEADER, LONGEST_HEADER) if has_section and stream.chance(0.4) else SHORTEST_HEADER,
        zeros if may_be_new and stream.chance(0.4) else (),
    )
    if not is_binary and "free-numbering" in features:
        spelling = _numbered(stream, circuit, spelling)
    circuit = replace(circuit, spelling=spelling)
    return written(_with_notes(stream, circuit) if "symbols" in features else circuit)


def _numbered(stream: Stream, circuit: Circuit, spelling: Spelling) -> Spelling:
    variables, gates = list(range(1, circuit.variables + 1)), list(range(len(circuit.left)))
    if len(gates) > _SHUFFLED_GATES:
        return spelling._replace(gate_order=gates[::-1])
    if stream.chance(0.4):
        stride = stream.pick([2, 3, 3, 40])
        variables = [stride * each - stream.between(0, stride - 1) for each in variables]
    elif stream.chance(0.15):  # in pairs that are equal in their low 16 bits
        variables = [(each + 1) // 2 + each % 2 * _SIXTEEN_BITS for each in variables]
    if stream.chance(0.6):
        variables = stream.shuffled(variables)
    order = stream.pick([gates, gates[::-1], stream.shuffled(gates)])
    numbers = [0, *variables]
    return spelling._replace(
        numbers=unless_in_order(numbers),
        gate_order=unless_in_order(order),
        largest=max(numbers) + stream.between(1, 9) if stream.chance(0.25) else 0,
    )


def _with_notes(stream: Stream, circuit: Circuit) -> Circuit:
    def text(choices: tuple[str, ...]) -> str:
        return "n1 " * (stream.pick(_LONG_LINES) // 3) + "n" if stream.chance(0.03) else stream.pick(choices)

    sizes = {"i": circuit.inputs, "l": circuit.latches, "o": len(circuit.spelling.outputs)}
    sizes |= {"b": len(circuit.bad), "c": len(circuit.constraints)}
    share = stream.pick([0, 0.5, 1, 1])
    places = [f"{kind}{at}" for kind, size in sizes.items() for at in range(min(size, 20)) if stream.chance(share)]
    symbols = {place: text(_NAMES) for place in (stream.shuffled(places) if stream.chance(0.3) else places)}
    comments = [text(_COMMENTS) for _ in range(stream.between(0, 3))]
    return replace(circuit, symbols=symbols, comments=comments)
