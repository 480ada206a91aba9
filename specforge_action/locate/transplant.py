"""Puts old lines back in a place where they never stood: where their code has moved to, or in a later version.

Both are guesses, which count only once a build has confirmed them.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from .change import ALIKE, Change, Edit, FileChange, is_punctuation, likeness, lines_of, paired, squeezed, words_of
from .trees import File, Snapshot
from .units import runs_of

_LEAST_MOVED_LINES, _MOST_LINES_BETWEEN = 3, 3
_MOST_TRIED_ALONE = 6

Place = tuple[str, int]  # a path, and a line in it


class _Undo(NamedTuple):
    place: Place
    old: bytes
    new: bytes  # the line that `old` replaces; with none, it goes before that place


def _undone(files: Snapshot, undos: Iterable[_Undo]) -> Snapshot:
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


class _Stretch(NamedTuple):
    """Edits that lie close together, with the lines between them. A diff cuts moved code wherever a brace matches."""

    edits: list[Edit]
    old: list[bytes]
    new: list[bytes]


def _stretches(change: Change) -> Iterator[_Stretch]:
    for file in change.files.values():
        for run in runs_of([edit for edit in file.edits if not edit.about], _MOST_LINES_BETWEEN):
            rows = file.rows[run[0].row : run[-1].row + 1]
            old, new = zip(*((row, row) if isinstance(row, bytes) else (row.old, row.new) for row in rows), strict=True)
            yield _Stretch(run, list(filter(None, old)), list(filter(None, new)))


def _edited_on_the_way(old: Sequence[bytes], target: _Stretch) -> list[_Undo]:
    """Nothing, unless these lines have moved there."""
    new, first = target.new, target.edits[0]
    matcher = SequenceMatcher(is_punctuation, list(map(squeezed, old)), list(map(squeezed, new)), False)
    if (kept := sum(block.size for block in matcher.get_matching_blocks())) < _LEAST_MOVED_LINES:
        return []
    opcodes, undos = matcher.get_opcodes(), []
    for at, (tag, start, end, position, last) in enumerate(opcodes):
        for before, after in () if tag == "equal" else paired(old[start:end], new[position:last]):
            is_alike = likeness(before, after) >= ALIKE
            kept += is_alike
            # At either end, a line that has no like is no part of the move.
            if (is_alike or 0 < at < len(opcodes) - 1) and squeezed(before) != squeezed(after):
                undos.append(_Undo((first.path, first.line + position), before, after))
            position += bool(after)
    return undos if kept >= min(len(old), len(new)) / 2 else []


def _may_be_part_of_the_move(undo: _Undo) -> bool:
    """A whole line comes or goes, or only its start differs, as when a function gains `export` or loses `static`."""
    short, long = sorted((squeezed(undo.old), squeezed(undo.new)), key=len)
    return long.endswith(short)


def moved_back_in_place(change: Change, cure: Collection[Edit]) -> Iterator[Snapshot]:
    """Guesses at the code that this cure restores, as it was, but where it has moved to. The likeliest comes first."""
    stretches, undos = list(_stretches(change)), list[_Undo]()
    sources = [each for each in stretches if sum(bool(edit.old) and edit in cure for edit in each.edits) > 1]
    targets = [each for each in stretches if sum(bool(edit.new) for edit in each.edits) >= _LEAST_MOVED_LINES]
    for source, target in product(sources, targets):
        undos += _edited_on_the_way(source.old, target) if target is not source else []
    likely = tuple(undo for undo in undos if not _may_be_part_of_the_move(undo))
    alone = [(undo,) for undo in sorted(undos, key=_may_be_part_of_the_move)[:_MOST_TRIED_ALONE]]
    for chosen in filter(None, dict.fromkeys((likely, tuple(undos), *alone))):
        yield _undone(change.after, chosen)


def _wrapped_over(file: FileChange, edit: Edit) -> list[int]:
    """Its line, and those added around it that hold the rest of the old line, as after a formatter."""
    rows = [edit]
    for step in (1, -1):
        at = edit.row + step
        while 0 <= at < len(file.rows) and isinstance(row := file.rows[at], Edit) and not row.old:
            text = b"".join(each.new for each in rows)
            if likeness(edit.old, text + row.new) <= likeness(edit.old, text):
                break
            rows.append(row)
            at += step
    return sorted(each.line for each in rows)


def _new_places(later: Change, wanted: Collection[Place]) -> dict[Place, list[Place]]:
    """The lines that each has become, if its file is changed. There are none if it is gone."""
    added: dict[bytes, list[Place]] = {}
    for edit in later.edits:
        added.setdefault(squeezed(edit.new), []).append((edit.path, edit.line))
    places: dict[Place, list[Place]] = {}
    for file in later.files.values():
        old_line = new_line = 0
        rows = file.rows or [
            Edit(file.path, 0, 0, 0, line, b"") for line in lines_of(file.old.data if file.old else b"")
        ]
        for row in rows:
            old, new = (row, row) if isinstance(row, bytes) else (row.old, row.new)
            old_line, new_line = old_line + bool(old), new_line + bool(new)
            if old and (file.old_path, old_line) in wanted:
                elsewhere = added.get(squeezed(old), []) if squeezed(old) != squeezed(new) else []
                here = [] if not new else _wrapped_over(file, row) if isinstance(row, Edit) else [new_line]
                places[file.old_path, old_line] = elsewhere if len(elsewhere) == 1 else [(file.path, at) for at in here]
    return places


def _restyled(old: bytes, then: bytes, now: bytes) -> bytes:
    """With the new names and the indentation that turned `then` into `now`."""
    names = dict(zip(words_of(then), words_of(now), strict=False)) if len(words_of(then)) == len(words_of(now)) else {}
    renamed = re.sub(rb"\w+", lambda word: names.get(word[0], word[0]), old)
    indent, own = (line[: len(line) - len(line.lstrip(b" \t"))] for line in (then, now))
    return own + renamed[len(indent) :] if renamed.startswith(indent) and renamed.strip() else renamed


def put_back_later(edits: Collection[Edit], later: Change) -> Snapshot | None:
    """These edits led to the version that `later` starts from. None if one of their lines can't be followed."""
    places, undos = _new_places(later, {(edit.path, edit.line) for edit in edits}), list[_Undo]()
    for edit in sorted(edits):
        own = places.get((edit.path, edit.line), [(edit.path, edit.line)])
        then, now = later.before[edit.path], later.after[own[0][0]] if own else None
        if edit.about or not (then and now):
            return None
        lines = [lines_of(now.data)[number - 1] for _, number in own]
        old = _restyled(edit.old, lines_of(then.data)[edit.line - 1], b"".join(lines))
        undos.append(_Undo(own[0], old, b""))
        undos += [_Undo(place, b"", line) for place, line in zip(own, lines, strict=True) if edit.new]
    return _undone(later.after, undos)
