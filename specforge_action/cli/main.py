"""Finds the command. Each is imported only when it runs, since start-up is most of a small run's time."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ..basics.about import NAME, VERSION
from ..basics.errors import EXIT_PASSED, InputError
from ..basics.text import did_you_mean, show
from ..github.runner import Runner
from ..pipeline.exit_codes import guarded
from ..system import console
from .arguments import parse
from .help import COMMANDS, overview


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None and os.name == "posix" and sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])  # a script can't ask for it
    runner = Runner(os.environ)
    code = guarded(runner, lambda: _dispatch(sys.argv[1:] if arguments is None else arguments, runner))
    if arguments is None:  # the process is ending, and a last collection would add a twentieth to a small run
        gc.freeze()
    return code


def _dispatch(arguments: Sequence[str], runner: Runner) -> int:
    command = arguments[0] if arguments else ""
    if command in ("-h", "--help", "help", "--version"):
        console.out(f"{NAME} {VERSION}" if command == "--version" else overview())
        return EXIT_PASSED
    if command not in COMMANDS:
        problem = f"unknown command {show(command)}{did_you_mean(command, COMMANDS)}" if command else "no command"
        raise InputError(f"{problem}. The commands are {', '.join(COMMANDS)}; see `{NAME} --help`.")
    invocation = parse(command, arguments[1:], runner)
    code: int = import_module(f"{__package__}.{command}").main(invocation)
    return code
