"""A commit of a local repository, for `baseline: git:REF`."""

import contextlib
import os
from collections.abc import Mapping
from functools import cached_property

from ..basics.errors import InputError
from ..basics.text import show
from ..system.git import GitError, GitMissing, commit_of, git, git_text
from .commit import Commit, Node, unreadable


def resolve_ref(ref: str) -> str:
    try:
        return commit_of(ref)
    except GitMissing:
        raise InputError("baseline git:REF needs git, which isn't here. In the Action, use `baseline: auto`.") from None
    except GitError as error:
        fix = "Check the name, fetch that commit, or set `baseline: none`."
        raise InputError(f"git can't read the baseline {show(ref)}: {str(error) or 'no such commit'}. {fix}") from None


class LocalCommit(Commit):
    def __init__(self, sha: str, root: str) -> None:
        """`root` is the top of the working tree, or a git directory."""
        self.sha, self.root = sha, root
        self._submodules: dict[str, Commit] = {}

    @classmethod
    def at(cls, ref: str) -> "LocalCommit":
        return cls(resolve_ref(ref), os.path.abspath(git_text("rev-parse", "--show-cdup")))

    def _git(self, path: str, *arguments: str) -> bytes:
        try:
            return git(*arguments, folder=self.root)
        except GitError as error:
            raise unreadable(path, str(error), "Fetch the whole commit") from None

    @cached_property
    def _folders(self) -> dict[str, dict[str, Node]]:
        folders: dict[str, dict[str, Node]] = {}
        for row in os.fsdecode(self._git("tree", "ls-tree", "-rtz", "--full-tree", self.sha)).split("\0")[:-1]:
            details, path = row.split("\t", 1)
            (mode, _, sha), (folder, _, name) = details.split(), path.rpartition("/")
            folders.setdefault(folder, {})[name] = Node(mode, sha)
        return folders

    @cached_property
    def store(self) -> str:
        return os.path.join(self.root, git_text("rev-parse", "--git-common-dir", folder=self.root))

    def listing(self, folder: str) -> Mapping[str, Node]:
        return self._folders.get(folder, {})

    def blob(self, path: str, node: Node) -> bytes:
        return self._git(path, "cat-file", "blob", node.sha)

    def lfs_path(self, oid: str) -> str:
        return os.path.join(self.store, "lfs", "objects", oid[:2], oid[2:4], oid)

    def large_file(self, path: str, oid: str, size: int) -> bytes:
        if os.path.isfile(stored := self.lfs_path(oid)):
            with open(stored, "rb") as file:
                return file.read()
        try:
            return git("lfs", "smudge", folder=self.root, stdin=git("show", f"{self.sha}:{path}", folder=self.root))
        except GitError as error:
            problem = f"it is in Git LFS, and its content isn't here ({error})"
            raise unreadable(path, problem, f"Run `git lfs fetch origin {self.sha}`") from None

    def submodule(self, path: str, sha: str) -> Commit:
        if path not in self._submodules:
            if (folder := self.submodule_folder(path, self.submodule_entry(path)[0], sha)) is None:
                raise unreadable(path, f"it is a submodule, and its commit {sha[:12]} isn't here", "Fetch that commit")
            self._submodules[path] = LocalCommit(sha, folder)
        return self._submodules[path]

    def submodule_folder(self, path: str, name: str, sha: str) -> str | None:
        """The change may have moved or removed it, but git keeps its history under its name."""
        for folder in (os.path.join(self.root, path), os.path.join(self.store, "modules", name or path)):
            with contextlib.suppress(GitError):
                commit_of(sha, folder)
                return folder
        return None
