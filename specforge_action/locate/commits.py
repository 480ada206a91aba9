"""The commits between the base and the head. They are read in a scratch repository, and fetched if it lacks them."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from ..baseline.origin import Clone
from ..system.git import GitError
from .change import Edit
from .trees import File, Snapshot

_ABSENT, _EXECUTABLE, _LINK, _SUBMODULE = b"000000", b"100755", b"120000", b"160000"
_PLAIN_DIFF = ("--no-color", "--no-ext-diff", "--no-textconv")
_SECONDS_FOR_A_FILE = 10


class Commit(NamedTuple):
    sha: str
    subject: str


class Commits:
    def __init__(
        self, clone: Clone, new_clone: Callable[[], Clone], base: str, tip: str, is_dirty: bool, deadline: float
    ) -> None:
        """There are none if the history can't be had."""
        self._clone, self._base, self._tip, self._deadline = clone, base, tip, deadline
        self._patches: dict[Commit, set[bytes]] = {}
        self._files: dict[Commit, Snapshot] = {}
        self._newest_first: list[Commit] = []  # with those of merged branches, but no merge
        self.versions: list[Commit | None] = []  # oldest first; None stands for uncommitted work
        with contextlib.suppress(GitError):
            try:
                self._git("merge-base", base, tip)
            except GitError:  # as in a shallow clone
                self._clone = new_clone()
                self._git("fetch", "-q", "--no-tags", "--filter=tree:0", "origin", base, tip)
            self._newest_first = self._log("--no-merges", f"{base}..{tip}")
            self.versions = [*self._log("--first-parent", "--reverse", f"{base}..{tip}")]
        self.versions += [None] if is_dirty else []

    def _log(self, *arguments: str) -> list[Commit]:
        log = self._git("log", "-z", "--no-show-signature", "--format=%H %s", *arguments)
        return [Commit(*row.split(" ", 1)) for row in log.decode(errors="replace").split("\0")[:-1]]

    def _git(self, *arguments: str) -> bytes:
        return self._clone.git(*arguments, deadline=self._deadline)

    def _differences(self, sha: str) -> Iterator[tuple[str, bytes, str]]:
        """From the base. Each is a path, with its new mode and its object."""
        parts = self._git("diff-tree", "-r", "-z", "--no-renames", self._base, sha).split(b"\0")
        for details, path in zip(parts[::2], map(os.fsdecode, parts[1::2]), strict=False):
            _, mode, _, blob, _ = details.split()
            yield path, mode, blob.decode()

    def moves_a_submodule(self) -> bool:
        """Raises GitError."""
        return any(mode == _SUBMODULE for _, mode, _ in self._differences(self._tip))

    def at_tip(self, path: str) -> File | None:
        """With time of its own, since it is needed once the search is over."""
        deadline = time.monotonic() + _SECONDS_FOR_A_FILE
        with contextlib.suppress(GitError):
            return File(self._clone.git("cat-file", "blob", f"{self._tip}:{path}", deadline=deadline))
        return None

    def files_of(self, commit: Commit) -> Snapshot:
        """Where it differs from the base, but for submodules. Raises GitError."""
        if commit in self._files:
            return self._files[commit]
        files: dict[str, File | None] = {}
        for path, mode, blob in self._differences(commit.sha):
            if mode == _ABSENT:
                files[path] = None
            elif mode != _SUBMODULE:
                data = self._git("cat-file", "blob", blob)
                files[path] = File(data, "link" if mode == _LINK else "executable" if mode == _EXECUTABLE else "plain")
        self._files[commit] = files
        return files

    def maker_of(self, edit: Edit, likeliest: Commit | None) -> Commit | None:
        candidates = sorted(self._newest_first, key=lambda commit: commit != likeliest)
        return next((commit for commit in candidates if self._made(commit, edit)), None)

    def _made(self, commit: Commit, edit: Edit) -> bool:
        """By the text of the line, since later commits may have moved it or renamed its file."""
        if commit not in self._patches:
            patch = b""
            with contextlib.suppress(GitError):
                patch = self._git(
                    "-c", "core.quotePath=false", "diff", *_PLAIN_DIFF, "-M", "-U0", f"{commit.sha}^", commit.sha
                )
            self._patches[commit] = {line.rstrip() for line in patch.splitlines()}
        lines = self._patches[commit]
        folders = [os.fsencode(folder.as_posix()) for folder in PurePosixPath(edit.path).parents]
        if any(b"+++ b/" + folder in lines for folder in folders):  # it moved a submodule on
            return True
        if edit.about:
            return any(line.startswith(b"diff --git ") and line.endswith(os.fsencode(edit.path)) for line in lines)
        return (b"+" + edit.new if edit.new else b"-" + edit.old).rstrip() in lines
