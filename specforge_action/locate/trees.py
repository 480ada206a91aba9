"""Reads and writes the files in which two working trees differ."""

import contextlib
import os
import shutil
import stat
from collections.abc import Callable, Iterable, Mapping
from typing import Literal, NamedTuple

from ..sides.mirror import is_environment, is_own_file
from ..system.git import git_list
from ..system.workspace import is_within


class File(NamedTuple):
    data: bytes  # of a link, its target
    mode: Literal["plain", "executable", "link"] = "plain"

    @property
    def is_text(self) -> bool:
        return self.mode != "link" and b"\0" not in self.data


Snapshot = Mapping[str, File | None]  # by path from the root; None where there is no file


def read_file(root: str, path: str) -> File | None:
    full = os.path.join(root, path)
    if os.path.islink(full):
        return File(os.fsencode(os.readlink(full)), "link")
    if not os.path.isfile(full):
        return None
    with open(full, "rb") as file:
        return File(file.read(), "executable" if os.fstat(file.fileno()).st_mode & stat.S_IXUSR else "plain")


def _tracked(root: str) -> list[str]:
    return git_list("ls-files", "-z", "--recurse-submodules", folder=root)


def untracked_sources(head_root: str, base_root: str, is_output: Callable[[str], bool]) -> list[str]:
    """New files that the user hasn't added to git yet. What a build made must never stand in for its sources."""
    found = []
    for path in git_list("ls-files", "-z", "--others", "--exclude-standard", folder=head_root):
        full = os.path.join(head_root, path)
        if is_own_file(full, head_root) and not is_output(full) and not os.path.lexists(os.path.join(base_root, path)):
            file = read_file(head_root, path)
            found += [path] if file and file.is_text else []
    return found


def differences(base_root: str, head_root: str, untracked: Iterable[str]) -> tuple[Snapshot, Snapshot]:
    """The base's files and the head's. Working trees are compared, since they hold submodules and uncommitted work."""
    before, after = {}, {}
    for path in sorted({*_tracked(base_root), *_tracked(head_root), *untracked}):
        old, new = read_file(base_root, path), read_file(head_root, path)
        if old != new:
            before[path], after[path] = old, new
    return before, after


def remove_outputs(root: str) -> None:
    """All that git doesn't track, but for environments, which may have been lent."""
    for path in git_list("ls-files", "-z", "--others", "--directory", folder=root):
        full = os.path.join(root, path.rstrip("/"))
        if is_environment(full):
            continue
        if os.path.isdir(full) and not os.path.islink(full):
            shutil.rmtree(full)
        else:
            os.unlink(full)


def remove_file(root: str, path: str) -> None:
    full = _inside(root, path)
    if os.path.islink(full) or os.path.isfile(full):
        os.unlink(full)
        with contextlib.suppress(OSError):
            os.removedirs(os.path.dirname(full))


def write_file(root: str, path: str, file: File) -> None:
    remove_file(root, path)
    full = _inside(root, path)
    shutil.rmtree(full, ignore_errors=True)
    os.makedirs(os.path.dirname(full), exist_ok=True)
    if file.mode == "link":
        os.symlink(os.fsdecode(file.data), full)
        return
    with open(full, "wb") as written:
        written.write(file.data)
    os.chmod(full, 0o755 if file.mode == "executable" else 0o644)


def _inside(root: str, path: str) -> str:
    full = os.path.join(root, path)
    if not is_within(os.path.realpath(os.path.dirname(full)), root):
        raise OSError(f"{path} lies behind a link that leaves the tree")
    return full
