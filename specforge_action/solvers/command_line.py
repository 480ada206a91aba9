"""A user's command, made to work from another folder as it was typed in this one."""

import contextlib
import os
import re
import shutil
from collections.abc import Sequence
from itertools import pairwise

from ..errors import InputError
from ..text import show


def _anchored(argument: str) -> str:
    """A file, or a path that a link can't stand for, as an absolute path."""
    flag, equals, value = argument.partition("=") if argument.startswith("-") else ("", "", argument)
    looks_like_file = os.path.isfile(value) and any(char in value for char in "./\\")
    leaves_folder = value == "." or (value.startswith("..") and os.path.exists(value))
    return flag + equals + os.path.abspath(value) if looks_like_file or leaves_folder else argument


class CommandLine:
    def __init__(self, words: Sequence[str], verbatim: Sequence[str] = ()) -> None:
        """`verbatim` are arguments of our own, which name nothing in this folder."""
        program = shutil.which(words[0])
        if program is None:
            exists = os.path.isfile(words[0])
            fix = (
                "Make it executable, or start it as ./NAME or with its interpreter"
                if exists
                else "Check its name and PATH"
            )
            raise InputError(f"the command {show(words[0])} can't be started: no such program. {fix}.")
        self.words = [os.path.abspath(program), *map(_anchored, words[1:])]
        # What is left may be a folder, a module after -m, or a file named inside a `sh -c` script.
        unchanged = " ".join(word for word, anchored in zip(words, self.words, strict=True) if word == anchored)
        names = {token.removeprefix("./").partition("/")[0] for token in re.split(r"""[\s'"=;:,<>|&()]+""", unchanged)}
        for flag, module in pairwise(words):
            if flag == "-m":
                names |= {module.partition(".")[0], f"{module}.py"}
        self._linked = [name for name in sorted(names) if name.strip(".") and os.path.exists(name)]
        self.words += verbatim

    def prepare(self, folder: str) -> None:
        for name in self._linked:
            with contextlib.suppress(OSError):  # Windows allows links only with a privilege
                os.symlink(os.path.abspath(name), os.path.join(folder, name))
