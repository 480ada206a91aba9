"""What an adapter provides. It builds commands and reads their results, and starts nothing: `execute.py` does that."""

from collections.abc import Callable, Generator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ...basics.causes import Cause, Failure
from ...kinds.answer import unanswered
from ...kinds.translation import Language, ToolResult, Translation
from ...settings.definitions import Settings
from ..programs.finished import Finished
from ..programs.locator import Locator, Tool
from ..solver import Solved


class Command(NamedTuple):
    words: Sequence[str]
    stdin: bytes = b""
    is_users: bool = False  # then it runs in their checkout, if there is one, and not in the task's folder
    collects: bool = False  # whether the files that it leaves in the task's folder are wanted
    builds: str = ""  # the program that it compiles; then its time is not the solver's, and it may be skipped


class Job(NamedTuple):
    id: str
    wants_machine: bool
    translation: Translation
    folder: str  # which holds the translation's files, named after the adapter's `stem`
    model: str = ""  # the path of the checker's input, which may be relative to that folder
    redact: Callable[[str], str] = str

    @property
    def is_own_file(self) -> bool:
        return self.translation.own is not None

    def solved(self, result: ToolResult, states: int | None = None) -> Solved:
        entry = self.translation.lift(result) or unanswered(Cause.UNREADABLE_OUTPUT, "it has no verdict")
        return Solved(self.id, entry, stats={} if states is None else {"states": states})

    def failed(self, failure: Failure) -> Solved:
        return Solved(self.id, failure.entry())


class VersionQuery(NamedTuple):
    arguments: Sequence[str]
    pattern: str  # its first group is the version


class Placing(Enum):
    """Where a checker can be given a user's file. A copy has the neighbours that the file names."""

    WHERE_IT_IS = auto()
    AT_A_PLAIN_PATH = auto()  # a shell will read the path
    AS_A_COPY = auto()  # the checker writes beside it


Steps = Generator[Command, Finished, Solved]


class Adapter:
    name: str
    reads: Language
    stem: str | None = "model"  # of the model's files; None if it needs none written
    version_query: VersionQuery | None = None
    ignored_settings: Sequence[str] = ()

    @classmethod
    def configured(cls, settings: Settings) -> "Adapter":
        return cls()

    def place_for_own_file(self, tool: Tool) -> Placing:
        return Placing.WHERE_IT_IS

    def locate(self, find: Locator, words: Sequence[str]) -> Tool:
        """`words` are the user's program and its options, or none for the one on PATH. Raises InputError."""
        raise NotImplementedError

    def steps(self, tool: Tool, job: Job) -> Steps:
        """Yields each command, and is sent how it ended."""
        raise NotImplementedError
