"""The files of a commit, as a checkout would show them: through links, submodules and Git LFS."""

import hashlib
import posixpath
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..base.errors import InputError, too_large
from ..base.limits import FILE_BYTES
from ..base.text import shorten

LINK, FOLDER, SUBMODULE = "120000", "040000", "160000"  # git's modes; any other is a file
_MOST_LINKS = 40
_POINTER = re.compile(rb"version https://git-lfs\.[^\n]*\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\r?\nsize ([0-9]+)")
_POINTER_BYTES = 1024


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
    reached: _Place | None = place
    for part in target.split("/"):
        if reached is None or links > _MOST_LINKS:
            return None
        if target.startswith("/") or (part == ".." and reached.parent is None):
            raise LeavesRepository(f"{shorten(path, 200)} is a link to {shorten(target, 200)}, outside the repository")
        reached = _step(reached, part, links + 1)
    return reached


class LeavesRepository(Exception):
    """The commit doesn't hold what this path stands for, so it can't be said to lack it either."""


def _content(place: _Place) -> bytes:
    data = place.commit.blob(place.path, place.node)
    if len(data) > _POINTER_BYTES or not (pointer := _POINTER.match(data)):
        return data
    oid, size = pointer[1].decode(), int(pointer[2])
    if size > FILE_BYTES:
        raise too_large(f"the base's {place.path}", FILE_BYTES)
    content = place.commit.large_file(place.path, oid, size)
    if hashlib.sha256(content).hexdigest() != oid:
        raise unreadable(place.path, "what Git LFS gave doesn't match its pointer", "Run `git lfs fsck`")
    return content


def _matching(place: _Place, shown: str, parts: list[str], is_glob: bool) -> Iterator[tuple[str, _Place]]:
    """As `glob` does on disk, except that `**` enters no linked folder twice."""
    if not parts:
        yield from [(shown, place)] if place.node.mode != FOLDER else []
        return
    part, rest = parts[0], parts[1:]
    names = [part]
    if is_glob and any(char in part for char in "*?["):
        visible = (name for name in sorted(place.children()) if part.startswith(".") or not name.startswith("."))
        names = [name for name in visible if fnmatchcase(name, part)]
    if is_glob and part == "**":
        yield from _matching(place, shown, rest or ["*"], is_glob)
        rest = parts
    for name in names:
        child = _step(place, name)
        if child and not (rest is parts and (child.node.mode != FOLDER or _is_within(place, child))):
            yield from _matching(child, posixpath.join(shown, name), rest, is_glob)


def _is_within(place: _Place | None, folder: _Place) -> bool:
    return place is not None and (place[:2] == folder[:2] or _is_within(place.parent, folder))


def find(commit: Commit, pattern: str, is_glob: bool = False) -> dict[str, "File"]:
    root = _Place(commit, "", Node(FOLDER, commit.sha), None)
    return {shown: File(place) for shown, place in _matching(root, "", pattern.split("/"), is_glob)}


class File(NamedTuple):
    place: _Place

    def read(self) -> bytes:
        return _content(self.place)

    def holds(self, data: bytes) -> bool:
        """True only if it surely does. This costs no request."""
        header = b"blob %d\0" % len(data)
        return hashlib.sha1(header + data, usedforsecurity=False).hexdigest() == self.place.node.sha


def read(commit: Commit, path: str) -> bytes | None:
    return next((file.read() for file in find(commit, path).values()), None)
