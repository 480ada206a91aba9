"""Follows the lines of an earlier commit to the head, through moves, renamings and new layouts, and puts them back."""

import re
from collections import Counter
from collections.abc import Collection
from difflib import SequenceMatcher

from .change import Change, Edit, FileChange, indentation, is_punctuation, lines_of, sides_of, squeezed, words_of
from .trees import Snapshot
from .undo import Place, Undo, undone

_NEARBY_ROWS = 30


def _open_brackets(text: bytes) -> int:
    marks = Counter(text)
    return sum(marks[mark] for mark in b"([{") - sum(marks[mark] for mark in b")]}")


def _wrapped_over(file: FileChange, edit: Edit, old_line: int) -> list[int]:
    """The lines that now hold its words. A formatter keeps those in order, whatever it does to the punctuation."""
    old, new = (lines_of(each.data) if each else [] for each in (file.old, file.new))
    before, after = (
        [
            (number, word)
            for number in range(max(1, middle - _NEARBY_ROWS), min(len(lines), middle + _NEARBY_ROWS) + 1)
            for word in re.findall(rb"\w+", lines[number - 1])
        ]
        for lines, middle in ((old, old_line), (new, edit.line))
    )
    matcher = SequenceMatcher(None, [word for _, word in before], [word for _, word in after], False)
    moves = {(before[i + k][0], after[j + k][0]) for i, j, size in matcher.get_matching_blocks() for k in range(size)}
    own = [now for then, now in moves if then == old_line]
    if not own or any(then != old_line and min(own) <= now <= max(own) for then, now in moves):
        return [edit.line] if edit.new else []
    first, last = min(own), max(own)
    while _open_brackets(b"".join(new[first - 1 : last])) > _open_brackets(edit.old) and last < len(new):
        if not is_punctuation(new[last]):
            break
        last += 1
    return list(range(first, last + 1))


def _new_places(later: Change, wanted: Collection[Place]) -> dict[Place, list[Place]]:
    """The lines that each has become, if its file is changed. There are none if it is gone."""
    added: dict[bytes, list[Place]] = {}
    for edit in (edit for edit in later.edits if edit.new.strip()):
        added.setdefault(squeezed(edit.new), []).append((edit.path, edit.line))
    places: dict[Place, list[Place]] = {}
    for file in later.files.values():
        old_line = new_line = 0
        rows = file.rows or [
            Edit(file.path, 0, 0, 0, line, b"") for line in lines_of(file.old.data if file.old else b"")
        ]
        for row in rows:
            old, new = sides_of(row)
            old_line, new_line = old_line + bool(old), new_line + bool(new)
            if old and (file.old_path, old_line) in wanted:
                elsewhere = added.get(squeezed(old), []) if squeezed(old) != squeezed(new) else []
                here = (
                    _wrapped_over(file, row, old_line)
                    if isinstance(row, Edit) and file.rows
                    else [new_line] * bool(new)
                )
                places[file.old_path, old_line] = elsewhere if len(elsewhere) == 1 else [(file.path, at) for at in here]
    return places


def _restyled(old: bytes, then: bytes, now: bytes) -> bytes:
    """With the new names and the indentation that turned `then` into `now`."""
    names = dict(zip(words_of(then), words_of(now), strict=False)) if len(words_of(then)) == len(words_of(now)) else {}
    renamed = re.sub(rb"\w+", lambda word: names.get(word[0], word[0]), old)
    indent, own = indentation(then), indentation(now)
    return own + renamed[len(indent) :] if renamed.startswith(indent) and renamed.strip() else renamed


def put_back_later(edits: Collection[Edit], later: Change) -> Snapshot | None:
    """These edits led to the version that `later` starts from. None if one of their lines can't be followed."""
    places, undos = _new_places(later, {(edit.path, edit.line) for edit in edits}), list[Undo]()
    for edit in sorted(edits):
        own = places.get((edit.path, edit.line), [(edit.path, edit.line)])
        then, now = later.before[edit.path], later.after[own[0][0]] if own else None
        if edit.about or not (then and now):
            return None
        lines = [lines_of(now.data)[number - 1] for _, number in own]
        old = _restyled(edit.old, lines_of(then.data)[edit.line - 1], b"".join(lines))
        undos.append(Undo(own[0], old, b""))
        undos += [Undo(place, b"", line) for place, line in zip(own, lines, strict=True) if edit.new]
    return undone(later.after, undos)
