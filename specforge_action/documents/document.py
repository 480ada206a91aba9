"""A parsed file. Positions are worked out only for the parts that someone asks about."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from ..basics.limits import NESTING
from ..basics.unreadable import KeyPath

TOO_DEEP = f"it is nested deeper than the limit of {NESTING} levels."


class Span(NamedTuple):
    """Lines and columns count from 1, in code points. `end_column` is exclusive."""

    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 2


class Member(NamedTuple):
    """Offsets of one entry of an object or list. `start` is that of its key, if it has one."""

    key: str | int
    start: int
    value_start: int
    end: int


class Document:
    """`values` are the file's top-level values: one, or one for each line or YAML document."""

    def __init__(self, name: str, text: str, values: list[Any], members: Callable[[int], list[Member]]) -> None:
        self.name = name
        self.text = text
        self.values = values
        self._members = members  # of the value that starts at an offset; -1 stands for the file
        self._known: dict[int, dict[str | int, list[Member]]] = {}

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def _find(self, path: KeyPath) -> list[Member]:
        """The deepest part of `path` that exists, once for each time that its key is given."""
        found = [Member(0, 0, -1, 1)]
        for key in path:
            offset = found[-1].value_start
            if offset not in self._known:
                self._known[offset] = {}
                for member in self._members(offset):
                    self._known[offset].setdefault(member.key, []).append(member)
            if key not in self._known[offset]:
                break
            found = self._known[offset][key]
        return found

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def span(self, path: KeyPath) -> Span:
        member = self._find(path)[-1]
        return Span(*self._position(member.start), *self._position(max(member.end, member.start + 1)))

    def lines(self, path: KeyPath) -> list[int]:
        return [self._position(member.start)[0] for member in self._find(path)]
