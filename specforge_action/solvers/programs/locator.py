"""Finds a checker's program, on PATH or in a checkout, and makes a user's command work from the folder of a task."""

import glob
import os
import re
import shlex
import shutil
from collections.abc import Iterable, Sequence
from itertools import pairwise
from string import Template
from typing import NamedTuple

from ...basics.errors import InputError
from ...basics.text import shorten, show
from .checkout import Checkout, shell_line

_GLUED_TO_A_PATH = ("-E-I", "-I")


class Tool(NamedTuple):
    words: Sequence[str]
    links: Sequence[str] = ()  # files and folders here, which it must find in the task's folder too
    result_files: Sequence[str] = ()  # that every run writes, in a checkout
    options: Sequence[str] = ()  # the user's, where they don't go straight after the program
    compiler: Sequence[str] = ()  # for the C that it writes
    is_installed: bool = False  # whether it is a known program that the user didn't name


def _anchored(argument: str) -> str:
    """A file, or a path that a link can't stand for, as an absolute path."""
    flag, equals, value = argument.partition("=") if argument.startswith("-") else ("", "", argument)
    looks_like_file = os.path.isfile(value) and any(char in value for char in "./\\")
    leaves_folder = value == "." or (value.startswith("..") and os.path.exists(value))
    return flag + equals + os.path.abspath(value) if looks_like_file or leaves_folder else argument


def named_files(words: Sequence[str]) -> list[str]:
    """The files and folders here that a command mentions: as arguments, after -m, or inside a `sh -c` script."""
    names = {*words, *re.split(r"""[\s'"=;:,<>|&()]+""", " ".join(words))}
    for flag, module in pairwise(words):
        if flag == "-m":  # a module imports its neighbours from the folder where it was started
            names |= {module.partition(".")[0], *glob.glob("*.py"), *map(os.path.dirname, glob.glob("*/__init__.py"))}
    return [name for name in sorted(names) if name.strip("./") and os.path.exists(name)]


def _not_found(name: str, folder: str = "") -> InputError:
    if not os.path.isfile(os.path.join(folder, name)):
        problem = (
            f"no such program. {'Remove the quotes around the command' if ' ' in name else 'Check its name and PATH'}"
        )
    elif os.sep in name:
        problem = "it isn't executable. Make it so, or name its interpreter"
    else:
        problem = f"write ./{shorten(name)}"
    return InputError(f"the command {show(name)} can't be started: {problem}.")


def names_to_link(words: Sequence[str]) -> list[str]:
    relative = (name for name in named_files(words) if not os.path.isabs(name))
    return sorted({os.path.normpath(name).partition(os.sep)[0] for name in relative} - {os.pardir})


class Locator:
    def __init__(self, checkout: Checkout | None) -> None:
        self._folder = checkout.folder if checkout else ""
        self._environment = checkout.environment if checkout else os.environ
        self._search_path = self._environment.get("PATH")

    def path_of(self, name: str) -> str:
        return os.path.join(self._folder, name)

    def installed(self, names: Iterable[str], package: str) -> str:
        """The first of these on PATH."""
        for name in names:
            if path := shutil.which(name, path=self._search_path):
                return os.path.abspath(path)
        raise InputError(f"{next(iter(names))} isn't installed. On Debian or Ubuntu: sudo apt-get install {package}")

    def known_program(self, words: Sequence[str], names: Iterable[str], package: str) -> Tool:
        """The one that `words` start with, or else the installed one."""
        if not words:
            return Tool([self.installed(names, package)], is_installed=True)
        program, *options = self.arguments(words)
        return Tool([self._program(program), *options])

    def arguments(self, words: Sequence[str]) -> list[str]:
        """A known program and its options. It runs in the task's folder, so the options' paths become absolute."""
        if (line := shell_line(words)) is not None:
            words = self._expanded(line)
        return [*words[:1], *map(self._absolute, words[1:])]

    def c_compiler(self) -> list[str]:
        """`CC` may name another, with flags."""
        if words := shlex.split(self._environment.get("CC", "")):
            return [self._program(words[0]), *words[1:]]
        return [self.installed(["gcc", "cc"], package="gcc")]

    def _expanded(self, line: str) -> list[str]:
        if re.search(r"[|&;<>`]|\$\(|^\w+=", re.sub(r"'[^']*'|\"[^\"]*\"", "", line)):
            problem = "this adapter takes a program and its options, and not a line for a shell"
            raise InputError(f"solver is {show(line)}, but {problem}. Put it in a script that passes its arguments on.")
        variables = {**self._environment, "PWD": os.path.abspath(self._folder)}
        return [os.path.expanduser(Template(word).safe_substitute(variables)) for word in shlex.split(line)]

    def _absolute(self, option: str) -> str:
        flag = next((flag for flag in _GLUED_TO_A_PATH if option.startswith(flag)), "")
        path = self.path_of(option.removeprefix(flag))
        is_path = os.path.isfile(path) or (os.path.isdir(path) and (bool(flag) or os.sep in option))
        return flag + os.path.abspath(path) if is_path and option != flag else option

    def command(self, words: Sequence[str], result_suffixes: tuple[str, ...] = ()) -> Tool:
        """A user's own. Files that it names with these suffixes are written by it, not read."""
        program = self._program(words[0])
        if self._folder:  # it runs where it was typed
            names = re.findall(r"""[^\s'";=<>]+""", " ".join(words[1:]))
            results = [self.path_of(name) for name in names if name.endswith(result_suffixes) and "{}" not in name]
            return Tool([program, *words[1:]], result_files=results)
        arguments = list(map(_anchored, words[1:]))
        has_script = arguments[:1] != list(words[1:2])  # which is given by its absolute path, and needs no link
        links = names_to_link(words[2:] if has_script else words[1:])
        return Tool([program, *arguments], [name for name in links if not name.endswith(result_suffixes)])

    def _program(self, name: str) -> str:
        found = shutil.which(self.path_of(name) if os.path.dirname(name) else name, path=self._search_path)
        if found is None:
            raise _not_found(name, self._folder)
        return os.path.abspath(found)
