"""Makes the solver that a command names: a built-in one, a known checker, or the user's own command."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..basics.errors import InputError
from ..basics.hashing import content_hash
from ..basics.lazy import load
from ..basics.text import did_you_mean, show
from ..settings.adapters import FORMATS, KNOWN_PROGRAMS
from ..settings.definitions import ADAPTER_NAMES, OPTIONS, Settings
from ..settings.option import Group
from .adapters import adapter_for
from .solver import Solver

if TYPE_CHECKING:
    from .programs.checkout import Checkout


class BuiltIn(NamedTuple):
    factory: str  # takes the settings
    settings: tuple[str, ...]  # that it takes, of those that only some solvers do


_LONGEST_NAME = 150
_OF_A_PROGRAM = ("timeout", "memory", "env", "allow-network", "show-stderr", "exit-codes")
_OF_A_MODEL = tuple(name for name, option in OPTIONS.items() if option.group is Group.MODEL)
BUILT_IN = {
    "bfs": BuiltIn("builtin:breadth_first", ("timeout",)),
    "always-safe": BuiltIn("builtin:always_safe", ()),
    "llm": BuiltIn("language_model.llm:language_model", ("timeout", *_OF_A_MODEL)),
}
NAMES = (*BUILT_IN, *KNOWN_PROGRAMS)


class Choice(NamedTuple):
    name: str | None
    command: Sequence[str] = ()
    adapter: str | None = None  # if it was given

    @property
    def words(self) -> list[str]:
        if self.name:
            return [self.name]
        if not self.adapter:
            return ["--", *self.command]
        # Saved answers record a hash of these words, so the older spelling stays where there is one.
        return ["--format" if self.adapter in FORMATS else "--adapter", self.adapter, "--", *self.command]

    def solver_name(self, settings: Settings) -> str:
        if settings.solver_name:
            return settings.solver_name
        if self.name:
            return settings.model if self.name == "llm" else self.name
        line = shlex.join(self.command)
        if settings.hide_seed:
            line = line.replace(settings.seed, "***")
        # Two long commands that start alike must not pass for one solver.
        return line if len(line) <= _LONGEST_NAME else f"{line[:_LONGEST_NAME]}... {content_hash(line)[:8]}"


def refuse_idle_settings(choice: Choice, settings: Settings) -> None:
    """Also a choice that names no solver, or two."""
    name = choice.name
    if bool(name) == bool(choice.command):
        others = "`-- COMMAND`, or `solver` from the settings"
        raise InputError(f"run takes a solver ({', '.join(NAMES)}), {others}, and only one of these.")
    if name and name not in NAMES:
        raise InputError(
            f"unknown solver {show(name)}{did_you_mean(name, NAMES)}. Use {', '.join(NAMES)}, or `-- COMMAND`."
        )
    if name in BUILT_IN:
        taken = set(BUILT_IN[name].settings)
    elif name:
        taken = set(_OF_A_PROGRAM) - set(adapter_for(settings).ignored_settings)
        taken |= {"adapter"} if settings.adapter == name else set()
    else:
        taken = {*_OF_A_PROGRAM, *ADAPTER_NAMES}
    for setting in (*ADAPTER_NAMES, *_OF_A_PROGRAM, *_OF_A_MODEL):
        if setting in settings.explicit and setting not in taken:
            raise InputError(f"--{setting} has no effect on {name or 'a command'}. Leave it out.")


def choose_solver(choice: Choice, settings: Settings) -> Solver:
    if choice.name in BUILT_IN:
        solver: Solver = load(BUILT_IN[choice.name].factory, __package__)(settings)
        return solver
    return program(settings, choice.command)


def program(settings: Settings, words: Sequence[str], checkout: "Checkout | None" = None) -> Solver:
    """With a `checkout`, it runs there, with that environment."""
    from .execute import Checker
    from .programs.launcher import launcher_for

    return Checker(adapter_for(settings), launcher_for(settings, checkout), words, list(map(int, settings.exit_codes)))
