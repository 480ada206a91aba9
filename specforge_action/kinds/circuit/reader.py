"""Reads AIGER 1.9, ASCII or binary. Nothing is set aside for what the header promises until the file has shown it."""

import re
from array import array
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from ...basics.errors import InputError
from ...basics.limits import CIRCUIT_VARIABLES
from ...basics.text import count, show
from .model import SHORTEST_HEADER, Circuit, Spelling, unless_in_order

_NUMBERS = re.compile(rb"[ \t]*([0-9]{1,10}(?:[ \t]+[0-9]{1,10}){0,8})[ \t\r]*(?:\n|\Z)")
_SYMBOL = re.compile(r"([ilobc])([0-9]{1,10}) (.*)")
_BOM = b"\xef\xbb\xbf"


def read_aiger(data: bytes, name: str) -> Circuit:
    return _Reader(data, name).read()


def read_model(data: bytes, name: str) -> Circuit:
    circuit = read_aiger(data, name)
    if not circuit.bad:
        raise InputError("it has no bad signal and no output, so there is nothing to check.", name)
    if (latch := cyclic_reset(circuit)) is not None:
        raise InputError(f"the reset of {circuit.name('l', latch)} depends on itself.", name)
    return circuit


def cyclic_reset(circuit: Circuit) -> int | None:
    """A latch on a cycle through gates and resets. Such resets may have no solution, and so no first state."""
    first = circuit.inputs + 1
    reads: dict[int, Sequence[int]] = {
        variable: (reset >> 1,)
        for variable, reset in enumerate(circuit.resets, first)
        if reset not in (0, 1, 2 * variable)
    }
    if not reads:
        return None
    for variable, (left, right) in enumerate(zip(circuit.left, circuit.right, strict=True), circuit.leaves + 1):
        reads[variable] = (left >> 1, right >> 1)
    try:
        TopologicalSorter(reads).prepare()
    except CycleError as error:
        return int(min(error.args[1])) - first  # gates alone make no cycle, and latches come before them
    return None


