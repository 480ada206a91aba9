"""What can be done with a task besides scoring and explaining it, and the one refusal of what can't."""

from collections.abc import Iterable
from enum import Enum
from typing import Any, Protocol

from ..basics.errors import InputError
from ..basics.text import shorten


class Use(Enum):
    """Each value is how a message names it."""

    JSON = "a command that reads JSON"
    PROMPT = "`llm`"
    SEARCH = "`bfs`"
    AIGER = "`abc` or a command with `--adapter aiger`"
    PROMELA = "`spin`"
    MURPHI = "`rumur`"
    TLA = "`tlc`"
    TEXT = "`adapter: text`"
    SHRINK = "`shrink`"
    ROW = "`generate` and `export --format jsonl`"
    PACK = "training packs"
    AUDIT = "`audit`"


class Posed(Protocol):
    """A task, with or without its key."""

    @property
    def id(self) -> str: ...
    @property
    def kind(self) -> Any: ...
    @property
    def model(self) -> Any: ...


def require(tasks: Iterable[Posed], use: Use | None) -> None:
    """Call it before any work."""
    for task in tasks:
        if use is not Use.AUDIT and (defect := task.kind.defect(task.model)):
            place = defect.origin.path, defect.origin.span.line
            raise InputError(f"no answer to task {shorten(task.id)} can earn credit: {defect.message}.", *place)
        if use is not None and use not in (uses := task.kind.uses(task.model)):
            works = "; ".join(["`score`", "`explain`", *(each.value for each in Use if each in uses)])
            raise InputError(f"task {shorten(task.id)} {task.kind.misfit(task.model)}. It works with {works}.")
