"""Which edits are likely to build only together. This knows no language: it goes by the names that come and go."""

import os
import re
from collections.abc import Collection, Iterable, Sequence

from .change import Change, Edit, FileChange, words_of

Unit = list[Edit]

_NAME = re.compile(rb"[A-Za-z_]\w*")
_COMMENT = re.compile(rb"//.*|/\*.*|^\s*\*\s.*|#\s.*|--\s.*")


def _names(lines: Iterable[bytes]) -> set[bytes]:
    return {name for line in lines for name in _NAME.findall(_COMMENT.sub(b"", line))}


def _names_that_come_or_go(file: FileChange) -> set[bytes]:
    old, new = (_names(each.data.splitlines() if each and each.is_text else ()) for each in (file.old, file.new))
    return old ^ new


def _stems(file: FileChange) -> set[bytes]:
    """What a build script or an import calls a file that comes, goes or moves."""
    if file.old and file.new and file.old_path == file.path:
        return set()
    return _names(os.fsencode(os.path.splitext(os.path.basename(path))[0]) for path in (file.old_path, file.path))


def hunks(edits: Iterable[Edit]) -> list[Unit]:
    found: dict[tuple[str, int], Unit] = {}
    for edit in edits:
        found.setdefault((edit.path, edit.hunk), []).append(edit)
    return list(found.values())


def runs_of(edits: Iterable[Edit], most_between: int) -> list[Unit]:
    """In order. An edit joins the one before it if no more than so many rows lie between them."""
    runs: list[Unit] = []
    for edit in sorted(edits):
        last = runs[-1][-1] if runs else None
        if last and last.path == edit.path and not last.about and edit.row - last.row <= most_between + 1:
            runs[-1].append(edit)
        else:
            runs.append([edit])
    return runs


class Links:
    """A definition is linked with its new uses, and the hunks of a renaming with each other."""

    def __init__(self, change: Change) -> None:
        self._moving = {path: _names_that_come_or_go(file) for path, file in change.files.items()}
        self._stems = {path: _stems(file) for path, file in change.files.items()}

    def groups(self, edits: Iterable[Edit]) -> list[Unit]:
        groups: list[tuple[set[bytes], Unit]] = []
        for hunk in hunks(edits):
            path = hunk[0].path
            names = _names(line for edit in hunk for line in (edit.old, edit.new)) & self._moving[path]
            if hunk[0].about or not hunk[0].row:
                names |= self._stems[path]
            linked = [group for group in groups if group[0] & names]
            groups = [group for group in groups if not group[0] & names]
            joined = [*(edit for _, unit in linked for edit in unit), *hunk]
            groups.append((names.union(*(theirs for theirs, _ in linked)), joined))
        return sorted(sorted(unit) for _, unit in groups)

    def mere_rewrites(self, edits: Collection[Edit]) -> list[Edit]:
        """Those that only rename something, change spacing or comments, or move a line among these edits."""

        def gist(path: str, line: bytes) -> Sequence[bytes]:
            tokens = words_of(_COMMENT.sub(b"", line))
            return tuple(b"" if token in self._moving[path] else token for token in tokens)

        olds = {(), *(gist(edit.path, edit.old) for edit in edits)}
        news = {(), *(gist(edit.path, edit.new) for edit in edits)}
        return [edit for edit in edits if gist(edit.path, edit.new) in olds and gist(edit.path, edit.old) in news]