class _Reader:
    def __init__(self, data: bytes, name: str) -> None:
        self._source, self._data, self._name = data, data.removeprefix(_BOM), name
        self._at, self._line, self._largest = 0, 0, 0

    def _error(self, problem: str) -> InputError:
        return InputError(f"{problem}.", self._name, self._line or None)

    def _numbers(self, what: str, least: int, most: int) -> list[int]:
        self._line += 1
        found = _NUMBERS.match(self._data, self._at)
        numbers = list(map(int, found[1].split())) if found else []
        if not found or not least <= len(numbers) <= most:
            seen = self._data[self._at : self._at + 80].partition(b"\n")[0].decode(errors="replace")
            raise self._error(
                f"expected {what}, but " + (f"found {show(seen)}" if self._at < len(self._data) else "the file ends")
            )
        self._at = found.end()
        return numbers

    def _literals(self, what: str, least: int = 1, most: int = 1) -> list[int]:
        literals = self._numbers(what, least, most)
        if max(literals) >> 1 > self._largest:
            raise self._error(f"literal {max(literals)} is past the header's largest variable, {self._largest}")
        return literals

    def _header(self) -> list[int]:
        if self._data[:4] not in (b"aag ", b"aig "):
            is_pointer = self._data.startswith(b"version https://git-lfs")
            self._line = 1
            raise self._error(
                "it is a Git LFS pointer. Check out with `lfs: true`"
                if is_pointer
                else 'an AIGER file starts with "aag" or "aig"'
            )
        self._at = 4
        given = self._numbers("the header's sizes, M I L O A and up to B C J F", 5, 9)
        self._header_numbers = SHORTEST_HEADER if given[-1] else len(given)
        sizes = [*given, 0, 0, 0, 0]
        self._largest, inputs, latches, _, gates, _, _, justice, fairness = sizes[:9]
        if justice or fairness:
            raise self._error("it has justice or fairness properties, which are liveness. Only safety is checked")
        if max(sizes) > CIRCUIT_VARIABLES:
            raise self._error(f"its header counts {max(sizes):,}, past the limit of {CIRCUIT_VARIABLES:,} variables")
        if (total := inputs + latches + gates) > self._largest or (self._data[1:2] == b"i" and total < self._largest):
            raise self._error(f"the header's M is {self._largest:,}, but I + L + A is {total:,}")
        return sizes[1:7]

    def read(self) -> Circuit:
        inputs, latches, outputs, gates, bad, constraints = self._header()
        is_binary = self._data[1:2] == b"i"
        defined = array("L", (self._literals("an input")[0] for _ in range(0 if is_binary else inputs)))
        circuit = Circuit(inputs, nexts := array("L"), resets := array("L"), (), (), (), source=self._source)
        written_zeros = set()
        for index in range(latches):
            row = self._literals("a latch", 1, 2) if is_binary else self._literals("a latch", 2, 3)
            if not is_binary:
                defined.append(row.pop(0))
            nexts.append(row[0])
            resets.append(row[1] if row[1:] else 0)
            if row[1:] == [0]:
                written_zeros.add(index)
        plain, circuit.bad, circuit.constraints = (
            [self._literals(what)[0] for _ in range(size)]
            for what, size in (("an output", outputs), ("a bad signal", bad), ("a constraint", constraints))
        )
        circuit.spelling = Spelling(is_binary, not bad, plain if bad else (), self._header_numbers, written_zeros)
        circuit.bad = circuit.bad or plain
        if is_binary:
            circuit.left, circuit.right = self._binary_gates(inputs + latches, gates)
        else:
            first_line = self._line + 1
            if (left_over := self._data.count(b"\n", self._at)) + 1 < gates:  # quicker than reading up to the end
                self._line += left_over
                raise self._error(f"the file ends here, too soon for its {count(gates, 'gate')}")
            circuit.left, circuit.right = left, right = array("L"), array("L")
            for _ in range(gates):
                for column, literal in zip((defined, left, right), self._literals("a gate", 3, 3), strict=True):
                    column.append(literal)
            _Numbering(circuit, defined, self._name, first_line).apply()
            if self._largest > max(defined, default=0) >> 1:
                circuit.spelling = circuit.spelling._replace(largest=self._largest)
        self._notes(circuit, {"i": inputs, "l": latches, "o": outputs, "b": bad, "c": constraints})
        return circuit

    def _binary_gates(self, leaves: int, gates: int) -> tuple[Sequence[int], Sequence[int]]:
        """Each operand is a difference from the number before it, in groups of seven bits."""
        data, at, self._line = self._data, self._at, 0
        if 2 * gates > len(data) - at:
            raise self._error(f"the file ends at byte {len(data):,}, too soon for its {count(gates, 'gate')}")
        operands = array("L")
        for own in range(2 * leaves + 2, 2 * (leaves + gates) + 1, 2):
            literal = own
            for _ in range(2):
                difference, shift, byte = 0, 0, 0x80
                while byte & 0x80:
                    if at == len(data) or shift > 28:
                        raise self._error(f"at byte {at:,}, gate {own} is cut off or too long")
                    byte = data[at]
                    difference, shift, at = difference | (byte & 0x7F) << shift, shift + 7, at + 1
                literal -= difference
                if not 0 <= literal < own:
                    raise self._error(
                        f"at byte {at:,}, gate {own} reads literal {literal}, which doesn't come before it"
                    )
                operands.append(literal)
        self._at = at
        return operands[::2], operands[1::2]

    def _notes(self, circuit: Circuit, sizes: dict[str, int]) -> None:
        lines = [line.rstrip("\r") for line in self._data[self._at :].decode(errors="replace").split("\n")]
        circuit.symbols = symbols = {}
        for number, line in enumerate(lines, 1):
            self._line += bool(self._line)  # there are no line numbers after binary gates
            found = _SYMBOL.fullmatch(line)
            if not found and line.startswith("c"):  # ABC puts binary data right after the letter
                circuit.comments = lines[number : None if lines[-1] else -1]
                return
            if line.strip() and (not found or int(found[2]) >= sizes[found[1]]):
                raise self._error(f"after the last gate, {show(line)} is not the name of a signal that it has")
            if found:
                kind = "b" if found[1] == "o" and not sizes["b"] else found[1]
                symbols[f"{kind}{int(found[2])}"] = found[3]


