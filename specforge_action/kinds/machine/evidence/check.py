"""What checking a piece of evidence gives."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ....basics.unreadable import KeyPath
from ..model import State

Step = tuple[str | None, State]


class StepRow(NamedTuple):
    number: int
    rule: str
    change: str
    ok: bool


class Check(NamedTuple):
    status: Literal["valid", "missing", "wrong", "over_limit"]
    cause: str = ""  # the same words for every fault of one kind, so that reports can group by it
    reason: str = ""
    where: KeyPath = ()  # the offending part, within the trace or proof
    steps: Sequence[Step] = ()  # the steps that replayed, or the step that breaks a proof
    refused: tuple[str | None, State | None] | None = None  # the rule and state of the step that didn't replay
    start_entry: int = 0  # the trace's entry for the initial state; -1 if it has none
    length: int = 0  # states in a trace that replays
    frames: Sequence[StepRow] = ()  # the last of a circuit's witness, in place of `steps`

    @property
    def valid(self) -> bool:
        return self.status == "valid"


class Refusal(Exception):
    """Ends a check at the first fault."""

    def __init__(self, cause: str, reason: str, label: str | None = None) -> None:
        self.cause = cause
        self.reason = reason
        self.label = label
