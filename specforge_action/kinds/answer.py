"""What a solver claims about one task."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..basics.causes import Cause, Failure
from . import SAFETY_KEYS, VIOLATION_KEYS

Entry = dict[str, Any]  # an answer as a submission holds it
VERDICTS = {True: "violated", False: "safe"}


class Answer(NamedTuple):
    """With no verdict, or a witness that gave no trace, `cause` names the kind of problem and `reason` says more."""

    violated: bool | None
    evidence: Mapping[str, Any] = {}  # by its key in the entry
    cause: Cause | str = ""
    reason: str = ""
    from_reply: bool = False
    spec: Any = None  # where a machine was asked for; then there is no verdict

    @property
    def is_given(self) -> bool:
        return self.violated is not None or self.spec is not None

    @property
    def verdict(self) -> str:
        return "unknown" if self.violated is None else VERDICTS[self.violated]

    @property
    def malformed(self) -> bool:
        return self.cause is Cause.MALFORMED

    @property
    def has_trace(self) -> bool:
        """In any kind's form."""
        return not self.evidence.keys().isdisjoint(VIOLATION_KEYS)

    @property
    def has_proof(self) -> bool:
        """In any kind's form."""
        return not self.evidence.keys().isdisjoint(SAFETY_KEYS)


def unanswered(cause: Cause, detail: str) -> Entry:
    return Failure(cause, detail).entry()
