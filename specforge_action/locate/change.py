"""A change as edits of one line each, any of which can be put back as the base has it."""

import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise, product, zip_longest
from typing import NamedTuple

from .trees import File, Snapshot

ALIKE = 0.5  # the share that two versions of a line, or of a renamed file, have in common
_MOST_PAIRS = 2500  # to compare, since that takes a while


class Edit(NamedTuple):
    path: str  # in the head, unless the file is deleted
    row: int  # in its `FileChange`
    hunk: int
    line: int  # in the head; for a line that was removed, the one that follows it
    old: bytes
    new: bytes
    about: str = ""  # what happened to the file, if this is no edit of a line


Edits = frozenset[Edit]


def is_punctuation(line: bytes) -> bool:
    """Such a line is like too many others to show where its neighbours belong."""
    return not re.search(rb"\w", line)


def _shared(before: Counter[bytes], after: Counter[bytes]) -> float:
    return 2 * (before & after).total() / max(1, before.total() + after.total())


def likeness(old: bytes, new: bytes) -> float:
    """The share of words that they have in common."""
    return _shared(Counter(words_of(old)), Counter(words_of(new)))


def _alike_pairs(old: Sequence[bytes], new: Sequence[bytes]) -> list[tuple[int, int]]:
    """Positions in each. The most alike come first."""
    if not 1 < len(old) * len(new) <= _MOST_PAIRS:
        return []
    old_words, new_words = ([Counter(words_of(line)) for line in lines] for lines in (old, new))
    shares = {
        (i, j): _shared(before, after)
        for (i, before), (j, after) in product(enumerate(old_words), enumerate(new_words))
    }
    alike = (pair for pair, share in shares.items() if share >= ALIKE)
    return sorted(alike, key=lambda pair: (is_punctuation(old[pair[0]]), -shares[pair], abs(pair[0] - pair[1])))


def paired(old: Sequence[bytes], new: Sequence[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Each line of a hunk with the one that it became. The most alike are paired first, and no two pairs cross."""
    chosen: list[tuple[int, int]] = []
    for i, j in _alike_pairs(old, new):
        if all((i - other_i) * (j - other_j) > 0 for other_i, other_j in chosen):
            chosen.append((i, j))
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *sorted(chosen), (len(old), len(new))]):
        if i >= 0:
            yield old[i], new[j]
        yield from zip_longest(old[i + 1 : next_i], new[j + 1 : next_j], fillvalue=b"")


def squeezed(line: bytes) -> bytes:
    return b"".join(line.split())


def words_of(text: bytes) -> list[bytes]:
    return re.findall(rb"\w+|\S", text)


def lines_of(data: bytes) -> list[bytes]:
    """As git counts them: a carriage return ends none."""
    return io.BytesIO(data).readlines()


def sides_of(row: bytes | Edit) -> tuple[bytes, bytes]:
    """Its old line and its new one, either of which may be missing."""
    return (row, row) if isinstance(row, bytes) else (row.old, row.new)


def indentation(line: bytes) -> bytes:
    return line[: len(line) - len(line.lstrip(b" \t"))]


class FileChange:
    def __init__(self, old_path: str, old: File | None, path: str, new: File | None) -> None:
        self.old_path, self.old, self.path, self.new = old_path, old, path, new
        self.rows: list[bytes | Edit] = []  # unchanged lines, and edits
        self._has_lines = bool(new and new.data and new.is_text and (not old or old.is_text))
        if new and self._has_lines:
            self._compare(lines_of(old.data if old else b""), lines_of(new.data))
        about = self._about()
        self._whole = Edit(path, -1, -1, 1, b"", b"", about) if about else None
        self.edits = [row for row in (self._whole, *self.rows) if isinstance(row, Edit)]

    def _about(self) -> str:
        if not self.new:
            return "the file is deleted"
        if self.old_path != self.path:
            return f"the file is renamed from {self.old_path}"
        if not self._has_lines:
            return "the file is changed" if self.old else "the file is added"
        if self.old and self.old.mode != self.new.mode:
            return f"the file is {'now' if self.new.mode == 'executable' else 'no longer'} executable"
        return ""

    def _compare(self, old: list[bytes], new: list[bytes]) -> None:
        """Lines are lined up without their spacing, so that a new layout hides no other edit."""
        matcher = SequenceMatcher(None, list(map(squeezed, old)), list(map(squeezed, new)))
        for hunk, (tag, start, end, line, last) in enumerate(matcher.get_opcodes()):
            sides = old[start:end], new[line:last]
            for before, after in zip(*sides, strict=True) if tag == "equal" else paired(*sides):
                edit = Edit(self.path, len(self.rows), hunk, min(line + 1, len(new)), before, after)
                self.rows.append(after if before == after else edit)
                line += bool(after)

    def old_line(self, line: int) -> int:
        """Where a line of the new file stands in the old one. For an added line, that is the line after it."""
        old = new = 0
        for before, after in map(sides_of, self.rows):
            new += bool(after)
            if new == line:
                break
            old += bool(before)
        return old + 1

    def files(self, put_back: Collection[Edit]) -> Snapshot:
        """With these edits undone."""
        is_as_it_was = self._whole in put_back or all(edit in put_back for edit in self.edits)
        path, file = (self.old_path, self.old) if is_as_it_was else (self.path, self.new)
        if file and self._has_lines:
            chosen = (row if isinstance(row, bytes) else row.old if row in put_back else row.new for row in self.rows)
            *lines, last = [*filter(None, chosen)] or [b""]
            ended = (line if line.endswith(b"\n") else line + b"\n" for line in lines)
            file = file._replace(data=b"".join([*ended, last]))
        return {self.old_path: None, self.path: None} | {path: file}


def _renames(before: Snapshot, after: Snapshot) -> Iterator[tuple[str, str]]:
    """Each new path, with the old one that had most of its pairs of words."""

    def only_in(ours: Snapshot, theirs: Snapshot) -> dict[str, set[tuple[bytes, bytes]]]:
        return {path: set(pairwise(words_of(file.data))) for path, file in ours.items() if file and not theirs[path]}

    deleted, added = only_in(before, after), only_in(after, before)
    for path, pairs in added.items():
        shares = {old: len(pairs & theirs) / max(len(pairs), len(theirs), 1) for old, theirs in deleted.items()}
        if shares and shares[best := max(shares, key=shares.__getitem__)] >= ALIKE:
            del deleted[best]
            yield path, best


class Change:
    def __init__(self, before: Snapshot, after: Snapshot) -> None:
        """Both have the same paths."""
        self.before, self.after = before, after
        renamed = dict(_renames(before, after))
        changed = [path for path in after if before[path] != after[path] and path not in renamed.values()]
        sources = {path: renamed.get(path, path) for path in changed}
        self.files = {path: FileChange(old, before[old], path, after[path]) for path, old in sources.items()}
        self.edits = [edit for file in self.files.values() for edit in file.edits]

    def without(self, put_back: Edits) -> Snapshot:
        own = {path: file for each in self.files.values() for path, file in each.files(put_back).items()}
        return {**self.after, **own}
