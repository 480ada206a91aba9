"""Puts old lines back in a place where they never stood. That is a guess, which counts once a build confirms it."""

from collections.abc import Iterable
from typing import NamedTuple

from .change import lines_of
from .trees import File, Snapshot

Place = tuple[str, int]  # a path, and a line in it


class Undo(NamedTuple):
    place: Place
    old: bytes
    new: bytes  # the line that `old` replaces; with none, it goes before that place


def undone(files: Snapshot, undos: Iterable[Undo]) -> Snapshot:
    lines: dict[str, list[bytes]] = {}
    restored: dict[Place, bytes] = {}
    for (path, number), old, new in undos:
        if path not in lines:
            lines[path] = lines_of((files[path] or File(b"")).data)
        restored[path, number] = restored.get((path, number), b"") + old
        if new:
            lines[path][number - 1] = b""
    patched = dict(files)
    for path, own in lines.items():
        data = b"".join(restored.get((path, number), b"") + line for number, line in enumerate(own, 1))
        patched[path] = (files[path] or File(b""))._replace(data=data)
    return patched
