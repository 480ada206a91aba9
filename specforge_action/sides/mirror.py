"""Leads whatever names the head's files to the base's, or the head would be compared with itself."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence

from ..solvers.programs.checkout import Checkout
from ..system.files import ancestors
from ..system.workspace import is_within

# A path from the root, the home folder or a variable. It may be glued to a flag, as in -I/usr/include.
_PATH = re.compile(
    r"""(?<![\w./$}~-])(?P<flag>-[A-Za-z])?"""
    r"""(?P<path>(?:~|\$(?P<brace>\{)?(?P<variable>\w+)(?(brace)\})"?)?/[^\s:;,'"()<>|&]*)"""
)
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
# These record which source tree their folder was set up for, so two trees can't share it.
_BOUND_FOLDER_MARKS = ("CMakeCache.txt", "build.ninja", "config.status")


def is_environment(folder: str) -> bool:
    """A virtual environment or conda's. Even inside a checkout it holds tools, which both sides use."""
    return any(os.path.exists(os.path.join(folder, mark)) for mark in _ENVIRONMENT_MARKS)


def is_own_file(path: str, root: str) -> bool:
    """Whether it belongs to the tree at `root`, rather than to git or to an environment inside it."""
    if not is_within(path, root):
        return False
    between = [folder for folder in (path, *ancestors(path)) if len(folder) > len(root)]
    return not any(os.path.basename(folder) == ".git" or is_environment(folder) for folder in between)


def _expanded(found: re.Match[str], environment: Mapping[str, str]) -> str:
    start, slash, rest = found["path"].partition("/")
    if start:
        start = environment.get(found["variable"] or "HOME", "$")
    return start + slash + rest


def named_paths(text: str, environment: Mapping[str, str]) -> Iterator[str]:
    """The absolute paths in a script or a log."""
    return filter(os.path.isabs, (_expanded(found, environment) for found in _PATH.finditer(text)))


class Mirror:
    def __init__(self, head: Checkout, head_root: str, base_root: str) -> None:
        self._head = head
        self.folders = {head_root: base_root}  # each of the head's, and the base's in its place

    def separate_outputs(self, script: str, scratch: str) -> None:
        """After the head's build. Gives the base its own copy of each output folder that only one tree can use."""
        environment = self._head.environment
        bound = [
            path
            for path in named_paths(script, environment)
            if any(os.path.exists(os.path.join(path, mark)) for mark in _BOUND_FOLDER_MARKS)
        ]
        if os.path.isabs(target := environment.get("CARGO_TARGET_DIR", "")):
            bound.append(target)
        for folder in map(os.path.realpath, bound):
            if not any(is_within(folder, known) or is_within(known, folder) for known in self.folders):
                self.folders[folder] = os.path.join(scratch, f"output{len(self.folders)}")
                os.mkdir(self.folders[folder])

    def counterpart(self, path: str) -> str | None:
        """The base's, if this leads into one of the head's folders, even through a link."""
        for start in reversed([path, *ancestors(path)]):
            real, rest = os.path.realpath(start), path[len(start) :]
            if any(is_within(real, theirs) for theirs in self.folders.values()):
                return None
            for ours, theirs in self.folders.items():
                if is_within(real, ours):
                    is_tool = not is_own_file(os.path.normpath(real + rest), ours)
                    moved = theirs + real.removeprefix(ours) + rest
                    return None if is_tool and not os.path.exists(moved) else moved
        return None

    def text(self, text: str, is_build: bool = False) -> str:
        """In a build, a link to a file is left as it is, since the build may be what makes that link."""

        def replace(found: re.Match[str]) -> str:
            path = _expanded(found, self._head.environment)
            if (
                is_build
                and os.path.islink(path)
                and os.path.isfile(path)
                and not self.counterpart(os.path.dirname(path))
            ):
                return found[0]
            if not os.path.isabs(path) or (moved := self.counterpart(path)) is None:
                return found[0]
            closing_quote = '"' if '"' in found["path"] else ""  # as in "$HOME"/checkout
            return (found["flag"] or "") + closing_quote + moved

        def replace_whole(found: re.Match[str]) -> str:
            return self.counterpart(found[0]) or found[0]

        for folder in self.folders:  # the pattern would stop at a space in its name
            if not _PATH.fullmatch(folder):
                text = re.sub(rf"{re.escape(folder)}(?![\w.-])[^\s:;'\"]*", replace_whole, text)
        return _PATH.sub(replace, text)

    def checkout(self) -> Checkout:
        head = self._head
        environment = {name: self.text(value) for name, value in head.environment.items()}
        (head_root, base_root), *_ = self.folders.items()
        return head._replace(folder=base_root + head.folder.removeprefix(head_root), environment=environment)

    def words(self, words: Sequence[str], base: Checkout) -> list[str]:
        program, *arguments = map(self.text, words)
        # A program on PATH may be a link into the head's tree.
        if os.sep not in program and (found := shutil.which(program, path=base.environment.get("PATH"))):
            program = self.counterpart(os.path.abspath(found)) or program
        return [program, *arguments]

    def lend_environments(self) -> bool:
        """Links the head's environments into the base's tree, where it has none. False if there was none to lend."""
        (head_root, base_root), *_ = self.folders.items()
        lent = False
        for folder in {head_root, self._head.folder}:
            for entry in os.scandir(folder):
                link = base_root + entry.path.removeprefix(head_root)
                if is_environment(entry.path) and os.path.isdir(os.path.dirname(link)) and not os.path.lexists(link):
                    os.symlink(entry.path, link, target_is_directory=True)
                    lent = True
        return lent

    def lend_neighbours(self, log: Sequence[str]) -> bool:
        """Links the folders beside the head's tree that a failed build's log names. False if there are none."""
        (head_root, base_root), *_ = self.folders.items()
        beside_head, beside_base = os.path.dirname(head_root), os.path.dirname(base_root)
        names = re.findall(rf"(?:\.\.|{re.escape(beside_base)})/(\w[\w.-]*)", "\n".join(log))
        lent = False
        for name in names:
            target, link = os.path.join(beside_head, name), os.path.join(beside_base, name)
            if os.path.isdir(target) and not os.path.lexists(link):
                os.symlink(target, link, target_is_directory=True)
                lent = True
        return lent
