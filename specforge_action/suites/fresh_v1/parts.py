"""A protocol under construction: actors that step round their locations, and the fields that they share."""

from typing import NamedTuple

from ..stream import Stream
from .model import Draft, Updates, Values

# Values that careless solvers confuse: digits that run together, -1 and -2 (one hash in Python), signs, high bits.
_PALETTES = ((1, 11, 2, 12, 21, 22, 0, 10), (-1, -2, 1, 2, 0, -3, 3, -11), (0, 16, 1, 17, 32, 33, -16, 64))


class Actor(NamedTuple):
    field: str
    places: list[int]


def add(amount: int) -> dict[str, int]:
    return {"incr": amount} if amount > 0 else {"decr": -amount}


class Part:
    """One protocol. Its names start with `prefix`, so that several can be composed."""

    def __init__(self, stream: Stream, shape: str, prefix: str, scale: int, palette: int | None) -> None:
        self.stream = stream
        self.shape = shape
        self.prefix = prefix
        self.scale = scale  # 0 is small enough to solve by hand
        self.variant = ""
        self.initial: Values = {}
        self.rules: list[Draft] = []
        self.actors: list[Actor] = []
        self.palette = stream.pick([None, None, *_PALETTES, _PALETTES[0]] if scale else [None, None, *_PALETTES[:2]])
        if palette is not None:
            self.palette = _PALETTES[palette]

    def values(self, size: int) -> list[int]:
        """Distinct values for a field's cases."""
        if self.palette is None:
            first = self.stream.pick([0, 0, 1, -1])
            return self.stream.shuffled(range(first, first + size)) if self.scale else list(range(first, first + size))
        return self.stream.shuffled(self.palette[: size + 1])[:size]

    def field(self, name: str, initial: int) -> str:
        self.initial[self.prefix + name] = initial
        return self.prefix + name

    def actor(self, name: str, size: int) -> Actor:
        places = self.values(size)
        self.actors.append(Actor(self.field(name, places[0]), places))
        return self.actors[-1]

    def rule(self, label: str, when: Values, update: Updates) -> None:
        self.rules.append(Draft(self.prefix + label, when, update))

    def move(
        self, actor: Actor, verb: str, start: int, end: int, when: Values | None = None, update: Updates | None = None
    ) -> None:
        """A rule that takes the actor from one of its places to another."""
        guards = {actor.field: actor.places[start], **(when or {})}
        updates = {actor.field: actor.places[end % len(actor.places)], **(update or {})}
        self.rules.append(Draft(f"{actor.field}_{verb}", guards, updates))


def number_name(value: int) -> str:
    return str(value).replace("-", "minus")
