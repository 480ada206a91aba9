"""A task in a checker's language, and the way back from what the checker found."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from ..documents.aiger_results import Invariant, Witness
from .answer import Entry
from .uses import Use


class Language(NamedTuple):
    use: Use
    is_plain: bool = False  # for AIGER: with one output, no constraints, and latches that start at 0


class ToolResult(NamedTuple):
    """In the language's own terms."""

    violated: bool | None  # None if it didn't say, though it may have left a witness
    trail: Sequence[str] = ()  # the steps of a counterexample: the actions' names, or what the model printed
    witnesses: Sequence[Witness] = ()  # the likeliest first
    proved: Collection[int] | None = None  # the properties that "safe" is about, if it named them
    invariants: Sequence[Invariant] = ()
    certificate: bytes | None = None  # an AIGER file, in either encoding
    frames: int | None = None  # of its counterexample, if it said so apart from the witness


class Translation(NamedTuple):
    files: Mapping[str, bytes]  # by suffix
    lift: Callable[[ToolResult], Entry | None]  # None if the result holds no verdict
    names: Callable[[], dict[str, Any]] | None = None  # a map back to the task's own, for people
    state_bytes: int = 0  # for a checker that must be told
    # To try if the answer is undetermined. Only a violation of it means anything.
    fallback: "Callable[[], Translation] | None" = None
