"""A visited set of states packed into integers."""

from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from ....kinds.machine.model import Machine, State
from .search import Search, Verdict
from .solver import planted


class Packed(NamedTuple):
    width: Callable[[int], int] = lambda values: (values - 1).bit_length()
    most_bits: int | None = None
    word: int | None = None  # what a field has beyond the end of its word is lost

    def solve(self, machine: Machine) -> Verdict:
        widths = [self.width(len(codes)) for codes in machine.codes]
        offsets = list(accumulate(widths, initial=0))
        if word := self.word:
            widths = [min(width, word - offset % word) for width, offset in zip(widths, offsets, strict=False)]
        layout = list(zip(machine.codes, widths, offsets, strict=False))

        def key(state: State) -> int:
            packed = sum(codes[v] % (1 << width) << at for v, (codes, width, at) in zip(state, layout, strict=True))
            return packed % (1 << self.most_bits) if self.most_bits else packed

        return Search(key=key).solve(machine)


def _unknown_values_get_code_0(machine: Machine) -> None:
    domains = machine.domains
    machine.rules = tuple(
        rule._replace(guards=tuple((f, value if value in domains[f] else domains[f][0]) for f, value in rule.guards))
        for rule in machine.rules
    )


def _confuse(first: object, second: object) -> Search:
    return Search(key=lambda state: tuple(second if repr(value) == repr(first) else value for value in state))


CONTROLS = {"packing": Packed()}
BUGS = planted(
    "packing",
    {
        "packs a state into 64 bits": Packed(most_bits=64),
        "packs a state into 256 bits": Packed(most_bits=256),
        "rounds a field's width down": Packed(width=lambda values: max(1, values.bit_length() - 1)),
        "gives a counter seven bits": Packed(width=lambda values: min(7, (values - 1).bit_length())),
        "loses the bits that cross a 64-bit word": Packed(word=64),
        "gives a value that nothing assigns the first code": _unknown_values_get_code_0,
        "stores null as 0": _confuse(None, 0),
        "stores values as text": Search(key=lambda state: tuple(map(str, state))),
        "stores eight characters of a text": Search(key=lambda s: tuple(v[:8] if type(v) is str else v for v in s)),
    },
)
