"""Arguments to a command and its settings. The flags come from the settings' definitions."""

import argparse
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, NoReturn

from ..basics.about import NAME
from ..basics.errors import InputError
from ..basics.text import did_you_mean, shorten, show
from ..github.runner import Runner
from ..pipeline.publish import announce
from ..settings import values
from ..settings.definitions import OPTIONS, Settings
from ..settings.option import Group
from ..settings.profiles import described_default
from ..settings.resolve import resolve
from ..system import console
from .help import COMMANDS


class _Switch(NamedTuple):
    """A flag that is no setting."""

    group: Group
    commands: tuple[str, ...]
    meaning: str


_WITH_A_REPORT = ("score", "run", "check", "compare", "audit", "info")
_SWITCHES = {
    "json": _Switch(Group.REPORTS, _WITH_A_REPORT, "Print the report as JSON, and nothing else, on stdout."),
    "markdown": _Switch(Group.REPORTS, ("compare",), "Print the report as Markdown."),
    "history": _Switch(Group.OTHER, ("compare",), "Score each committed version of FILE, and show the trend."),
    "blind": _Switch(Group.OTHER, ("export",), "Write only what a solver may see."),
    "resume": _Switch(Group.SOLVER, ("run",), "Go on from the answers that -o has saved."),
}
_TAKE_A_COMMAND = ("run", "check", "shrink", "fuzz")
GATES = ("score", "run", "check")  # these report a problem with their settings themselves, as a failed run


class Invocation(NamedTuple):
    settings: Settings
    runner: Runner
    words: list[str]  # before `--`
    solver_command: list[str]  # after it
    output: str | None
    export_format: str | None
    switches: set[str]

    @property
    def as_json(self) -> bool:
        return "json" in self.switches


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{shorten(message, 200)}. See `{self.prog} --help`.")


def _export_formats() -> list[str]:
    from ..export import FORMATS

    return list(FORMATS)


def _flags(command: str) -> list[str]:
    return [name for name, option in OPTIONS.items() if command in option.commands and "flag" in option.spellings]


def _parser(command: str) -> _Parser:
    operands, meaning = COMMANDS[command]
    usage = f"%(prog)s [OPTIONS] {operands}"
    layout = partial(argparse.HelpFormatter, width=100)  # asking the terminal would import shutil on every run
    parser = _Parser(
        prog=f"{NAME} {command}", usage=usage, description=meaning, allow_abbrev=False, formatter_class=layout
    )
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    groups = {group: parser.add_argument_group(group.value) for group in Group}
    for name, switch in _SWITCHES.items():
        if command in switch.commands:
            groups[switch.group].add_argument(f"--{name}", action="store_true", help=switch.meaning)
    if command in ("run", "generate", "export", "shrink", "fuzz"):
        parser.add_argument(
            "-o", "--output", metavar="PATH", required=command != "run", help="Where to save the result."
        )
    if command == "export":
        parser.add_argument("--format", help=f"One of {', '.join(_export_formats())}; the first is the default.")
    for name in _flags(command):
        option = OPTIONS[name]
        usual = described_default(command, name)
        default = f" Default: {usual}." if usual and command != "init" else ""
        meaning = (option.meaning + default).replace("%", "%%")
        metavar, alone = ("true|false", " Alone, it means true.") if option.parse is values.boolean else ("VALUE", "")
        groups[option.group].add_argument(
            f"--{name}", dest=name, action="append", metavar=metavar, help=meaning + alone
        )
    return parser


def _with_explicit_booleans(arguments: Sequence[str]) -> list[str]:
    """`--flag` and `--no-flag` get their value here, so that a file name after one isn't taken for it."""
    switches = {f"--{name}" for name, option in OPTIONS.items() if option.parse is values.boolean}
    spelt = []
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=False):
        if argument in switches and following.lower() not in ("true", "false"):
            argument += "=true"
        elif argument.startswith("--no-") and f"--{argument[5:]}" in switches:
            argument = f"--{argument[5:]}=false"
        spelt.append(argument)
    return spelt


def _unknown_flag(command: str, argument: str) -> InputError:
    flag = argument.partition("=")[0]
    option = OPTIONS.get(flag.lstrip("-"))
    if flag == "--github-token":
        return InputError("the token is never a flag. Put it in the GITHUB_TOKEN variable.")
    if option and flag.startswith("--"):
        return InputError(f"{flag} has no effect on {command}. Leave it out.")
    known = [f"--{name}" for name in (*_flags(command), *_SWITCHES, "output", "format") if f"--{name}" != flag]
    return InputError(f"{command} has no flag {shorten(flag)}{did_you_mean(flag, known)}.")


def _refusal(command: str, found: dict[str, Any], words: list[str], extra: list[str]) -> InputError | None:
    if unknown := next((argument for argument in extra if argument.startswith("-")), None):
        return _unknown_flag(command, unknown)
    if any(not word.strip() for word in words):
        return InputError(f"{command} was given an empty argument. Is a variable unset?")
    if command not in ("score", "explain", "compare") and len(words) > (command in ("run", "shrink")):
        hint = " A solver's command goes after `--`." if command in _TAKE_A_COMMAND else ""
        hint = " Repeat --tasks for each file." if found.get("tasks") else hint
        return InputError(f"{command} doesn't take {show(words[-1])}.{hint}")
    if command == "export" and found.get("format") not in (None, *_export_formats()):
        choices = _export_formats()
        hint = did_you_mean(found["format"], choices)
        return InputError(f"--format is {show(found['format'])}, but must be one of {', '.join(choices)}{hint}.")
    return InputError("-o needs a path; /dev/stdout is one.") if found.get("output") in ("", "-") else None


def parse(command: str, arguments: Sequence[str], runner: Runner) -> Invocation:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    parsed, extra, refused = argparse.Namespace(), list[str](), None
    try:
        extra = _parser(command).parse_known_args(_with_explicit_booleans(arguments[:split]), parsed)[1]
    except InputError as error:  # `parsed` keeps what came before it
        refused = error
    found, after = vars(parsed), list(arguments[split + 1 :])
    words = [*(found["words"] or ()), *extra, *([] if command in _TAKE_A_COMMAND else after)]
    given = {}
    for name in _flags(command):
        if typed := found[name]:
            several = OPTIONS[name].is_list
            given[name] = "\n".join(typed) if several else typed[-1]
            if not several and len(set(typed)) > 1:
                console.err(f"warning: --{name} is given more than once, and only the last counts.")
    refused = refused or _refusal(command, found, words, extra)
    if files := {"score": words, "explain": words[1:]}.get(command):
        given["submission"] = "\n".join(
            [*(file for file in files if file not in extra or file[0] != "-"), given.get("submission", "")]
        )
    operands = [*words, *after] if command == "run" else words
    named_solver = words[0] if command == "run" and words else ""
    settings = resolve(given, command, refused=refused, operand=next(iter(operands), ""), named_solver=named_solver)
    if command not in GATES:
        settings.require_valid()
        announce(runner, settings.notices)
    return Invocation(
        settings,
        runner,
        words,
        after,
        found.get("output"),
        found.get("format") if command == "export" else None,
        {name for name in _SWITCHES if found.get(name)},
    )
