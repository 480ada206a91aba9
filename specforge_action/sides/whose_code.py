"""Tells, from the files that a solver used, whether it ran the other side's code."""

import filecmp
import os
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from ..system.git import GitError, git_list
from ..system.workspace import is_within
from .mirror import is_environment, is_own_file


class Stray(NamedTuple):
    """A file of the other side's."""

    used: str
    original: str  # in the other side's tree: the same path, unless `used` is a copy
    wanted: str  # what this side has in its place, or would have


def same_content(path: str, other: str) -> bool:
    try:
        return filecmp.cmp(path, other, shallow=False)
    except OSError:
        return False
    finally:
        filecmp.clear_cache()  # it goes by size and time, which a build may set


def _files_in(folder: str) -> Iterator[os.DirEntry[str]]:
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return
    for entry in entries:
        if entry.is_file(follow_symlinks=False):
            yield entry
        elif entry.is_dir(follow_symlinks=False) and entry.name != ".git" and not is_environment(entry.path):
            yield from _files_in(entry.path)


def _by_size(folders: Collection[str], sizes: Collection[int]) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    for folder in folders:
        for entry in _files_in(folder):
            if (size := entry.stat().st_size) in sizes:
                found.setdefault(size, []).append(entry.path)
    return found


def strays(used: Collection[str], folders: Mapping[str, str]) -> list[Stray]:
    """`folders` leads from each of the other side's to this side's."""

    def in_place_of(original: str) -> str:
        theirs = next(folder for folder in folders if is_within(original, folder))
        return folders[theirs] + original.removeprefix(theirs)

    files = sorted(filter(os.path.isfile, used))
    outside = [path for path in files if not any(is_own_file(path, ours) for ours in folders.values())]
    direct = [path for path in outside if any(is_own_file(path, theirs) for theirs in folders)]
    if direct:
        return [Stray(path, path, in_place_of(path)) for path in direct]

    # An installed copy gives itself away by its content: the other side has such a file, and this side has none.
    sizes = {path: size for path in outside if (size := os.path.getsize(path))}
    theirs = _by_size(folders, set(sizes.values()))
    copies = [(path, each) for path, size in sizes.items() for each in theirs.get(size, ()) if same_content(path, each)]
    ours = _by_size(folders.values(), {sizes[path] for path, _ in copies}) if copies else {}
    found = []
    for path, original in copies:
        wanted = in_place_of(original)
        twins = [each for each in ours.get(sizes[path], ()) if same_content(path, each)]
        if os.path.isfile(wanted):  # an untracked twin may be left over from an old build
            is_stray = not any(map(_is_tracked, twins)) and not any(same_content(wanted, each) for each in files)
        else:  # then only a program counts, and not a library that one side has fetched
            is_stray = not twins and os.access(path, os.X_OK)
        if is_stray:
            found.append(Stray(path, original, wanted))
    return found


def _is_tracked(path: str) -> bool:
    folder, name = os.path.split(path)
    try:
        return bool(git_list("--literal-pathspecs", "ls-files", "-z", "--", name, folder=folder))
    except GitError:
        return False


def python_roots(found: Collection[Stray]) -> list[str]:
    """The folders from which Python would import this side's own modules in place of the stray ones."""
    roots = set()
    for stray in found:
        if stray.used.endswith(".py") and os.path.isfile(stray.wanted):
            folder = os.path.dirname(stray.wanted)
            while os.path.isfile(os.path.join(folder, "__init__.py")):
                folder = os.path.dirname(folder)
            roots.add(folder)
    return sorted(roots)


def _own_by_name(root: str, paths: Collection[str]) -> dict[str, str]:
    """The files in a tree that have the name of one of these."""
    names = set(map(os.path.basename, paths))
    return {entry.name: entry.path for entry in _files_in(root) if entry.name in names}


def rival_program(used: Collection[str], root: str, was_built: Callable[[str], bool]) -> tuple[str, str] | None:
    """A program or library from elsewhere that a side uses, and the one of that name that it built and doesn't use."""
    outside = [path for path in used if os.path.isfile(path) and not is_own_file(path, root) and not was_built(path)]
    programs = sorted(path for path in outside if os.access(path, os.X_OK) or ".so" in os.path.basename(path))
    own = _own_by_name(root, programs)
    for path in programs:
        built = own.get(os.path.basename(path))
        if built and was_built(built) and built not in used and not same_content(path, built):
            return path, built
    return None


def copies_of_deleted(installed: Collection[str], base_root: str, head_root: str) -> list[str]:
    """Those that are copies of a tracked file which only the base has."""
    own = _own_by_name(base_root, installed)
    pairs = ((path, own.get(os.path.basename(path))) for path in installed)
    return [
        path
        for path, source in pairs
        if source and same_content(path, source) and _is_tracked(source)
        if not os.path.lexists(head_root + source.removeprefix(base_root))
    ]
