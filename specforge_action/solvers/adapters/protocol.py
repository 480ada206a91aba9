"""What an adapter provides. It builds commands and reads their results, and starts nothing: `execute.py` does that."""

from collections.abc import Callable, Generator, Mapping, Sequence
from typing import NamedTuple

from ...basics.causes import Cause
from ...kinds.answer import unanswered
from ...kinds.translation import Language, ToolResult, Translation
from ..programs.finished import Finished
from ..programs.locator import Locator, Tool
from ..solver import Solved


class Command(NamedTuple):
    words: Sequence[str]
    stdin: bytes = b""
    is_users: bool = False  # then it runs in their checkout, if there is one, and not in the task's folder
    collects: bool = False  # whether the files that it leaves in the task's folder are wanted


class Job(NamedTuple):
    id: str
    wants_machine: bool
    translation: Translation
    folder: str  # which holds the translation's files, named after the adapter's `stem`
    redact: Callable[[str], str] = str

    def solved(self, result: ToolResult) -> Solved:
        return Solved(
            self.id, self.translation.lift(result) or unanswered(Cause.UNREADABLE_OUTPUT, "it has no verdict")
        )


class VersionQuery(NamedTuple):
    arguments: Sequence[str]
    pattern: str  # its first group is the version


Steps = Generator[Command, Finished, Solved]


class Adapter:
    name: str
    reads: Language
    stem: str | None = "model"  # of the model's files; None if it needs none written
    version_query: VersionQuery | None = None
    ignored_settings: Sequence[str] = ()

    def locate(self, find: Locator, words: Sequence[str]) -> Tool:
        """`words` are the user's program and its options, or none for the one on PATH. Raises InputError."""
        raise NotImplementedError

    def steps(self, tool: Tool, job: Job) -> Steps:
        """Yields each command, and is sent how it ended."""
        raise NotImplementedError


def model_file(stem: str, files: Mapping[str, bytes]) -> str:
    """The name of the first, which the checker is given."""
    return stem + next(iter(files))
