"""A working tree in which a solver is built and run, with the user's own toolchain."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...basics.errors import InputError
from ...basics.text import redact, show
from ...system import console
from ...system.git import without_repository
from ...system.processes import Ended, Processes
from .last_words import last_words

_WITHHELD = re.compile(
    r"(?:GITHUB|GH)_TOKEN|ACTIONS_.*|INPUT_.*|GITHUB_(?:OUTPUT|ENV|PATH|STATE|STEP_SUMMARY)"
    r"|SPECFORGE_(?:INPUTS|PYTHON|LIBRARY_FOLDER)"
)
_NEEDS_SHELL = re.compile(r"[|&;<>()$`*?~]|^\w+=")
_SHORTEST_SECRET = 8
_LOG_LINES, _MOST_LOG_BYTES = 30, 1 << 30


class BuildFailure(NamedTuple):
    reason: str
    log: Sequence[str]  # its end


class Built(NamedTuple):
    failure: BuildFailure | None = None
    output: str = ""  # its start and its end


def passed_on(names: Sequence[str]) -> dict[str, str]:
    """The variables that the setting `env` names."""
    if unset := [name for name in names if name not in os.environ]:
        raise InputError(
            f"--env takes the name of a variable that is set, and {show(unset[0].partition('=')[0])} is not one."
        )
    return {name: os.environ[name] for name in names}


class Checkout(NamedTuple):
    folder: str
    environment: Mapping[str, str]
    secrets: Sequence[str] = ()  # that the environment holds, and no log may

    @classmethod
    def here(cls, secrets: Sequence[str], wanted: Sequence[str]) -> "Checkout":
        """With every variable but the job's credentials, its command files, and any that holds one of `secrets`.

        Those that are `wanted` are kept whatever they hold.
        """
        hidden = [secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]
        kept = {
            name: value
            for name, value in without_repository(os.environ).items()
            if not _WITHHELD.fullmatch(name) and not any(secret in value for secret in hidden)
        }
        added = passed_on(wanted)
        return cls(os.getcwd(), kept | added, [value for name, value in added.items() if name not in kept])

    def builds_quietly(self, script: str, deadline: float) -> bool:
        return not script or not self._run(script, deadline).code

    def _run(self, script: str, deadline: float | None = None) -> Ended:
        shell = shutil.which("bash") or shutil.which("sh") or "sh"
        command = [shell, "-ec", f"exec 1>&2\n{script}"]
        return Processes().run(command, self.folder, self.environment, deadline, _MOST_LOG_BYTES)

    def build(self, script: str, what: str = "the solver") -> Built:
        if not script:
            return Built()
        console.err(f"Building {what}: {script}")
        ended = self._run(script)
        said = ended.stderr.decode(errors="replace").replace(self.folder + os.sep, "")
        for secret in self.secrets:
            said = redact(said, secret)
        if not ended.code:
            return Built(None, said)
        log = said.splitlines()[-_LOG_LINES:]
        for line in log:
            console.err(f"  | {line}")
        reason = f"exit code {ended.code}" + (f": {last_words(said)}" if said.strip() else "")
        return Built(BuildFailure(reason, log), said)


def words_of(line: str) -> list[str]:
    """A shell runs it only if it needs one, since a shell would hide a missing program and blur a crash."""
    unquoted = re.sub(r"'[^']*'|\"[^\"$`]*\"", "", line)
    if _NEEDS_SHELL.search(unquoted):
        return ["sh", "-c", line]
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":  # there a backslash separates folders
        lexer.escape = ""
    return list(lexer)


def shell_line(words: Sequence[str]) -> str | None:
    """The line that `words_of` gave to a shell, if it did."""
    return words[2] if len(words) == 3 and list(words[:2]) == ["sh", "-c"] else None
