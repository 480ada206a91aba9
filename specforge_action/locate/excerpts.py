"""Edits as a reader sees them: runs of neighbouring lines, each as a diff with a little context."""

from collections.abc import Callable, Collection, Iterator, Sequence

from ..documents.document import Document
from ..report.culprit import Excerpt
from .change import Change, Edit, FileChange
from .commits import Commit
from .trees import File
from .units import runs_of

_CONTEXT_LINES = 2


def _text(mark: str, line: bytes) -> str:
    return mark + line.decode(errors="backslashreplace").rstrip("\r\n").expandtabs(4)


def _diff(file: FileChange, run: Sequence[Edit]) -> Iterator[str]:
    if run[0].about:
        yield run[0].about
        return
    removed, added = list[str](), list[str]()
    for row in file.rows[max(0, run[0].row - _CONTEXT_LINES) : run[-1].row + 1 + _CONTEXT_LINES]:
        if isinstance(row, Edit) and run[0].row <= row.row <= run[-1].row:
            removed += [_text("-", row.old)] if row.old else []
            added += [_text("+", row.new)] if row.new else []
        elif line := row if isinstance(row, bytes) else row.new:
            yield from (*removed, *added, _text(" ", line))
            removed, added = [], []
    yield from (*removed, *added)


def excerpts(change: Change, edits: Collection[Edit], commit_of: Callable[[Edit], Commit | None]) -> list[Excerpt]:
    found = []
    for run in runs_of(edits, _CONTEXT_LINES):
        file, present = change.files[run[0].path], [edit for edit in run if edit.new] or run[:1]
        text = file.new.data.decode(errors="replace") if file.new else ""
        document = Document(file.path, text.replace("\r\n", "\n").replace("\r", " "), [], lambda _: [])
        sha, subject = commit_of(max(run, key=lambda edit: len(edit.new or edit.old))) or (None, "")
        found.append(Excerpt(document, present[0].line, present[-1].line, list(_diff(file, run)), sha, subject))
    return found


def placed_in_branch(excerpt: Excerpt, merged: File | None, in_branch: File | None) -> Excerpt:
    """A job checks out a merge, but GitHub shows an annotation on the pull request's own version of the file."""
    if not merged or not in_branch or merged.data == in_branch.data:
        return excerpt
    change = FileChange(excerpt.document.name, in_branch, excerpt.document.name, merged)
    return excerpt._replace(lines_in_branch=(change.old_line(excerpt.start_line), change.old_line(excerpt.end_line)))
