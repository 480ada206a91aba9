"""Finds the edits that were made to code as it moved. A diff shows only that all of it went, and came elsewhere."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from .change import ALIKE, Change, Edit, indentation, is_punctuation, likeness, paired, sides_of, squeezed, words_of
from .trees import Snapshot
from .undo import Undo, undone
from .units import runs_of

_LEAST_MOVED_LINES, _MOST_LINES_BETWEEN = 3, 3
_MOST_TRIED_ALONE, _MOST_PAIRS = 6, 10_000


class _Stretch(NamedTuple):
    """Edits that lie close together, with the lines between them. A diff cuts moved code wherever a brace matches."""

    edits: list[Edit]
    old: list[bytes]
    new: list[bytes]


def _stretches(change: Change) -> Iterator[_Stretch]:
    for file in change.files.values():
        for run in runs_of([edit for edit in file.edits if not edit.about], _MOST_LINES_BETWEEN):
            rows = file.rows[run[0].row : run[-1].row + 1]
            old, new = zip(*map(sides_of, rows), strict=True)
            yield _Stretch(run, list(filter(None, old)), list(filter(None, new)))


def _edited_on_the_way(old: Sequence[bytes], target: _Stretch) -> list[Undo]:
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
                undos.append(Undo((first.path, first.line + position), before, after))
            position += bool(after)
    return undos if kept >= min(len(old), len(new)) / 2 else []


def _may_be_part_of_the_move(undo: Undo) -> bool:
    """A whole line comes or goes, or only its start differs, as when a function gains `export` or loses `static`."""
    short, long = sorted((squeezed(undo.old), squeezed(undo.new)), key=len)
    return long.endswith(short)


def _found_by_position(change: Change, cure: Collection[Edit]) -> list[Undo]:
    """Lines up each stretch that went with each that came. This also finds a line that was dropped or added."""
    stretches = list(_stretches(change))
    sources = [each for each in stretches if sum(bool(edit.old) and edit in cure for edit in each.edits) > 1]
    targets = [each for each in stretches if sum(bool(edit.new) for edit in each.edits) >= _LEAST_MOVED_LINES]
    pairs = ((source, target) for source, target in product(sources, targets) if source is not target)
    return [undo for source, target in pairs for undo in _edited_on_the_way(source.old, target)]


def _found_by_likeness(change: Change, cure: Collection[Edit]) -> list[Undo]:
    """Sets aside each line that both went and came, and pairs the rest. This works however the code was shuffled."""
    went, came = ({squeezed(getattr(edit, side)) for edit in change.edits} for side in ("old", "new"))
    restored = [edit for edit in sorted(cure) if not is_punctuation(edit.old)]
    gone = [edit for edit in restored if squeezed(edit.old) not in came]
    fresh = [edit for edit in change.edits if not is_punctuation(edit.new) and squeezed(edit.new) not in went]
    has_moved = any(squeezed(edit.old) in came for edit in restored)  # if only to the right
    if not has_moved or not fresh or len(gone) * len(fresh) > _MOST_PAIRS:
        return []
    undos: dict[Edit, Undo] = {}
    for share, old, new in sorted(((likeness(o.old, n.new), o, n) for o, n in product(gone, fresh)), reverse=True):
        if share >= ALIKE and new not in undos and old in gone:
            gone.remove(old)
            undos[new] = Undo((new.path, new.line), indentation(new.new) + old.old.lstrip(), new.new)
    return list(undos.values())


def moved_back_in_place(change: Change, cure: Collection[Edit]) -> Iterator[Snapshot]:
    """Guesses at the code that this cure restores, as it was, but where it has moved to. The likeliest comes first."""
    by_likeness, by_position = _found_by_likeness(change, cure), _found_by_position(change, cure)
    every = list({(undo.place, squeezed(undo.old)): undo for undo in (*by_position, *by_likeness)}.values())
    # A difference that several lines have, such as a new name or `self.`, belongs to the refactoring.
    times = Counter(word for undo in every for word in _changed_names(undo))

    def is_refactoring(undo: Undo) -> bool:
        return _may_be_part_of_the_move(undo) or any(times[word] > 1 for word in _changed_names(undo))

    likely = [[undo for undo in found if not is_refactoring(undo)] for found in (by_likeness, by_position)]
    ranked = sorted(every, key=lambda undo: (is_refactoring(undo), -likeness(undo.old, undo.new)))
    guesses = (*likely, *([undo] for undo in ranked[:_MOST_TRIED_ALONE]), by_position)
    for chosen in filter(None, dict.fromkeys(map(tuple, guesses))):
        yield undone(change.after, chosen)


def _changed_names(undo: Undo) -> set[bytes]:
    """Only of a line that was edited, and not of one that came or went."""
    words = {*words_of(undo.old)} ^ {*words_of(undo.new)} if undo.old and undo.new else set()
    return {word for word in words if not is_punctuation(word)}
