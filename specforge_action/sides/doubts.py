"""The reasons to think that the base's answers didn't come from the base's code."""

import os
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..basics.errors import Notice
from ..basics.text import shorten
from .base_commit import BaseCommit
from .installation import written_since
from .mirror import is_own_file
from .whose_code import rival_program, strays

SET_BUILD = "Set `build` to a command that builds and installs the solver from the checkout"
_NOT_ITS_OWN, _ONE_PROGRAM = "the base didn't run its own code", "both sides may have run the same program"
_NO_CACHE = "Turn the solver's cache off, or keep it in the working folder"


class Doubt(NamedTuple):
    brief: str
    cause: str
    fix: str

    @property
    def notice(self) -> Notice:
        return Notice("warning", f"Nothing counts as compared, since {self.brief}: {self.cause}. {self.fix}.")


def belongs_to_base(path: str, commit: BaseCommit) -> bool:
    in_its_folders = any(is_own_file(path, folder) for folder in commit.mirror.folders.values())
    return os.path.isfile(path) and (in_its_folders or commit.installation.wrote(path))


def doubt_from_files(used: Collection[str], commit: BaseCommit) -> Doubt | None:
    base = commit.installation

    def shown(path: str, root: str = commit.head_root) -> str:
        return shorten(os.path.relpath(path, root), 150)

    for stray in strays(used, commit.mirror.folders):
        if stray.used == stray.original:
            return Doubt(_NOT_ITS_OWN, f"it uses {shown(stray.used)} in your checkout", "Reach that by a relative path")
        cause = f"it uses {shorten(stray.used, 200)}, which has the content of your {shown(stray.original)}"
        return Doubt(_NOT_ITS_OWN, cause, SET_BUILD)
    if rival := rival_program(used, base.root, base.wrote):
        cause = f"it uses {shorten(rival[0], 200)}, and not the {shown(rival[1], base.root)} that it built"
        return Doubt(_NOT_ITS_OWN, cause, SET_BUILD)
    for path in base.paths_in_log():
        if is_own_file(path, commit.head_root) and os.path.isfile(path):
            return Doubt(
                _NOT_ITS_OWN, f"its build reads {shown(path)} in your checkout", "Reach that by a relative path"
            )
    return None


def doubt_from_equal_answers(used: Collection[str], commit: BaseCommit, head_ran: tuple[int, int]) -> Doubt | None:
    """`head_ran` is when the head's solver started and when it had finished, by the clock of files."""
    if not commit.needs_own_program:
        return None
    if not any(belongs_to_base(path, commit) for path in used):
        cause = "the base's solver uses no file from its checkout or its build, and gave the head's answers"
        return Doubt(_ONE_PROGRAM, cause, SET_BUILD)
    for path in sorted(used):
        is_the_heads = written_since(path, head_ran[0]) and not written_since(path, head_ran[1])
        if is_the_heads and not belongs_to_base(path, commit):
            cause = f"the base's solver reads {shorten(path, 200)}, which the head's wrote, and gave the head's answers"
            return Doubt(_ONE_PROGRAM, cause, _NO_CACHE)
    return None


def doubt_from_leftovers(read: Iterable[str], commit: BaseCommit) -> Doubt | None:
    for path in read:
        if not belongs_to_base(path, commit):
            cause = f"the base's solver reads {shorten(os.path.relpath(path), 200)}, which the head's may have written"
            return Doubt("the base may repeat the head's answers", cause, f"{_NO_CACHE}. If it is no cache, commit it")
    return None
