"""A machine under construction."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..stream import Stream

BOUND = 64
Value = int | str | None
Values = dict[str, Any]

_NUMBERS = (0, 1, 2, 3, -1, -2, 4, 7, 8, 10, 11, 12, 15, 16, 21, 31, 32, 33, 63, 64, -8, -16, -32, -63, -64)
_WORDS = ("idle", "ready", "busy", "done", "wait", "open", "shut", "held", "lost", "sent", "full", "none", "stop")
PALETTES = ("plain", "plain", "plain", "numbers", "numbers", "text", "booleans", "mixed")


class Rule(NamedTuple):
    label: str
    when: Values
    update: Values


def add(amount: int, inverted: bool = False) -> dict[str, int]:
    """`inverted` spells it with a negative amount."""
    return {"incr": amount} if (amount >= 0) != inverted else {"decr": -amount}


class Sketch:
    def __init__(self, stream: Stream, palette: str, prefix: str = "") -> None:
        self.stream, self.palette, self.prefix = stream, palette, prefix
        self.initial: Values = {}
        self.rules: list[Rule] = []
        self.is_ordered = False  # the order of its rules, fields and terms matters

    def values(self, size: int) -> list[Value]:
        """Distinct values for one field. Booleans never share a field with numbers."""
        stream = self.stream
        if self.palette == "plain" or size > len(_WORDS):
            first = stream.pick([0, 0, 0, 1, -1, stream.between(-9, 9)])
            numbers: list[Value] = list(range(first, first + size))
            return stream.shuffled(numbers) if stream.chance(0.3) else numbers
        pool: list[Value] = list(_NUMBERS)
        if self.palette == "text":
            pool = list(_WORDS)
        elif self.palette == "booleans":
            pool = [False, True, None, *stream.shuffled(_WORDS)]
            del pool[max(2, size) :]
        elif self.palette == "mixed":
            pool = [None, 0, 1, -1, "", *stream.sample(_WORDS, max(2, size - 4))]
        return stream.sample(pool, size)

    def field(self, role: str, start: Value) -> str:
        name = self.prefix + role
        while name in self.initial:
            name += "x"
        self.initial[name] = start
        return name

    def choice(self, role: str, size: int) -> tuple[str, list[Value]]:
        """A field that starts at the first of its values."""
        values = self.values(size)
        return self.field(role, values[0]), values

    def counter(self, role: str) -> tuple[str, int]:
        start = self.stream.pick([0, 0, self.stream.between(-20, 20)])
        return self.field(role, start), start

    def add(self, amount: int) -> dict[str, int]:
        return add(amount, self.stream.chance(0.15))

    def rule(self, label: str, when: Values, update: Values) -> None:
        self.rules.append(Rule(self.prefix + label, when, update))

    def walk(self, role: str, steps: int, spare: int = 0) -> tuple[str, list[Value]]:
        """A thread of steps that touch nothing else. Gives its field, with the place it ends at and the spare ones."""
        name, places = self.choice(role, steps + 1 + spare)
        for step in range(steps):
            self.rule(f"{role}_step{step + 1}", {name: places[step]}, {name: places[step + 1]})
        return name, places[steps:]

    def once(self, role: str, when: Values, update: Values, lead: int = 0) -> Values:
        """A thread that takes `lead` private steps, and then this one. Gives the guard that says it has."""
        name, (before, after) = self.walk(role, lead, spare=1)
        self.rule(f"{role}_acts", {name: before, **when}, {name: after, **update})
        return {name: after}

    def absorb(self, other: "Sketch") -> None:
        self.initial |= other.initial
        self.rules += other.rules
        self.is_ordered |= other.is_ordered


# Adds rules to a sketch, and gives a goal that should be reachable just if `violated`; or None, to be drawn again.
Gadget = Callable[[Sketch, int, bool], Values | None]
