"""The files of a base commit, wherever it is read from."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Protocol

from ..base.errors import InputError, Notice
from ..settings.definitions import Settings
from ..settings.goalposts import Change, changes
from ..settings.resolve import read_settings_file
from ..system.files import is_pattern, read_bytes
from ..system.workspace import Workspace


class Commit(Protocol):
    sha: str

    def read(self, path: str) -> bytes | None:
        """None if the commit has no such file."""

    def entries(self, folder: str) -> list[tuple[str, bool]]:
        """Each name in a folder, and whether it is a folder too."""


def matching_paths(commit: Commit, workspace: Workspace, pattern: str) -> Iterator[str]:
    if (path := workspace.repository_path(pattern)) is not None:
        yield from sorted(_walk(commit, "", path.split("/"))) if is_pattern(pattern) else [path]


def _walk(commit: Commit, prefix: str, parts: list[str]) -> Iterator[str]:
    """As `glob` does on disk."""
    part, rest = parts[0], parts[1:]
    if not any(char in part for char in "*?["):
        yield from _walk(commit, f"{prefix}{part}/", rest) if rest else [prefix + part]
        return
    if part == "**":
        yield from _walk(commit, prefix, rest or ["*"])
    for name, is_folder in commit.entries(prefix.rstrip("/")):
        if not fnmatchcase(name, part) or (name.startswith(".") and not part.startswith(".")):
            continue
        if is_folder and (rest or part == "**"):
            yield from _walk(commit, f"{prefix}{name}/", parts if part == "**" else rest)
        elif not is_folder and not rest:
            yield prefix + name


def moved_goalposts(settings: Settings, workspace: Workspace, commit: Commit) -> tuple[list[Change], list[Notice]]:
    path = workspace.repository_path(settings.config) if settings.config else None
    if path is None:
        return [], []
    base_data = commit.read(path) or b""
    head_data = read_bytes(settings.file) if settings.file else b""
    if base_data == head_data:
        return [], []
    try:
        moved = changes(read_settings_file(base_data, path), read_settings_file(head_data, path), settings.hide_seed)
    except InputError as error:
        return [], [Notice("warning", f"The base's settings can't be read, so changes aren't listed: {error}", path)]
    return moved, [
        Notice("warning", f"{path} loosens the gate: {name} goes from {before} to {after} ({how}).", path)
        for name, before, after, how in moved
        if how
    ]
