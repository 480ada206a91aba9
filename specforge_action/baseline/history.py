"""The commits that gave a file new content."""

import os
from itertools import pairwise
from typing import NamedTuple

from ..basics.errors import InputError
from ..system.git import GitError, git, git_text


class Revision(NamedTuple):
    commit: str
    date: str
    subject: str
    path: str  # from the repository's root, as it was then
    is_on_another_branch: bool = False  # than the revision before it


class History(NamedTuple):
    root: str
    revisions: list[Revision]  # oldest first
    is_shallow: bool
    is_edited: bool  # since the last commit


def history_of(path: str) -> History:
    """Through renames, and with merges only where they made a version of their own."""
    if os.path.isdir(path):
        raise InputError("this is a folder, but --history follows one file.", path)
    folder, name = os.path.split(os.path.realpath(path))
    try:
        root = git_text("rev-parse", "--show-toplevel", folder=folder)
        log = git(
            *("-c", "log.showSignature=false", "--literal-pathspecs", "log", "--follow", "--date-order", "-c"),
            *("--name-status", "-z", "--format=%x01%H%x00%cI%x00%s", "--", name),
            folder=folder,
        )
        is_shallow = git_text("rev-parse", "--is-shallow-repository", folder=folder) == "true"
        is_edited = bool(git_text("--literal-pathspecs", "status", "--porcelain", "--", name, folder=folder))
    except GitError as error:
        raise InputError(f"its history can't be read: {error}. Run this in its repository.", path) from None
    revisions = []
    for record in f"\0{log.decode(errors='surrogateescape')}".split("\0\x01")[1:]:
        commit, date, subject, *change = (part.strip("\n") for part in record.split("\0"))
        change = list(filter(None, change))
        if change and not change[0].startswith("D") and change[0] != "R100":
            revisions.append(Revision(commit, date, subject, change[-1]))
        if change and change[0].startswith("C"):  # git follows a copy too, but that was another file
            break
    if not revisions:
        raise InputError("no commit holds this file. Check the path, or commit it first.", path)
    revisions = [*revisions[::-1], *_restored_by_a_merge(revisions[0], folder, name)]
    later = [now._replace(is_on_another_branch=not _descends(now, then, folder)) for then, now in pairwise(revisions)]
    return History(root, [revisions[0], *later], is_shallow, is_edited)


def _descends(later: Revision, earlier: Revision, folder: str) -> bool:
    return not git_text("rev-list", "-1", earlier.commit, f"^{later.commit}", folder=folder)


def _restored_by_a_merge(newest: Revision, folder: str, name: str) -> list[Revision]:
    """HEAD, if its file is not the newest version. A merge may have kept the older one of two."""
    try:
        path = git_text("rev-parse", "--show-prefix", folder=folder) + name
        now, then = git_text("rev-parse", f"HEAD:{path}", f"{newest.commit}:{newest.path}", folder=folder).split()
    except GitError:  # it was deleted
        return []
    head = git_text("-c", "log.showSignature=false", "log", "-1", "--format=%H%x00%cI%x00%s", folder=folder)
    commit, date, subject = head.split("\0")
    return [] if now == then else [Revision(commit, date, subject, path)]
