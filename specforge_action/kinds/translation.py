"""A task in a checker's language, and the way back from what the checker found."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from ..documents.aiger_results import Invariant, Witness
from .answer import Entry
from .uses import Use


class Language(NamedTuple):
    use: Use
    is_plain: bool = False  # for AIGER: with one output, no constraints, and latches that start at 0


class Trail(NamedTuple):
    """A counterexample, as a checker printed it."""

    steps: Sequence[str]  # the actions' names, or what the model printed
    states: Mapping[int, Mapping[str, str]] = {}  # each variable's value, after so many of the model's steps
    last_state: Mapping[str, str] = {}
    parameters: Mapping[int, Mapping[str, str]] = {}  # of each step that has any, counting from 0
    complaint: str = ""  # the error, in the checker's words


class ToolResult(NamedTuple):
    """In the language's own terms."""

    violated: bool | None  # None if it didn't say, though it may have left a witness
    trail: Trail | None = None
    witnesses: Sequence[Witness] = ()  # the likeliest first
    proved: Collection[int] | None = None  # the properties that "safe" is about, if it named them
    invariants: Sequence[Invariant] = ()
    certificate: bytes | None = None  # an AIGER file, in either encoding
    frames: int | None = None  # of its counterexample, if it said so apart from the witness


class OwnFile(NamedTuple):
    """A user's model, which needs no translating."""

    path: str  # absolute
    edited: bytes | None  # what stands for its content, while it is shrunk
    neighbours: Callable[[], Sequence[str]]  # the files that it may need


class Translation(NamedTuple):
    files: Mapping[str, bytes]  # by suffix
    lift: Callable[[ToolResult], Entry | None]  # None if the result holds no verdict
    names: Callable[[], dict[str, Any]] | None = None  # a map back to the task's own, for people
    state_bytes: int = 0  # for a checker that must be told
    # To try if the answer is undetermined. Only a violation of it means anything.
    fallback: "Callable[[], Translation] | None" = None
    own: OwnFile | None = None  # in place of `files`
    forbids_deadlock: bool = False
    is_concurrent: bool = False  # then the checker's trace must show every step and value
