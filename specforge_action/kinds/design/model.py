"""A design. A solver sees its text and its events, and never its criteria or its reference."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..machine.evidence.check import Step
from ..machine.model import Machine
from ..remarks import Origin

MOST_EDITS = 4


class Criterion(NamedTuple):
    id: str
    text: str
    run: Sequence[str]  # of events, from the initial state
    is_possible: bool
    origin: Origin

    def row(self) -> dict[str, Any]:
        told = {"text": self.text} if self.text else {}
        return {"id": self.id, **told, "possible" if self.is_possible else "impossible": list(self.run)}


class Design(NamedTuple):
    text: str
    criteria: Sequence[Criterion]
    reference: Machine | None  # what a model must behave like
    faulty: Machine | None  # to repair; with none, the task is to write a model
    origin: Origin  # of the text, or else of the row
    is_text_a_file: bool = False
    # For each invariant of either machine, except the one to repair: a run that breaks it, if one was found.
    other_invariants: Sequence[tuple[str, Sequence[Step] | None]] = ()

    @property
    def ask(self) -> str:
        return "repair" if self.faulty else "model"

    @property
    def held(self) -> list[str]:
        """The invariants that a repair must not break."""
        return [name for name, breach in self.other_invariants if not breach]

    @property
    def events(self) -> list[str]:
        """Sorted, so that their order gives no run away."""
        named = {event for criterion in self.criteria for event in criterion.run}
        return sorted(named.union(self.reference.rules_by_label if self.reference else ()))
