"""What checking an answer's evidence gives, in a form that any report can draw."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ..basics.causes import Cause
from ..basics.unreadable import KeyPath
from .remarks import Origin

Status = Literal["valid", "missing", "wrong", "over_limit"]


class StepRow(NamedTuple):
    number: int
    action: str
    change: str
    ok: bool


class Steps:
    """A trace, or the step that breaks a proof."""

    columns: tuple[str, str, str]  # the titles of a row's number, action and change
    is_chain = False  # whether each action leads into its own row's state, so that the rows can be drawn as a chain
    first_entry = 0  # where step 0 stands in the answer's list; -1 if the list starts with step 1

    def rows(self, last: int, most_names: int = 12) -> list[StepRow]:
        """The last few, ending with the one that fails."""
        raise NotImplementedError

    def actions(self) -> list[str | None]:
        """All of them, in full."""
        raise NotImplementedError


class Checked(NamedTuple):
    status: Status
    cause: str = ""  # the same words for every fault of one kind, so that reports can group by it
    reason: str = ""
    part: str = ""  # the key of the entry that was checked
    where: KeyPath = ()  # the offending place within that part
    length: int = 0  # states in a trace that replays
    steps: Steps | None = None
    feedback: str = ""  # what a solver is told in place of `reason`, if that would give something away
    criteria: "Mapping[str, Checked]" = {}  # noqa: RUF012 - the result of each, by its id
    origin: Origin | None = None  # of the criterion that this is the result of
    possible_bugs: "Sequence[PossibleBug]" = ()

    @property
    def valid(self) -> bool:
        return self.status == "valid"


class PossibleBug(NamedTuple):
    """A run on which an accepted model breaks one of its own invariants."""

    invariant: str
    reason: str
    run: Steps
    repair_row: Mapping[str, Any]  # a task that asks to repair the model, less its id
    origin: Origin  # of the text that was modelled


class Refusal(Exception):
    """Ends a check at the first fault."""

    def __init__(self, cause: str, reason: str, label: str | None = None) -> None:
        self.cause = cause
        self.reason = reason
        self.label = label


def unusable_witness(why: str) -> Checked:
    return Checked("wrong", Cause.UNUSABLE_WITNESS, f"{Cause.UNUSABLE_WITNESS}: {why}", "witness")
