"""Builds the solver that `run` names, and refuses the flags that it would ignore."""

import os
from collections.abc import Sequence

from ..base.errors import InputError, Notice
from ..base.text import did_you_mean, show
from ..settings.definitions import Settings
from .base import Solver

_PROGRAM = ("timeout", "memory", "env", "allow-network", "show-stderr")
_LLM = ("timeout", "endpoint", "api-key-env", "model", "attempts", "max-tokens", "temperature")
SOLVERS = {"bfs": ("timeout",), "always-safe": (), "abc": _PROGRAM, "spin": _PROGRAM[:-1], "llm": _LLM}
_PROGRAM_SECONDS, _REQUEST_SECONDS = 60.0, 600.0


def choose_solver(
    name: str | None, command: Sequence[str], kind: str | None, settings: Settings
) -> tuple[Solver, list[Notice]]:
    if bool(name) == bool(command):
        raise InputError(f"run takes a solver ({', '.join(SOLVERS)}) or `-- COMMAND`, and only one of the two.")
    if name and name not in SOLVERS:
        hint = did_you_mean(name, SOLVERS)
        raise InputError(f"unknown solver {show(name)}{hint}. Use {', '.join(SOLVERS)}, or `-- COMMAND`.")
    usable = SOLVERS[name] if name else _PROGRAM
    ignored = [flag for flag in (*_PROGRAM, *_LLM) if flag in settings.explicit and flag not in usable]
    if ignored or (name and kind):
        raise InputError(f"--{[*ignored, 'format'][0]} has no effect on {name or 'a command'}. Leave it out.")
    if name == "llm":
        return _language_model(settings), []
    if name in ("bfs", "always-safe"):
        from .builtin import AlwaysSafe, BreadthFirst

        return BreadthFirst(settings.require_proofs, settings.timeout) if name == "bfs" else AlwaysSafe(), []
    return _program(name, command, kind, settings)


def _program(
    name: str | None, words: Sequence[str], kind: str | None, settings: Settings
) -> tuple[Solver, list[Notice]]:
    from .programs.checkers import AigerCommand, Spin
    from .programs.command_line import CommandLine
    from .programs.json_command import JsonCommand
    from .programs.sandbox import Sandbox

    if unset := [variable for variable in settings.env if variable not in os.environ]:
        raise InputError(
            f"--env takes the name of a variable that is set, and {show(unset[0].partition('=')[0])} is not one."
        )
    if kind == "aiger" and not any("{}" in word for word in words):
        raise InputError("with --format aiger, the command needs {} where the model's path goes.")
    variables = {variable: os.environ[variable] for variable in settings.env}
    variables |= {"SPECFORGE_REQUIRE_PROOFS": "1"} if settings.require_proofs else {}
    timeout = settings.timeout or _PROGRAM_SECONDS
    sandbox = Sandbox(timeout, settings.memory, variables, settings.allow_network, settings.show_stderr)
    if name:
        return AigerCommand.abc(sandbox) if name == "abc" else Spin(sandbox), []
    exposed = sandbox.has_network and not settings.allow_network
    notices = (
        [Notice("notice", "This system can't take the network from the solver without privileges.")] if exposed else []
    )
    return (AigerCommand if kind == "aiger" else JsonCommand)(CommandLine(words), sandbox), notices


def _language_model(settings: Settings) -> Solver:
    from .language_model.chat import Chat
    from .language_model.llm import LanguageModel

    if not settings.endpoint or not settings.model:
        raise InputError("run llm needs --endpoint URL and --model NAME. There is no default host.")
    key = os.environ.get(settings.api_key_env, "").strip()
    if not key and settings.gave("api-key-env"):
        raise InputError("--api-key-env takes the name of a variable that holds the key, and that one is not set.")
    asked = {"model": settings.model, "max_tokens": settings.max_tokens, "temperature": settings.temperature}
    options = {name: value for name, value in asked.items() if value is not None}
    chat = Chat(settings.endpoint, key, settings.api_key_env, settings.timeout or _REQUEST_SECONDS, options)
    return LanguageModel(chat, settings.attempts, settings.require_proofs)
