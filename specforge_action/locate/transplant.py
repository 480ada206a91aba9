"""Puts old lines back in a place where they never stood: where their code has moved to, or in a later version.

Both are guesses, which count only once a build has confirmed them.
"""

import re
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher

from .change import Change, Edit, lines_of, squeezed, words_of
from .trees import Snapshot
from .units import hunks

_LEAST_MOVED_LINES = 3

Place = tuple[str, int]  # a path, and a line in it
Patch = dict[Place, bytes]  # what stands for each of these lines


def _patched(files: Snapshot, patch: Patch) -> Snapshot:
    patched = dict(files)
    for path in {path for path, _ in patch}:
        if file := files[path]:
            lines = (patch.get((path, number), line) for number, line in enumerate(lines_of(file.data), 1))
            patched[path] = file._replace(data=b"".join(lines))
    return patched


def moved_back_in_place(change: Change, cure: Collection[Edit]) -> Snapshot | None:
    """The code that this cure restores, as it was, but where it has moved to. None if none was moved and edited."""
    every, patch = hunks(change.edits), Patch()
    for source in (hunk for hunk in every if any(edit.old and edit in cure for edit in hunk)):
        old = [edit.old for edit in source if edit.old]
        for target in ([edit for edit in hunk if edit.new] for hunk in every if hunk is not source):
            matcher = SequenceMatcher(None, list(map(squeezed, old)), [squeezed(edit.new) for edit in target], False)
            if sum(block.size for block in matcher.get_matching_blocks()) >= max(_LEAST_MOVED_LINES, len(old) / 2):
                inner = matcher.get_opcodes()[1:-1]  # what differs at either end is no part of the move
                for _, start, end, first, last in (opcode for opcode in inner if opcode[0] != "equal"):
                    patch |= {(edit.path, edit.line): b"" for edit in target[first:last]}
                    following = target[last]
                    patch[following.path, following.line] = b"".join([*old[start:end], following.new])
    return _patched(change.after, patch) if patch else None


def _new_places(later: Change) -> dict[Place, Place | None]:
    """For each line of the files that it changes. None if the line is gone."""
    added: dict[bytes, list[Place]] = {}
    for edit in later.edits:
        added.setdefault(squeezed(edit.new), []).append((edit.path, edit.line))
    places: dict[Place, Place | None] = {}
    for file in later.files.values():
        old_line = new_line = 0
        rows = file.rows or [
            Edit(file.path, 0, 0, 0, line, b"") for line in lines_of(file.old.data if file.old else b"")
        ]
        for row in rows:
            old, new = (row, row) if isinstance(row, bytes) else (row.old, row.new)
            old_line, new_line = old_line + bool(old), new_line + bool(new)
            if old:
                elsewhere = added.get(squeezed(old), ()) if squeezed(old) != squeezed(new) else ()
                here = (file.path, new_line) if new else None
                places[file.old_path, old_line] = elsewhere[0] if len(elsewhere) == 1 else here
    return places


def _restyled(old: bytes, then: bytes, now: bytes) -> bytes:
    """With the new names and the indentation that turned `then` into `now`."""
    names = dict(zip(words_of(then), words_of(now), strict=False)) if len(words_of(then)) == len(words_of(now)) else {}
    renamed = re.sub(rb"\w+", lambda word: names.get(word[0], word[0]), old)
    indent, own = (line[: len(line) - len(line.lstrip(b" \t"))] for line in (then, now))
    return own + renamed[len(indent) :] if renamed.startswith(indent) and renamed.strip() else renamed


def put_back_later(edits: Iterable[Edit], later: Change) -> Snapshot | None:
    """These edits led to the version that `later` starts from. None if one of their lines can't be followed."""
    places, patch, restored = _new_places(later), Patch(), Patch()
    for edit in sorted(edits):
        place = places.get((edit.path, edit.line), (edit.path, edit.line))
        then, now = later.before[edit.path], later.after[place[0]] if place else None
        if edit.about or not (place and then and now):
            return None
        line = lines_of(now.data)[place[1] - 1]
        old = _restyled(edit.old, lines_of(then.data)[edit.line - 1], line)
        restored[place] = restored.get(place, b"") + old
        patch[place] = restored[place] + (b"" if edit.new else line)
    return _patched(later.after, patch)
