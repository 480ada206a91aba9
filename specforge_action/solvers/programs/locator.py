"""Finds a checker's program, on PATH or in a checkout, and makes a user's command work from the folder of a task."""

import glob
import os
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...basics.errors import InputError
from ...basics.text import shorten, show
from .checkout import Checkout


class Tool(NamedTuple):
    words: Sequence[str]
    links: Sequence[str] = ()  # files and folders here, which it must find in the task's folder too
    result_files: Sequence[str] = ()  # that every run writes, in a checkout
    helpers: Mapping[str, str] = {}  # other programs that it needs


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
        self._search_path = checkout.environment.get("PATH") if checkout else None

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
        return Tool([self._program(words[0]), *words[1:]] if words else [self.installed(names, package)])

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
