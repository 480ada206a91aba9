"""The files of a commit, as a checkout would show them: through links, submodules and Git LFS."""

import glob
import hashlib
import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..basics.errors import InputError, too_large
from ..basics.limits import FILE_BYTES
from ..basics.text import shorten

LINK, FOLDER, SUBMODULE = "120000", "040000", "160000"  # git's modes; any other is a file
_MOST_LINKS = 40
_POINTER = re.compile(rb"version https://git-lfs\.[^\n]*\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\r?\nsize ([0-9]+)")
POINTER_BYTES = 1024


class Pointer(NamedTuple):
    """What a commit holds in place of a file in Git LFS."""

    oid: str
    size: int


def read_pointer(data: bytes) -> Pointer | None:
    found = _POINTER.match(data) if len(data) <= POINTER_BYTES else None
    return Pointer(found[1].decode(), int(found[2])) if found else None


class Node(NamedTuple):
    mode: str
    sha: str


class Commit:
    """Paths here are from its root, and pass through plain folders only."""

    sha: str

    def listing(self, folder: str) -> Mapping[str, Node]:
        raise NotImplementedError

    def blob(self, path: str, node: Node) -> bytes:
        raise NotImplementedError

    def large_file(self, path: str, oid: str, size: int) -> bytes:
        """What a Git LFS pointer stands for."""
        raise NotImplementedError

    def submodule(self, path: str, sha: str) -> "Commit":
        raise NotImplementedError

    def submodule_entry(self, path: str) -> tuple[str, str]:
        """Its name and address in `.gitmodules`, each empty if it isn't there."""
        text = (read(self, ".gitmodules") or b"").decode(errors="replace")
        for name, body in re.findall(r'\[submodule "(.*)"\]((?:\n[^\[\n].*|\n)*)', text.replace("\r", "")):
            keys = dict(re.findall(r'(?m)^\s*(\w+)\s*=\s*"?(.*?)"?\s*$', body))
            if keys.get("path") == path:
                return name, keys.get("url", "")
        return "", ""


def unreadable(path: str, problem: str, fix: str) -> InputError:
    return InputError(f"the base's {shorten(path, 200)} can't be read: {problem}. {fix}, or set `baseline: none`.")


class _Place(NamedTuple):
    commit: Commit
    path: str
    node: Node
    parent: "_Place | None"

    def children(self) -> Mapping[str, Node]:
        return self.commit.listing(self.path) if self.node.mode == FOLDER else {}


def _step(place: _Place, name: str, links: int = 0) -> _Place | None:
    if name in ("", ".", ".."):
        return place.parent if name == ".." else place
    node, path = place.children().get(name), posixpath.join(place.path, name)
    if node is None:
        return None
    if node.mode == SUBMODULE:
        return _Place(place.commit.submodule(path, node.sha), "", Node(FOLDER, node.sha), place)
    if node.mode != LINK:
        return _Place(place.commit, path, node, place)
    target = place.commit.blob(path, node).decode(errors="surrogateescape")
    reached: _Place | None = None if target.startswith("/") or links > _MOST_LINKS else place
    for part in target.split("/"):
        reached = reached and _step(reached, part, links + 1)
    if reached is None:
        raise LeavesRepository(f"{shorten(path, 200)} is a link to {shorten(target, 200)}, which is not in the commit")
    return reached


class LeavesRepository(Exception):
    """The commit doesn't hold what this path stands for, so it can't be said to lack it either."""


def _content(place: _Place) -> bytes:
    data = place.commit.blob(place.path, place.node)
    if not (pointer := read_pointer(data)):
        return data
    oid, size = pointer
    if size > FILE_BYTES:
        raise too_large(f"the base's {place.path}", FILE_BYTES)
    content = place.commit.large_file(place.path, oid, size)
    if hashlib.sha256(content).hexdigest() != oid:
        raise unreadable(place.path, "what Git LFS gave doesn't match its pointer", "Run `git lfs fsck`")
    return content


class HeadTree:
    """What a glob matches now. A wildcard meets many links and submodules, and most have nothing to do with it."""

    def __init__(self, root: str, pattern: str) -> None:
        self._root = root
        found = glob.glob(pattern, root_dir=root, recursive=True)
        self._used = {
            "/".join(parts[: end + 1]) for path in found for parts in [path.split(os.sep)] for end in range(len(parts))
        }

    def step(self, place: _Place, name: str, shown: str) -> _Place | None:
        if shown in self._used:
            return _step(place, name)
        node, path = place.children()[name], os.path.join(self._root, shown)
        if node.mode == LINK and os.path.islink(path) and _blob_hash(os.fsencode(os.readlink(path))) == node.sha:
            return None
        try:
            return _step(place, name)
        except (InputError, LeavesRepository):
            return None


def _matching(place: _Place, shown: str, parts: list[str], head: HeadTree | None) -> Iterator[tuple[str, _Place]]:
    """With `head`, as `glob` does on disk, except that `**` enters no linked folder twice."""
    if not parts:
        yield from [(shown, place)] if place.node.mode != FOLDER else []
        return
    part, rest = parts[0], parts[1:]
    if head is None or not any(char in part for char in "*?["):
        if child := _step(place, part):
            yield from _matching(child, posixpath.join(shown, part), rest, head)
        return
    if part == "**":
        yield from _matching(place, shown, rest or ["*"], head)
    for name in sorted(place.children()):
        path, is_hidden = posixpath.join(shown, name), name.startswith(".") and not part.startswith(".")
        child = head.step(place, name, path) if fnmatchcase(name, part) and not is_hidden else None
        if child and part != "**":
            yield from _matching(child, path, rest, head)
        elif child and child.node.mode == FOLDER and not _is_within(place, child):
            yield from _matching(child, path, parts, head)


def _blob_hash(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


def _is_within(place: _Place | None, folder: _Place) -> bool:
    return place is not None and (place[:2] == folder[:2] or _is_within(place.parent, folder))


def find(commit: Commit, pattern: str, head: HeadTree | None = None) -> dict[str, "File"]:
    root = _Place(commit, "", Node(FOLDER, commit.sha), None)
    return {shown: File(place) for shown, place in _matching(root, "", pattern.split("/"), head)}


class File(NamedTuple):
    place: _Place

    def read(self) -> bytes:
        return _content(self.place)

    def holds(self, data: bytes) -> bool:
        """True only if it surely does. This costs no request."""
        return _blob_hash(data) == self.place.node.sha


def read(commit: Commit, path: str) -> bytes | None:
    return next((file.read() for file in find(commit, path).values()), None)
