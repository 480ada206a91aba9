"""The solvers that `run` can name. One is a factory that takes the settings, and one row here."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..basics.errors import InputError
from ..basics.hashing import content_hash
from ..basics.lazy import load
from ..basics.text import as_unicode, did_you_mean, show
from ..settings.definitions import Settings
from .solver import Solver

if TYPE_CHECKING:
    from .programs.checkout import Checkout


class Row(NamedTuple):
    factory: str
    flags: tuple[str, ...]  # that it takes, of those that only some solvers do


_LONGEST_NAME = 150
_PROGRAM = ("timeout", "memory", "env", "allow-network", "show-stderr")
_LLM = ("timeout", "endpoint", "api-key-env", "model", "attempts", "max-tokens", "temperature")
_REQUEST = ("system-prompt", "request-field", "header")
SOLVERS = {
    "bfs": Row("builtin:breadth_first", ("timeout",)),
    "always-safe": Row("builtin:always_safe", ()),
    "abc": Row("adapters.aiger_command:abc", _PROGRAM),
    "spin": Row("adapters.spin:spin", _PROGRAM[:-1]),
    "tlc": Row("adapters.tlc:tlc", _PROGRAM),
    "llm": Row("language_model.llm:language_model", (*_LLM, *_REQUEST)),
}
# For a user's own command, by `--format`. These factories also take the command's words.
COMMANDS = {
    "json": Row("adapters.json_command:json_command", _PROGRAM),
    "aiger": Row("adapters.aiger_command:aiger_command", _PROGRAM),
}


class Choice(NamedTuple):
    name: str | None
    command: Sequence[str] = ()
    format: str | None = None

    @property
    def words(self) -> list[str]:
        return [self.name] if self.name else [*(["--format", self.format] if self.format else []), "--", *self.command]

    def solver_name(self, settings: Settings) -> str:
        if settings.solver_name or self.name:
            return settings.solver_name or (settings.model if self.name == "llm" else str(self.name))
        line = as_unicode(shlex.join(self.command))
        line = line.replace(settings.seed, "***") if settings.hide_seed else line
        # Two long commands that start alike must not pass for one solver.
        return line if len(line) <= _LONGEST_NAME else f"{line[:_LONGEST_NAME]}... {content_hash(line)[:8]}"


def choose_solver(choice: Choice, settings: Settings) -> Solver:
    """Refuses the flags that the solver would ignore."""
    name, command, kind = choice
    if bool(name) == bool(command):
        raise InputError(f"run takes a solver ({', '.join(SOLVERS)}) or `-- COMMAND`, and only one of the two.")
    if name and name not in SOLVERS:
        hint = did_you_mean(name, SOLVERS)
        raise InputError(f"unknown solver {show(name)}{hint}. Use {', '.join(SOLVERS)}, or `-- COMMAND`.")
    row = SOLVERS[name] if name else COMMANDS[kind or "json"]
    optional = dict.fromkeys(flag for each in SOLVERS.values() for flag in each.flags)
    ignored = [flag for flag in optional if flag in settings.explicit and flag not in row.flags]
    if ignored or (name and kind):
        raise InputError(f"--{[*ignored, 'format'][0]} has no effect on {name or 'a command'}. Leave it out.")
    factory = load(row.factory, __package__)
    solver: Solver = factory(settings) if name else factory(settings, command)
    return solver


def own_solver(settings: Settings, words: Sequence[str], checkout: "Checkout", kind: str) -> Solver:
    """A user's command that runs in its checkout."""
    solver: Solver = load(COMMANDS[kind].factory, __package__)(settings, words, checkout)
    return solver
