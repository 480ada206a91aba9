"""A user's file on disk, and the files around it that it may need."""

import contextlib
import hashlib
import os
import re
from collections.abc import Iterator

from ...system.files import read_bytes
from .. import COMPANION_SUFFIXES
from .model import SourceFile

_MOST_NEIGHBOURS = 200
_NAME = re.compile(rb"""[\w./+-]+|(?<=["'<])[^"'<>\n\0]{1,200}(?=["'>])""")


def source_file(path: str, data: bytes, is_edited: bool = False) -> SourceFile:
    lines = data.count(b"\n") + (not data.endswith(b"\n") and bool(data))
    return SourceFile(os.path.abspath(path), hashlib.sha256(data).hexdigest(), lines, data if is_edited else None)


def content_of(file: SourceFile) -> bytes:
    return read_bytes(file.path) if file.edited is None else file.edited


def companions_of(file: SourceFile) -> dict[str, bytes]:
    stem, suffix = os.path.splitext(file.path)
    others = COMPANION_SUFFIXES.get(suffix.lower(), ())
    return {other: read_bytes(stem + other) for other in others if os.path.isfile(stem + other)}


def named_in(path: str, data: bytes) -> Iterator[str]:
    """The files that this text may name: by a relative path, or as a module beside it with its own suffix."""
    folder, suffix = os.path.dirname(path), os.path.splitext(path)[1]
    beside = {*os.listdir(folder), os.curdir, os.pardir}
    for name in map(os.fsdecode, dict.fromkeys(_NAME.findall(data))):
        for relative in (name, name + suffix) if name.isidentifier() else (name,):
            if relative.partition("/")[0] in beside:
                named = os.path.normpath(os.path.join(folder, relative))
                if named != path and os.path.isfile(named):
                    yield named


def _namesakes(path: str) -> list[str]:
    folder, name = os.path.split(path)
    start = os.path.splitext(name)[0] + "."
    return [entry.path for entry in os.scandir(folder) if entry.name.startswith(start) and entry.is_file()]


def neighbours_of(file: SourceFile) -> list[str]:
    """The files that it names, those that they name, and those that differ from one of these only in their suffix."""
    found = [file.path]
    for each in found:
        with contextlib.suppress(OSError, ValueError):
            more = dict.fromkeys([*_namesakes(each), *named_in(each, read_bytes(each))])
            found += [other for other in more if other not in found][: _MOST_NEIGHBOURS + 1 - len(found)]
    return found[1:]
