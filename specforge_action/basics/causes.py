"""Why a task has no usable answer."""

from enum import Enum
from typing import Any, NamedTuple

_BEFORE_STDERR = "; stderr: "


class Cause(str, Enum):
    """The values are what reports show and submissions store, so they can't change."""

    # Running a program
    TIMED_OUT = "timed out"
    CRASHED = "crashed"
    UNREADABLE_OUTPUT = "unreadable output"
    TOO_MUCH_OUTPUT = "too much output"
    NOT_RUN = "not run"
    NOT_BUILT = "not built"
    # What a solver said
    ANSWERED_UNKNOWN = "answered unknown"
    GAVE_UP = "gave up"
    UNDETERMINED = "undetermined"
    UNUSABLE_WITNESS = "the witness can't be used"
    # Reading an entry
    NO_ENTRY = "no entry"
    NO_VERDICT = "no verdict"
    NO_MACHINE = "no machine"
    MALFORMED = "the entry can't be read"
    # A language model
    NO_REPLY = "no reply"
    EMPTY_REPLY = "empty reply"
    NO_ANSWER_IN_REPLY = "no answer in the reply"
    CUT_OFF = "cut off at the token limit"
    CUT_OFF_WHILE_THINKING = "cut off while thinking"
    REFUSED = "refused"
    CONTENT_FILTER = "content filter"
    CONNECTION_FAILED = "connection failed"
    ABORTED = "aborted by the server"
    SERVER_ERROR = "server error"
    REQUEST_REFUSED = "request refused"

    def __str__(self) -> str:
        return self.value


_BY_VALUE = {cause.value: cause for cause in Cause}


class Failure(NamedTuple):
    """An entry's `error`. Submissions store it as one text, which only this class writes and reads."""

    cause: Cause | str  # plain text where a solver has a cause of its own
    detail: str
    stderr: str = ""  # the line that matters

    @classmethod
    def read(cls, text: str) -> "Failure":
        text, _, stderr = text.partition(_BEFORE_STDERR)
        cause, _, detail = text.partition(": ")
        return cls(_BY_VALUE.get(cause, cause), detail, stderr)

    def __str__(self) -> str:
        return f"{self.cause}: {self.detail}" + (_BEFORE_STDERR + self.stderr if self.stderr else "")

    def entry(self) -> dict[str, Any]:
        return {"violated": "unknown", "error": str(self)}
