"""Writes a circuit as AIGER 1.9, in either encoding. What it writes is FROZEN: a suite's files come from it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from .model import SHORTEST_HEADER, Circuit, Spelling


def written(circuit: Circuit) -> Circuit:
    """With the file that its spelling gives."""
    return replace(circuit, source=_binary(circuit) if circuit.spelling.is_binary else _ascii(circuit).encode())


def to_ascii(circuit: Circuit) -> str:
    """In a plain spelling."""
    return _ascii(replace(circuit, spelling=Spelling(header_numbers=7)))


def to_binary(circuit: Circuit, bad_as_outputs: bool = False) -> bytes:
    """In a plain spelling."""
    return _binary(replace(circuit, spelling=Spelling(True, bad_as_outputs)))


def _ascii(circuit: Circuit) -> str:
    numbers, order = circuit.spelling.numbers, circuit.spelling.gate_order

    def spelt(literal: int) -> int:
        return 2 * numbers[literal >> 1] + (literal & 1) if numbers else literal

    largest = max(circuit.spelling.largest, max(numbers) if numbers else circuit.variables)
    lines = [_header("aag", largest, circuit), *(str(spelt(2 * each)) for each in range(1, circuit.inputs + 1))]
    lines += (f"{spelt(circuit.latch_literal(at))} {latch}" for at, latch in enumerate(_latches(circuit, spelt)))
    lines += (str(spelt(literal)) for literal in _signals(circuit))
    gates = [f"{spelt(gate)} {spelt(left)} {spelt(right)}" for gate, left, right in _gates(circuit)]
    lines += [gates[index] for index in order] if order else gates
    return _joined([*lines, *_notes(circuit)])


def _binary(circuit: Circuit) -> bytes:
    head = [_header("aig", circuit.variables, circuit), *_latches(circuit, int), *map(str, _signals(circuit))]
    data = bytearray(_joined(head).encode())
    for gate, left, right in _gates(circuit):
        high, low = (left, right) if left > right else (right, left)
        for difference in (gate - high, high - low):  # in groups of seven bits, the lowest first
            while difference >= 0x80:
                data.append(difference & 0x7F | 0x80)
                difference >>= 7
            data.append(difference)
    return bytes(data) + _joined(_notes(circuit)).encode()


def _joined(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _header(encoding: str, largest: int, circuit: Circuit) -> str:
    spelling = circuit.spelling
    outputs, bad = (len(circuit.bad), 0) if spelling.bad_as_outputs else (len(spelling.outputs), len(circuit.bad))
    sizes = [largest, circuit.inputs, circuit.latches, outputs, len(circuit.left), bad, len(circuit.constraints), 0, 0]
    while len(sizes) > max(SHORTEST_HEADER, spelling.header_numbers) and not sizes[-1]:
        sizes.pop()
    return " ".join(map(str, (encoding, *sizes)))


def _latches(circuit: Circuit, spelt: Callable[[int], int]) -> Iterator[str]:
    for index, (following, reset) in enumerate(zip(circuit.nexts, circuit.resets, strict=True)):
        is_written = reset or index in circuit.spelling.written_zeros
        yield f"{spelt(following)} {spelt(reset)}" if is_written else str(spelt(following))


def _signals(circuit: Circuit) -> tuple[int, ...]:
    return (*circuit.spelling.outputs, *circuit.bad, *circuit.constraints)


def _gates(circuit: Circuit) -> Iterator[tuple[int, int, int]]:
    return zip(range(2 * circuit.leaves + 2, 2 * circuit.variables + 1, 2), circuit.left, circuit.right, strict=True)


def _notes(circuit: Circuit) -> Iterator[str]:
    for place, symbol in circuit.symbols.items():
        yield f"{place.replace('b', 'o') if circuit.spelling.bad_as_outputs else place} {symbol}"
    if circuit.comments:
        yield from ("c", *circuit.comments)
