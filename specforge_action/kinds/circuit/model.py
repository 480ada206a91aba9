"""A circuit with no label. Variables count from 1: inputs, latches, then gates, each after those that it reads."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...basics.text import shorten
from .builder import GateBuilder

_KINDS = {"i": "input", "l": "latch", "b": "bad signal", "c": "constraint"}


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
    renumbered: Mapping[int, int] | None = None  # the file's variables, if they are not ours
    source: bytes = b""  # the file, which is what a checker is given
    checked: dict[tuple[bool, str], Any] = field(default_factory=dict)  # evidence settles the label, then is scored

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

    def own_literal(self, literal: int) -> int | None:
        """For a literal as the file numbers it. None if the file doesn't define it."""
        if self.renumbered is None:
            return literal if literal >> 1 <= self.variables else None
        variable = self.renumbered.get(literal >> 1)
        return None if variable is None else 2 * variable + (literal & 1)

    def short_name(self, kind: str, index: int) -> str:
        return shorten(self.symbols.get(f"{kind}{index}") or f"{kind}{index}", 60)

    def name(self, kind: str, index: int) -> str:
        symbol = self.symbols.get(f"{kind}{index}")
        return f"{_KINDS[kind]} {kind}{index}" + (f" ({shorten(symbol, 60)})" if symbol else "")

    def copied(self, into: GateBuilder, leaves: Iterable[int]) -> "Frame":
        """Builds its gates over other literals for its inputs and latches."""
        literals, both = [0, 1], into.both
        for leaf in leaves:
            literals += (leaf, leaf ^ 1)
        for left, right in zip(self.left, self.right, strict=True):
            gate = both(literals[left], literals[right])
            literals += (gate, gate ^ 1)
        return literals

    def ascii(self) -> str:
        return "".join(f"{line}\n" for line in self._lines())

    def _lines(self) -> Iterator[str]:
        sizes = (self.variables, self.inputs, self.latches, 0, len(self.left), len(self.bad), len(self.constraints))
        yield " ".join(map(str, ("aag", *sizes)))
        yield from map(str, range(2, 2 * self.inputs + 1, 2))
        for index, (following, reset) in enumerate(zip(self.nexts, self.resets, strict=True)):
            yield f"{self.latch_literal(index)} {following}" + (f" {reset}" if reset else "")
        yield from map(str, (*self.bad, *self.constraints))
        for variable, (left, right) in enumerate(zip(self.left, self.right, strict=True), self.leaves + 1):
            yield f"{2 * variable} {left} {right}"
        yield from (f"{place} {symbol}" for place, symbol in self.symbols.items())
        yield from ("c", *self.comments) if self.comments else ()


Frame = list[int]  # what each of a circuit's literals stands for, at one step
