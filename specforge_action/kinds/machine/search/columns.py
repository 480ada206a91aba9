"""The reachable states as bit sets, so that asking which of them match a cube takes a few ANDs.

`having[field][code]` has a bit for each state in which the field has that code. Building these with a Python loop over
the states would cost more than the search. So the packed states are laid end to end as bytes, a stride cuts out the
byte that holds one field, one `translate` turns it into that field's codes, and another into the digits "0" and "1",
which `int(..., 2)` reads as the bit set.
"""

from collections.abc import Iterable

from .packed import StateSpace


class Columns:
    """Bit i stands for `order[i]`. Shallower states have lower bits. No domain may have more than 256 values."""

    def __init__(self, space: StateSpace) -> None:
        self.order = [state for layer in space.layers for state in sorted(layer)]
        self.having: list[dict[int, int]] = []
        packed = space.packed
        raw = b"".join([state.to_bytes(packed.size, "little") for state in reversed(self.order)])
        for shift, mask in zip(packed.shifts, packed.masks, strict=True):
            decode = bytes([byte >> shift % 8 & mask >> shift for byte in range(256)])
            codes = raw[shift // 8 :: packed.size].translate(decode)
            marks = {
                code: b"0" * code + b"1" + b"0" * (255 - code) for code in range((mask >> shift) + 1) if code in codes
            }
            self.having.append({code: int(codes.translate(table), 2) for code, table in marks.items()})
        self._everything = (1 << len(self.order)) - 1
        self._unions: dict[tuple[int, int], int] = {}

    def matching(self, literals: Iterable[tuple[int, int]]) -> int:
        """The states in which each field has one of the codes in its mask."""
        states = self._everything
        for literal in literals:
            if literal not in self._unions:
                field, mask = literal
                self._unions[literal] = sum(having for code, having in self.having[field].items() if mask >> code & 1)
            states &= self._unions[literal]
        return states
