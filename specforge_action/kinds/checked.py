"""What checking an answer's evidence gives, in a form that any report can draw."""

from typing import Literal, NamedTuple

from ..basics.causes import Cause
from ..basics.unreadable import KeyPath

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

    @property
    def valid(self) -> bool:
        return self.status == "valid"


class Refusal(Exception):
    """Ends a check at the first fault."""

    def __init__(self, cause: str, reason: str, label: str | None = None) -> None:
        self.cause = cause
        self.reason = reason
        self.label = label


def unusable_witness(why: str) -> Checked:
    return Checked("wrong", Cause.UNUSABLE_WITNESS, f"{Cause.UNUSABLE_WITNESS}: {why}", "witness")
