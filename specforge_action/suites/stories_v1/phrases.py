"""English for a step's conditions and effects, from the side of the part that takes it."""

from collections.abc import Sequence

from ..stream import Stream
from .design import NOBODY, Add, Design, Update

# In a rule for all who take a step, these stand for whoever takes it, and for the other one where there are two.
SELF, OTHER = "<self>", "<other>"

Term = tuple[str, Update]


def joined(items: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else items[0]


def relative(term: Term, names: dict[str, str]) -> Term:
    """The term, with the parts in it renamed."""
    field, value = term
    owner, mark, rest = field.partition("'s ")
    return names.get(owner, owner) + mark + rest, names.get(value, value) if isinstance(value, str) else value


class Phrases:
    def __init__(self, stream: Stream, design: Design) -> None:
        self._stream, self._holders = stream, {*design.actors, NOBODY, SELF, OTHER}

    def thing(self, field: str, speaker: str = "") -> str:
        owner, _, rest = field.partition("'s ")
        if rest and owner in (speaker, SELF):
            return f"its own {rest}"
        return f"the other one's {rest}" if owner == OTHER else f"the {field}"

    def is_holder(self, value: Update) -> bool:
        return value in self._holders

    def value(self, value: Update) -> str:
        if not self.is_holder(value):
            return str(value)
        return "with " + {NOBODY: NOBODY, SELF: "that same part", OTHER: "the other one"}.get(
            str(value), f"the {value}"
        )

    def condition(self, term: Term, speaker: str = "") -> str:
        field, value = term
        verb = self._stream.pick(["is", "stands at"]) if isinstance(value, int) else "is"
        return f"{self.thing(field, speaker)} {verb} {self.value(value)}"

    def effect(self, term: Term, speaker: str = "") -> tuple[str, str]:
        """As "sets the lock to held", and as "the lock becomes held"."""
        thing, value = self.thing(term[0], speaker), term[1]
        if isinstance(value, Add):
            done = f"adds one to {thing}" if value.amount > 0 else f"subtracts one from {thing}"
            return done, f"{thing} goes {'up' if value.amount > 0 else 'down'} by one"
        if self.is_holder(value):
            holder = self.value(value).removeprefix("with ")
            return f"assigns {thing} to {holder}", f"{thing} is assigned to {holder}"
        return self._stream.pick([f"sets {thing} to {value}", f"marks {thing} as {value}"]), f"{thing} becomes {value}"
