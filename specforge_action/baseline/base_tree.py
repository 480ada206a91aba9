"""The base commit as a working tree of its own, checked out as the head was. The user's repository is only read."""

import contextlib
import os
import shutil
from collections.abc import Callable
from functools import partial

from ..basics.errors import InputError
from ..basics.text import count, listing, shorten
from ..github.runner import Runner
from ..system.git import GitError, commit_of, git, git_list, git_text
from .commit import SUBMODULE
from .git_commit import LocalCommit
from .lfs import WITHOUT_LFS, fill_large_files
from .origin import Clone, Origin, local_config

_CHECKOUT_KEYS = ("core.autocrlf", "core.eol", "core.symlinks", "core.sparseCheckout", "core.sparseCheckoutCone")


class BaseTree:
    def __init__(self, sha: str, head_root: str, folder: str, runner: Runner) -> None:
        self._left_out: list[Callable[[], object]] = []
        try:
            self.clone = self._check_out(sha, folder, Origin.of(head_root, runner), head_root, head_root)
        except GitError as error:
            fix = "Give the job `permissions: contents: read`" if runner.in_actions else "Fetch it, with its submodules"
            raise InputError(
                f"the base commit {sha[:12]} can't be fetched: {error}. {fix}, or set `baseline: none`."
            ) from None

    def add_other_submodules(self) -> bool:
        """Those that the head's checkout lacks, for a base that turns out to need them. False if none could be had."""
        added = False
        while self._left_out:
            with contextlib.suppress(GitError, InputError):
                self._left_out.pop()()
                added = True
        return added

    def _check_out(self, sha: str, folder: str, origin: Origin, head: str | None, store: str | None) -> Clone:
        """`head` is the working tree to imitate, and `store` a repository whose objects are borrowed."""
        try:
            clone = _with_borrowed_objects(Clone(folder, origin, sha), store)
            _write_files(clone, sha, head)
        except GitError:
            if store is None:
                raise
            clone = Clone(folder, origin, sha)
            _write_files(clone, sha, head)
        fill_large_files(clone, head)
        commit = LocalCommit(sha, folder)
        for path, pinned in _submodules(folder).items():
            name, address = commit.submodule_entry(path)
            if not address:
                continue
            in_head = _submodule_in(head, name, path) if head else None
            objects = in_head or (LocalCommit(sha, head).submodule_folder(path, name, pinned) if head else None)
            target = os.path.join(folder, path)
            add = partial(self._check_out, pinned, target, origin.of_submodule(address), in_head, objects)
            if in_head:
                add()
            else:
                self._left_out.append(add)
                # The change may have removed a submodule that the base's solver runs from.
                if head and path not in _submodules(head):
                    with contextlib.suppress(GitError, InputError):
                        self._left_out.pop()()
        return clone


def _with_borrowed_objects(clone: Clone, store: str | None) -> Clone:
    """With the tags and remote branches too, which `git describe` reads."""
    if store is None:
        return clone
    ours, theirs = os.path.join(clone.folder, ".git"), LocalCommit("", store).store
    with open(os.path.join(ours, "objects", "info", "alternates"), "wb") as file:
        file.write(os.fsencode(os.path.join(theirs, "objects")) + b"\n")
    if os.path.exists(shallow := os.path.join(theirs, "shallow")):
        shutil.copy(shallow, ours)
    for key, value in local_config(store):
        if key.endswith(".partialclonefilter"):  # what the clone lacks is then fetched when it is needed
            clone.git("config", "remote.origin.promisor", "true")
            clone.git("config", "remote.origin.partialclonefilter", value)
    refs = git("for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags", "refs/remotes", folder=store)
    clone.git("update-ref", "--stdin", stdin=refs)
    return clone


def _write_files(clone: Clone, sha: str, head: str | None) -> None:
    if head:
        _copy_checkout_settings(head, clone)
    try:
        clone.git("cat-file", "-e", f"{sha}^{{commit}}")
    except GitError:
        has_history = head and git_text("rev-parse", "--is-shallow-repository", folder=head) == "false"
        clone.git("fetch", "-q", "--no-tags", *([] if has_history else ["--depth=1"]), "origin", sha)
    clone.git("checkout", "-q", "--detach", sha, options=WITHOUT_LFS)
    # Git reports an object that it can't read, leaves the file out, and still succeeds.
    if missing := git_list("ls-files", "-z", "--deleted", folder=clone.folder):
        raise GitError(f"its checkout lacks {count(len(missing), 'file')}: {listing(map(shorten, missing), 3)}")
    if commit_of("HEAD", clone.folder) != sha:
        raise GitError("git checked out another commit")


def _copy_checkout_settings(head: str, clone: Clone) -> None:
    for key in _CHECKOUT_KEYS:
        with contextlib.suppress(GitError):  # it isn't set
            clone.git("config", key, git_text("config", "--get", key, folder=head))
    patterns = os.path.join(head, git_text("rev-parse", "--git-path", "info/sparse-checkout", folder=head))
    if os.path.isfile(patterns):
        os.makedirs(info := os.path.join(clone.folder, ".git", "info"), exist_ok=True)
        shutil.copy(patterns, info)


def _submodules(root: str) -> dict[str, str]:
    """The commit that is pinned at each path, within the sparse paths."""
    rows = (row.split("\t", 1) for row in git_list("ls-files", "-z", "--stage", folder=root))
    pinned = {path: details.split()[1] for details, path in rows if details.startswith(SUBMODULE)}
    return {path: sha for path, sha in pinned.items() if os.path.isdir(os.path.join(root, path))}


def _submodule_in(head: str, name: str, path: str) -> str | None:
    """Its working tree, if the head has checked it out. The change may have moved it."""
    with contextlib.suppress(GitError):
        path = git_text("config", "--file", ".gitmodules", f"submodule.{name}.path", folder=head)
    folder = os.path.join(head, path)
    return folder if os.path.exists(os.path.join(folder, ".git")) else None
