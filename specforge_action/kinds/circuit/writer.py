"""Writes a circuit as AIGER 1.9, in either encoding."""

from collections.abc import Iterable, Iterator

from .model import Circuit


def to_ascii(circuit: Circuit) -> str:
    lines = [_header("aag", circuit, bad_as_outputs=False), *map(str, range(2, 2 * circuit.inputs + 1, 2))]
    lines += (f"{circuit.latch_literal(index)} {latch}" for index, latch in enumerate(_latches(circuit)))
    lines += map(str, (*circuit.bad, *circuit.constraints))
    lines += (f"{gate} {left} {right}" for gate, left, right in _gates(circuit))
    return _joined([*lines, *_notes(circuit)])


def to_binary(circuit: Circuit, bad_as_outputs: bool = False) -> bytes:
    """With `bad_as_outputs`, it is in the older format, which has no constraints."""
    head = [
        _header("aig", circuit, bad_as_outputs),
        *_latches(circuit),
        *map(str, (*circuit.bad, *circuit.constraints)),
    ]
    data = bytearray(_joined(head).encode())
    for gate, left, right in _gates(circuit):
        high, low = max(left, right), min(left, right)
        for difference in (gate - high, high - low):  # in groups of seven bits, the lowest first
            while difference >= 0x80:
                data.append(difference & 0x7F | 0x80)
                difference >>= 7
            data.append(difference)
    return bytes(data) + _joined(_notes(circuit)).encode()


def _joined(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _header(encoding: str, circuit: Circuit, bad_as_outputs: bool) -> str:
    bad, gates = len(circuit.bad), len(circuit.left)
    rest = (bad, gates) if bad_as_outputs else (0, gates, bad, len(circuit.constraints))
    return " ".join(map(str, (encoding, circuit.variables, circuit.inputs, circuit.latches, *rest)))


def _latches(circuit: Circuit) -> Iterator[str]:
    for following, reset in zip(circuit.nexts, circuit.resets, strict=True):
        yield f"{following} {reset}" if reset else str(following)


def _gates(circuit: Circuit) -> Iterator[tuple[int, int, int]]:
    for variable, (left, right) in enumerate(zip(circuit.left, circuit.right, strict=True), circuit.leaves + 1):
        yield 2 * variable, left, right


def _notes(circuit: Circuit) -> Iterator[str]:
    yield from (f"{place} {symbol}" for place, symbol in circuit.symbols.items())
    if circuit.comments:
        yield from ("c", *circuit.comments)
