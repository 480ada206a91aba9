"""A task's answer key."""

from typing import Any, Literal, NamedTuple


class Key(NamedTuple):
    violated: bool
    basis: Literal["checked", "stated", "none"] = "checked"  # what `violated` rests on
    evidence: Any = None  # in its kind's own form
    states: int | None = None  # reachable ones, if they were counted
    steps: int | None = None  # of the counterexample
    reference: Any = None  # an answer that earns credit, where a task asks for more than a verdict
    at_base: bool | None = None  # with no label: the base's verdict, which is only its word

    @property
    def expected(self) -> bool | None:
        """The label, or else the base's verdict."""
        return self.at_base if self.basis == "none" else self.violated