class _Numbering:
    """An ASCII file may number its variables in any way, and list its gates in any order."""

    def __init__(self, circuit: Circuit, defined: Sequence[int], name: str, first_gate_line: int) -> None:
        self._circuit, self._defined, self._name, self._first_gate_line = circuit, defined, name, first_gate_line

    def _error(self, problem: str, place: int | None = None) -> InputError:
        leaves = self._circuit.leaves
        line = None if place is None else place + 2 if place < leaves else self._first_gate_line + place - leaves
        return InputError(f"{problem}.", self._name, line)

    def apply(self) -> None:
        circuit, defined, leaves = self._circuit, self._defined, self._circuit.leaves
        outer = (circuit.nexts, circuit.resets, circuit.bad, circuit.constraints, circuit.spelling.outputs)
        if (
            all(literal == 2 * place for place, literal in enumerate(defined, 1))
            and all(max(pair) < own for own, *pair in zip(defined[leaves:], circuit.left, circuit.right, strict=True))
            and all(literal >> 1 <= len(defined) for literals in outer for literal in literals)
        ):
            return
        order = self._order()
        circuit.spelling = circuit.spelling._replace(numbers=[0, *(defined[place] >> 1 for place in order)])
        circuit.left, circuit.right = (
            [self._own(operands[place - leaves], place) for place in order[leaves:]]
            for operands in (circuit.left, circuit.right)
        )
        circuit.nexts, circuit.resets = (
            [self._own(literal, place) for place, literal in enumerate(literals, circuit.inputs)]
            for literals in outer[:2]
        )
        circuit.bad, circuit.constraints = ([self._own(each, None) for each in literals] for literals in outer[2:4])
        listed = sorted(range(len(circuit.left)), key=lambda gate: order[leaves + gate])
        circuit.spelling = circuit.spelling._replace(
            outputs=[circuit.own_literal(literal) or 0 for literal in outer[4]],  # nothing depends on these
            numbers=unless_in_order(circuit.spelling.numbers or ()),
            gate_order=unless_in_order(listed),
        )

    def _own(self, literal: int, place: int | None) -> int:
        if (own := self._circuit.own_literal(literal)) is None:
            raise self._error(f"literal {literal} is used, but is no input, latch or gate", place)
        return own

    def _order(self) -> list[int]:
        circuit, leaves, places = self._circuit, self._circuit.leaves, dict[int, int]()
        for place, literal in enumerate(self._defined):
            if literal < 2 or literal & 1:
                raise self._error(f"literal {literal} can't be defined: it is negated, or a constant", place)
            if places.setdefault(literal >> 1, place) != place:
                raise self._error(f"literal {literal} is defined twice", place)
        reads = {
            place: [at for literal in pair if (at := places.get(literal >> 1, -1)) >= leaves]
            for place, pair in enumerate(zip(circuit.left, circuit.right, strict=True), leaves)
        }
        by_number = sorted(reads, key=self._defined.__getitem__)
        if all(self._defined[at] < self._defined[place] for place, operands in reads.items() for at in operands):
            return [*range(leaves), *by_number]
        try:
            return [*range(leaves), *TopologicalSorter(reads).static_order()]
        except CycleError as error:
            place = error.args[1][0]
            raise self._error(f"gate {self._defined[place]} depends on itself", place) from None
