"""Smaller versions of a text in an unknown language: without some lines, brackets or tokens.

Most such edits leave a file that no checker accepts, and those are dropped because the answers change. So the edits
that respect the brackets come first, as they are the likeliest to leave a valid file.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..chunks import chunks
from ..key import Key
from ..protocol import Reducer
from .content import content_of, source_file
from .model import SourceFile

Span = tuple[int, int]

_TOKEN = re.compile(rb"""("(?:[^"\\\n]|\\.)*"|[\w\x80-\xff]+|[-+*/\\<>=!&|:.^~#]+|\S)[ \t]*""")
_CLOSING = {b"(": b")", b"[": b"]", b"{": b"}", b"do": b"od", b"if": b"fi"}
_WORDS = (b"do", b"if")  # brackets only in some languages
_LONGEST_RUN = 4


class _Group(NamedTuple):
    whole: Span
    inside: Span


def _groups(data: bytes) -> list[_Group]:
    """The pairs of brackets, in the order that they open. One that isn't matched is an ordinary token."""
    groups, waiting = [], list[re.Match[bytes]]()
    for token in _TOKEN.finditer(data):
        if token[1] in _CLOSING:
            waiting.append(token)
        elif token[1] in _CLOSING.values():
            while waiting and waiting[-1][1] in _WORDS and _CLOSING[waiting[-1][1]] != token[1]:
                waiting.pop()
            if waiting and _CLOSING[waiting[-1][1]] == token[1]:
                opening = waiting.pop()
                groups.append(_Group((opening.start(), token.end()), (opening.end(1), token.start())))
    return sorted(groups)


def _without(data: bytes, *spans: Span) -> bytes:
    edges = [0, *(edge for span in spans for edge in span), len(data)]
    return b"".join(data[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _lines(data: bytes) -> list[Span]:
    return [line.span() for line in re.finditer(rb"[^\n]*\n|[^\n]+", data)]


def _blocks_by_depth(data: bytes) -> Iterator[list[Span]]:
    """Runs of lines that close every bracket they open: those at the top level, then those inside them, and so on."""
    groups = [group for group in _groups(data) if b"\n" in data[slice(*group.inside)]]
    opens_until: dict[int, int] = {}  # by a line's start: where the last bracket that it opens is closed
    for group in groups:
        start = data.rfind(b"\n", 0, group.whole[0]) + 1
        opens_until[start] = max(opens_until.get(start, 0), group.whole[1])
    regions = [_lines(data)]
    while regions:
        blocks: list[list[Span]] = []
        for lines in regions:
            open_until = 0
            for line in lines:
                if line[0] >= open_until:
                    blocks.append([])
                blocks[-1].append(line)
                open_until = max(open_until, opens_until.get(line[0], 0))
        yield [(block[0][0], block[-1][1]) for block in blocks]
        regions = [block[1:-1] for block in blocks if len(block) > 2]


def _without_chunks(data: bytes, spans: Sequence[Span]) -> Iterator[bytes]:
    """From the end, since a declaration can go only after its uses."""
    for chunk in chunks(spans[::-1], from_whole=False) if spans else ():
        yield _without(data, *chunk[::-1])


def _drop_blocks(file: SourceFile, key: Key) -> Iterator[bytes]:
    data = content_of(file)
    for blocks in _blocks_by_depth(data):
        yield from _without_chunks(data, blocks)


def _drop_runs_of_lines(file: SourceFile, key: Key) -> Iterator[bytes]:
    """For blocks with keywords in place of brackets, and for brackets that span lines of their own."""
    data = content_of(file)
    lines = _lines(data)
    for length in range(1, _LONGEST_RUN + 1):
        for first, last in reversed(list(zip(lines, lines[length - 1 :], strict=False))):
            yield _without(data, (first[0], last[1]))


def _simplify_brackets(file: SourceFile, key: Key) -> Iterator[bytes]:
    """Drops the groups at one depth. Then it puts a group in its parent's place, empties it, or drops its brackets."""
    data = content_of(file)
    groups, enclosing = _groups(data), list[_Group]()
    by_depth: dict[int, list[Span]] = {}
    nested = []
    for group in groups:
        while enclosing and enclosing[-1].whole[1] <= group.whole[0]:
            enclosing.pop()
        by_depth.setdefault(len(enclosing), []).append(group.whole)
        if enclosing:
            nested.append((enclosing[-1].whole, group.whole))
        enclosing.append(group)
    for spans in by_depth.values():
        yield from _without_chunks(data, spans)
    for outer, inner in nested:
        yield _without(data, (outer[0], inner[0]), (inner[1], outer[1]))
    for whole, inside in groups:
        yield _without(data, inside)
        yield _without(data, (whole[0], inside[0]), (inside[1], whole[1]))


def _drop_tokens(file: SourceFile, key: Key) -> Iterator[bytes]:
    """Pairs too, since an operator can go only with its operand."""
    data = content_of(file)
    tokens = [token.span() for token in _TOKEN.finditer(data)]
    yield from _without_chunks(data, tokens)
    for first, second in reversed(list(pairwise(tokens))):
        yield _without(data, first, second)


class FileReducer(Reducer[SourceFile, bytes]):
    edits = (_drop_blocks, _drop_runs_of_lines, _simplify_brackets, _drop_tokens)

    def draft_of(self, model: SourceFile) -> bytes:
        return content_of(model)

    def size(self, draft: bytes) -> tuple[int, ...]:
        return (len(draft),)

    def content_hash(self, draft: bytes) -> str:
        return hashlib.sha256(draft).hexdigest()

    def label(self, draft: bytes, parent: SourceFile, key: Key) -> tuple[SourceFile, Key]:
        """A stated label doesn't hold for an edited file."""
        return source_file(parent.path, draft, is_edited=True), Key(False, "none")
