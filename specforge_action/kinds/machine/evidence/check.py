"""What checking a trace, a proof or a submitted machine gives."""

from collections.abc import Sequence
from typing import NamedTuple

from ....basics.unreadable import KeyPath
from ...checked import Status
from ..model import State

Step = tuple[str | None, State]


class MachineCheck(NamedTuple):
    status: Status
    cause: str = ""  # the same words for every fault of one kind, so that reports can group by it
    reason: str = ""
    where: KeyPath = ()  # the offending part, within the trace or proof
    steps: Sequence[Step] = ()  # the steps that replayed, or the step that breaks a proof
    refused: tuple[str | None, State | None] | None = None  # the rule and state of the step that didn't replay
    start_entry: int = 0  # the trace's entry for the initial state; -1 if it has none
    length: int = 0  # states in a trace that replays

    @property
    def valid(self) -> bool:
        return self.status == "valid"
