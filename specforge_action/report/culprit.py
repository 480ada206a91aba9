"""The changed lines behind a failure."""

from collections.abc import Sequence
from typing import NamedTuple

from ..basics.errors import Notice
from ..documents.document import Document, Span


class Excerpt(NamedTuple):
    """Neighbouring lines of the head's file."""

    document: Document  # named by its path from the repository's root
    start_line: int
    end_line: int
    diff: Sequence[str]
    commit: str | None
    subject: str
    lines_in_branch: tuple[int, int] | None = None  # if the head is a merge, which has moved them

    @property
    def place(self) -> tuple[str, int]:
        return self.document.name, self.start_line

    @property
    def span(self) -> Span:
        lines = self.document.text.split("\n")
        return Span(self.start_line, 1, self.end_line, max(2, len(lines[self.end_line - 1]) + 1))


class Culprit(NamedTuple):
    id: str  # of the task that led to it
    excerpts: Sequence[Excerpt]
    task_ids: list[str]  # of the newly failing tasks that pass with these lines put back
    small_tasks: list[str]  # the same, of shrunk ones
    is_slowdown: bool = False
    is_finished: bool = True  # otherwise fewer lines may do
    is_confirmed: bool = True  # whether the head was seen to pass without these lines, and not just their commit
    has_untried_tasks: bool = False  # if the time ran out while `task_ids` was filled
    is_joint: bool = False  # whether some of the lines are harmless without the others
    other_lines: int = 0  # that must be put back too, but only move or rename code
    first_bad: str | None = None  # the commit where the task first fails


class Located(NamedTuple):
    culprits: Sequence[Culprit] = ()
    notices: Sequence[Notice] = ()
    builds: int = 0
