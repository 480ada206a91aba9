"""A user's command, made to work from another folder as it was typed in this one."""

import contextlib
import glob
import os
import re
import shutil
from collections.abc import Sequence
from itertools import pairwise

from ...basics.errors import InputError
from ...basics.text import shorten, show
from .checkout import Checkout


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
    if os.path.isfile(os.path.join(folder, name)):
        problem = (
            "it isn't executable. Make it so, or name its interpreter" if os.sep in name else f"write ./{shorten(name)}"
        )
    else:
        problem = (
            f"no such program. {'Remove the quotes around the command' if ' ' in name else 'Check its name and PATH'}"
        )
    return InputError(f"the command {show(name)} can't be started: {problem}.")


class CommandLine:
    def __init__(self, words: Sequence[str], verbatim: Sequence[str] = (), checkout: Checkout | None = None) -> None:
        """`verbatim` are arguments of our own, which name nothing in this folder."""
        if checkout:  # it runs where it was typed
            typed = os.path.join(checkout.folder, words[0]) if os.path.dirname(words[0]) else words[0]
            if (program := shutil.which(typed, path=checkout.environment.get("PATH"))) is None:
                raise _not_found(words[0], checkout.folder)
            self.words, self._linked = [program, *words[1:]], list[str]()
            return
        program = shutil.which(words[0])
        if program is None:
            raise _not_found(words[0])
        self.words = [os.path.abspath(program), *map(_anchored, words[1:]), *verbatim]
        # The program and its script are given by their absolute paths, and need no link.
        rest = words[2:] if words[1:] and self.words[1] != words[1] else words[1:]
        tops = {os.path.normpath(name).partition(os.sep)[0] for name in named_files(rest) if not os.path.isabs(name)}
        self._linked = sorted(tops - {os.pardir})

    def prepare(self, folder: str, unlinked_suffixes: tuple[str, ...] = ()) -> None:
        for name in self._linked:
            if not name.endswith(unlinked_suffixes):
                with contextlib.suppress(OSError):  # Windows allows links only with a privilege
                    os.symlink(os.path.abspath(name), os.path.join(folder, name))
