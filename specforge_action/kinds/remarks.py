"""What is said about a task that a user wrote, and where in their files it belongs."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from ..basics.errors import Notice
from ..documents.document import Span


class Origin(NamedTuple):
    """A place in a task's own files. It is plain data, since tasks go to other processes."""

    path: str
    text: str
    span: Span

    def __str__(self) -> str:
        return f"{self.path}, line {self.span.line}"


class Remark(NamedTuple):
    level: Literal["error", "warning"]
    rule: str  # a short name for this sort of remark
    message: str
    origin: Origin
    details: Mapping[str, Any] = {}  # for `audit --json`

    def notice(self) -> Notice:
        return Notice("warning", f"{self.origin}: {self.message}.", self.origin.path)
