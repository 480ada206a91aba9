"""A circuit with no label. Variables count from 1: inputs, latches, then gates, each after those that it reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...basics.text import shorten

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
