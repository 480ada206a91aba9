"""A circuit with no label. Variables count from 1: inputs, latches, then gates, each after those that it reads."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...basics.text import shorten

_KINDS = {"i": "input", "l": "latch", "b": "bad signal", "c": "constraint"}
SHORTEST_HEADER, LONGEST_HEADER = 5, 9


class Spelling(NamedTuple):
    """How a file writes the circuit. None of it changes what the circuit does."""

    is_binary: bool = False
    bad_as_outputs: bool = False  # as before AIGER 1.9, with no section for bad signals
    outputs: Sequence[int] = ()  # that are no properties
    header_numbers: int = SHORTEST_HEADER  # at least; zeros at its end may be left out
    written_zeros: Collection[int] = ()  # the latches whose reset of 0 is written out
    # Only in ASCII:
    numbers: Sequence[int] | None = None  # the file's number for each of our variables, from 0 for the constant
    largest: int = 0  # the header's M, if it is more than the numbers need
    gate_order: Sequence[int] | None = None  # our gates, counted from 0, as the file lists them


def unless_in_order(numbers: Sequence[int]) -> Sequence[int] | None:
    """As a spelling has them."""
    return None if all(at == number for at, number in enumerate(numbers)) else numbers


@dataclass(eq=False)
class Circuit:
    inputs: int
    nexts: Sequence[int]
    resets: Sequence[int]  # a latch's own literal leaves it free
    left: Sequence[int]  # each gate's two operands
    right: Sequence[int]
    bad: Sequence[int]
    constraints: Sequence[int] = ()
    symbols: Mapping[str, str] = field(default_factory=dict)  # by place, as in "l3"
    comments: Sequence[str] = ()
    spelling: Spelling = field(default_factory=Spelling)
    source: bytes = b""  # the file, which is what a checker is given

    @property
    def latches(self) -> int:
        return len(self.nexts)

    @property
    def leaves(self) -> int:
        return self.inputs + self.latches

    @property
    def variables(self) -> int:
        return self.leaves + len(self.left)

    def latch_literal(self, index: int) -> int:
        return 2 * (1 + self.inputs + index)

    @property
    def free_latches(self) -> list[int]:
        return [index for index, reset in enumerate(self.resets) if reset == self.latch_literal(index)]

    @property
    def computed_latches(self) -> list[int]:
        """Those that start at another signal's value."""
        return [index for index, reset in enumerate(self.resets) if reset not in (0, 1, self.latch_literal(index))]

    @cached_property
    def _ours_by_number(self) -> dict[int, int]:
        return {number: variable for variable, number in enumerate(self.spelling.numbers or ())}

    def own_literal(self, literal: int) -> int | None:
        """For a literal as the file numbers it. None if the file doesn't define it."""
        if self.spelling.numbers is None:
            return literal if literal >> 1 <= self.variables else None
        variable = self._ours_by_number.get(literal >> 1)
        return None if variable is None else 2 * variable + (literal & 1)

    def short_name(self, kind: str, index: int) -> str:
        return shorten(self.symbols.get(f"{kind}{index}") or f"{kind}{index}", 60)

    def name(self, kind: str, index: int) -> str:
        symbol = self.symbols.get(f"{kind}{index}")
        return f"{_KINDS[kind]} {kind}{index}" + (f" ({shorten(symbol, 60)})" if symbol else "")
