"""Any checker, on the user's own files. Two patterns find the verdict in its output."""

import os
import re
from collections.abc import Mapping, Sequence

from ...basics.causes import Cause, Failure
from ...basics.text import show
from ...kinds.translation import Language, ToolResult
from ...kinds.uses import Use
from ...settings.definitions import Settings
from ...system.files import read_bytes
from ..programs.finished import SAT_EXIT_CODES, Finished
from ..programs.locator import Locator, Tool
from ..solver import Solved
from .protocol import Adapter, Command, Job, Placing, Steps

_PLACEHOLDER = "{}"


class TextCommand(Adapter):
    name, reads, stem = "text", Language(Use.TEXT), None

    def __init__(self, patterns: Mapping[bool, re.Pattern[str] | None]) -> None:
        """By the verdict that each stands for."""
        self._patterns = {violated: pattern for violated, pattern in patterns.items() if pattern}

    @classmethod
    def configured(cls, settings: Settings) -> "TextCommand":
        return cls({True: settings.violated_when, False: settings.safe_when})

    def place_for_own_file(self, tool: Tool) -> Placing:
        is_in_a_script = any(_PLACEHOLDER in word and re.search(r"[\s<;]", word) for word in tool.words)
        return Placing.AT_A_PLAIN_PATH if is_in_a_script else Placing.WHERE_IT_IS

    def locate(self, find: Locator, words: Sequence[str]) -> Tool:
        return find.command(words)

    def steps(self, tool: Tool, job: Job) -> Steps:
        path = os.path.join(job.folder, job.model)
        words = [word.replace(_PLACEHOLDER, path) for word in tool.words]
        stdin = read_bytes(path) if words == list(tool.words) else b""
        return self._read((yield Command(words, stdin, is_users=True)), job)

    def _read(self, finished: Finished, job: Job) -> Solved:
        lines = [*finished.stdout.splitlines(), *finished.stderr.splitlines()]
        firsts = {violated: next(filter(pattern.search, lines), None) for violated, pattern in self._patterns.items()}
        found = {violated: line for violated, line in firsts.items() if line is not None}
        if failure := finished.with_errors_on_stdout().failure(SAT_EXIT_CODES, has_verdict=len(found) == 1):
            return job.failed(failure)
        if len(found) == 1:
            return job.solved(ToolResult(True in found))
        if not found:
            said = next((line for line in reversed(finished.stdout.splitlines() or lines) if line.strip()), None)
            ending = "it printed nothing" if said is None else f"it ends with {show(job.redact(said))}"
            return job.failed(Failure(Cause.ANSWERED_UNKNOWN, f"no line of its output gives a verdict; {ending}"))
        violated, safe = (show(job.redact(found[verdict])) for verdict in (True, False))
        if violated == safe:
            problem = f"{safe} matches both `violated-when` and `safe-when`. Anchor them with ^ and $"
        else:
            problem = f"it gives both verdicts, {violated} and {safe}"
        return job.failed(Failure(Cause.UNREADABLE_OUTPUT, problem))
