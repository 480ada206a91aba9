"""Builds a circuit gate by gate, folding constants and repeats. Literal 2v is variable v, and 2v + 1 its negation."""

from collections.abc import Iterable, Sequence
from functools import reduce

from .model import Circuit

FALSE, TRUE = 0, 1
Frame = list[int]  # what each of a circuit's literals stands for, at one step


class GateBuilder:
    def __init__(self, inputs: int, latches: int) -> None:
        self.inputs = [2 * (1 + index) for index in range(inputs)]
        self.latches = [2 * (1 + inputs + index) for index in range(latches)]
        self._gates: dict[tuple[int, int], int] = {}

    @property
    def gates(self) -> list[tuple[int, int]]:
        """Numbered on from the latches."""
        return list(self._gates)

    def both(self, first: int, second: int) -> int:
        high, low = max(first, second), min(first, second)
        if low == FALSE or high == low ^ 1:
            return FALSE
        if low in (TRUE, high):
            return high
        return self._gates.setdefault((high, low), 2 * (1 + len(self.inputs) + len(self.latches) + len(self._gates)))

    def all(self, literals: Iterable[int]) -> int:
        return reduce(self.both, literals, TRUE)

    def any(self, literals: Iterable[int]) -> int:
        return self.all(literal ^ 1 for literal in literals) ^ 1

    def choose(self, condition: int, then: int, otherwise: int) -> int:
        return self.any([self.both(condition, then), self.both(condition ^ 1, otherwise)])

    def differ(self, first: int, second: int) -> int:
        return self.choose(first, second ^ 1, second)

    def equals(self, bits: Sequence[int], number: int) -> int:
        """`bits` start with the least significant."""
        return self.all(bit if number >> place & 1 else bit ^ 1 for place, bit in enumerate(bits))

    def below(self, bits: Sequence[int], number: int) -> int:
        if number <= 0 or number >= 1 << len(bits):
            return TRUE if number > 0 else FALSE
        less = FALSE
        for place, bit in enumerate(bits):
            less = self.any([bit ^ 1, less]) if number >> place & 1 else self.both(bit ^ 1, less)
        return less

    def plus(self, bits: Sequence[int], number: int) -> list[int]:
        total, carry = [], FALSE
        for place, bit in enumerate(bits):
            digit = number >> place & 1
            total.append(self.differ(bit, carry) ^ digit)
            carry = self.any([bit, carry]) if digit else self.both(bit, carry)
        return total

    def copy(self, circuit: Circuit, leaves: Iterable[int]) -> Frame:
        """Builds its gates over other literals for its inputs and latches."""
        literals, both = [0, 1], self.both
        for leaf in leaves:
            literals += (leaf, leaf ^ 1)
        for left, right in zip(circuit.left, circuit.right, strict=True):
            gate = both(literals[left], literals[right])
            literals += (gate, gate ^ 1)
        return literals

    def finish(
        self, nexts: Sequence[int], bad: Sequence[int], resets: Sequence[int] = (), constraints: Sequence[int] = ()
    ) -> Circuit:
        """With no `resets`, every latch starts at 0."""
        left, right = [gate[0] for gate in self._gates], [gate[1] for gate in self._gates]
        return Circuit(len(self.inputs), nexts, resets or [FALSE] * len(nexts), left, right, bad, constraints)
