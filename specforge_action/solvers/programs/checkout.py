"""A working tree in which a solver is built and run, with the user's own toolchain."""

import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...system import console
from ...system.processes import Processes
from .last_words import last_words

_WITHHELD = re.compile(
    r"(?:GITHUB|GH)_TOKEN|ACTIONS_.*|INPUT_.*|SPECFORGE_INPUTS|GITHUB_(?:OUTPUT|ENV|PATH|STATE|STEP_SUMMARY)"
)
_NEEDS_SHELL = re.compile(r"[|&;<>()$`*?~]|^\w+=")
_SHORTEST_SECRET = 8
_LOG_LINES, _MOST_LOG_BYTES = 30, 1 << 30


class BuildFailure(NamedTuple):
    reason: str
    log: Sequence[str]  # its end


class Checkout(NamedTuple):
    folder: str
    environment: Mapping[str, str]

    @classmethod
    def here(cls, secrets: Sequence[str]) -> "Checkout":
        """With every variable but the job's credentials, its command files, and any that holds one of `secrets`."""
        hidden = [secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]
        kept = {
            name: value
            for name, value in os.environ.items()
            if not _WITHHELD.fullmatch(name) and not any(secret in value for secret in hidden)
        }
        return cls(os.getcwd(), kept)

    def build(self, script: str, what: str = "the solver") -> BuildFailure | None:
        if not script:
            return None
        console.err(f"Building {what}: {script}")
        shell = shutil.which("bash") or shutil.which("sh") or "sh"
        ended = Processes().run(
            [shell, "-ec", f"exec 1>&2\n{script}"], self.folder, self.environment, None, _MOST_LOG_BYTES
        )
        if not ended.code:
            return None
        said = ended.stderr.decode(errors="replace").replace(self.folder + os.sep, "")
        log = said.splitlines()[-_LOG_LINES:]
        for line in log:
            console.err(f"  | {line}")
        return BuildFailure(f"exit code {ended.code}" + (f": {last_words(said)}" if said.strip() else ""), log)


class Mirror(NamedTuple):
    """Leads what names the head's tree by its full path to the base's, or the head would be compared with itself."""

    head_root: str
    base_root: str

    def text(self, text: str) -> str:
        def moved(found: re.Match[str]) -> str:
            is_tool = _is_virtual_environment(found[0]) and not os.path.exists(self.base_root + found[1])
            return found[0] if is_tool else self.base_root + found[1]

        return re.sub(rf"(?<![\w./-]){re.escape(self.head_root)}(?![\w.-])([^\s:;'\"]*)", moved, text)

    def checkout(self, head: Checkout) -> Checkout:
        environment = {name: self.text(value) for name, value in head.environment.items()}
        environment.pop("CARGO_TARGET_DIR", None)  # or the two builds would overwrite each other
        return Checkout(self.base_root + head.folder.removeprefix(self.head_root), environment)

    def words(self, words: Sequence[str], folder: str) -> list[str]:
        """An interpreter in the head's virtual environment serves the base too, unless its build makes its own."""
        program = os.path.abspath(words[0])
        is_borrowed = (
            os.sep in words[0]
            and _is_virtual_environment(program)
            and not os.path.exists(os.path.join(folder, words[0]))
        )
        return [program if is_borrowed else self.text(words[0]), *map(self.text, words[1:])]


def _is_virtual_environment(path: str) -> bool:
    return any(os.path.exists(os.path.normpath(os.path.join(path, up, "pyvenv.cfg"))) for up in (".", "..", "../.."))


def words_of(line: str) -> list[str]:
    """A shell runs it only if it needs one, since a shell would hide a missing program and blur a crash."""
    unquoted = re.sub(r"'[^']*'|\"[^\"$`]*\"", "", line)
    return ["sh", "-c", line] if _NEEDS_SHELL.search(unquoted) else shlex.split(line)
