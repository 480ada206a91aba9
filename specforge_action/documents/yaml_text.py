"""YAML, built from the parser's events, so that limits apply before anything expands.

Scalars follow YAML 1.2: `no`, `on` and `1:30` are text, and `010` is ten. Keys are always text.
"""

import re
from typing import Any, NamedTuple

import yaml

from ..basics.errors import InputError, too_large
from ..basics.limits import NESTING, YAML_BYTES, YAML_VALUES
from ..basics.text import shorten, show
from ..basics.unreadable import Unreadable, make_integer, make_object
from .document import TOO_DEEP, Document, Member

_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[+-]?[0-9]+")
_FLOAT = re.compile(r"[+-]?(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))(?:[eE][+-]?[0-9]+)?")
_STANDARD = "tag:yaml.org,2002:"
_TAGS = {None, "!", *(_STANDARD + tag for tag in ("str", "int", "float", "bool", "null", "seq", "map", "python/tuple"))}


class _Node(NamedTuple):
    value: Any
    text: str | None  # as typed, for a scalar
    start: int
    end: int
    size: int  # values in it, once aliases are expanded
    depth: int
    members_at: int = -2  # where its members are filed; scalars and aliases have none


def parse_yaml(text: str, name: str, as_typed: bool = False) -> Document:
    if len(text) > YAML_BYTES:
        raise too_large(f"{name} (read as YAML)", YAML_BYTES)
    builder = _Builder(text, name, as_typed)
    try:
        for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        line, column = (mark.line + 1, mark.column + 1) if mark else (None, 0)
        if "nesting depth" in str(error.problem):  # the scanner looks ahead, and met its own limit first
            raise InputError(TOO_DEEP, name, line) from None
        context = f" {error.context}" if error.context else ""
        cause = _invisible_cause(text, line or 1) or f"{shorten(str(error.problem))}{context}"
        raise InputError(f"not valid YAML: {cause}.", name, line, column) from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError("not valid JSON or YAML: it holds control characters. Is it a text file?", name) from None
    documents = [node for node in builder.open_nodes[0][1] if node.text != ""]
    builder.members[-1] = [Member(index, node.start, node.members_at, node.end) for index, node in enumerate(documents)]
    return Document(name, text, [node.value for node in documents], lambda start: builder.members.get(start, []))


def _invisible_cause(text: str, line: int) -> str | None:
    """The parser's words don't name these. It may notice them a line late."""
    nearby = text.split("\n", line)[max(0, line - 2) : line]
    if any(each.lstrip(" ").startswith("\t") for each in nearby):
        return "it is indented with a tab. Use spaces"
    if any("\xa0" in each for each in nearby):
        return "this line or the one above has a non-breaking space. Type a plain one"
    return "a Markdown code fence. Remove it" if any(each.startswith("```") for each in nearby) else None


def _scalar(event: Any) -> Any:
    text: str = event.value
    if event.tag == _STANDARD + "str" or (event.tag is None and event.style):
        return text
    if len(text) < 6 and text.lower() in _CONSTANTS:
        return _CONSTANTS[text.lower()]
    if _INTEGER.fullmatch(text):
        return make_integer(text)
    return float(text) if len(text) < 200 and _FLOAT.fullmatch(text) else text


class _Builder:
    def __init__(self, text: str, name: str, as_typed: bool) -> None:
        self.text, self.name, self.as_typed = text, name, as_typed
        self.open_nodes: list[tuple[Any, list[_Node]]] = [(None, [])]
        self.members: dict[int, list[Member]] = {}
        self.anchors: dict[str, _Node] = {}
        self.values = 0

    def _error(self, message: str, event: Any) -> InputError:
        return InputError(message, self.name, event.start_mark.line + 1)

    def take(self, event: Any) -> None:
        start, end = event.start_mark.index, event.end_mark.index
        if getattr(event, "tag", None) not in _TAGS:
            raise self._error(f"the YAML tag {show(event.tag)} isn't plain data. Write it with safe_dump.", event)
        if isinstance(event, yaml.ScalarEvent):
            self._count(1, 0, event)
            self._add(_Node(event.value if self.as_typed else _scalar(event), event.value, start, end, 1, 0), event)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self._error(f"the alias {show(event.anchor)} refers to nothing that is complete.", event)
            node = self.anchors[event.anchor]
            self._count(node.size, node.depth, event)
            self.open_nodes[-1][1].append(node._replace(start=start, end=end, members_at=-2))
        elif isinstance(event, yaml.CollectionStartEvent):
            self._count(1, 1, event)
            self.open_nodes.append((event, []))
        elif isinstance(event, yaml.CollectionEndEvent):
            opening, children = self.open_nodes.pop()
            self._add(self._collection(opening, children, end if opening.flow_style else children[-1].end), opening)

    def _count(self, size: int, depth: int, event: Any) -> None:
        self.values += size
        if self.values > YAML_VALUES:
            limit = f"the limit of {YAML_VALUES:,} values"
            raise self._error(f"with its aliases expanded, the YAML has more than {limit}. Use JSON.", event)
        if len(self.open_nodes) - 1 + depth > NESTING:
            raise self._error(TOO_DEEP, event)

    def _add(self, node: _Node, event: Any) -> None:
        if event.anchor:
            self.anchors[event.anchor] = node
        self.open_nodes[-1][1].append(node)

    def _collection(self, opening: Any, children: list[_Node], end: int) -> _Node:
        value: Any
        if isinstance(opening, yaml.SequenceStartEvent):
            value = [child.value for child in children]
            members = [Member(index, child.start, child.members_at, child.end) for index, child in enumerate(children)]
        else:
            pairs = list(zip(children[::2], children[1::2], strict=True))
            value = self._mapping(pairs)
            members = [
                Member(key.text or "", key.start, item.members_at, max(key.end, item.end)) for key, item in pairs
            ]
        filed_at = len(self.members)
        self.members[filed_at] = members
        size, depth = sum(child.size for child in children), max((child.depth for child in children), default=0)
        return _Node(value, None, opening.start_mark.index, end, size + 1, depth + 1, filed_at)

    def _mapping(self, pairs: list[tuple[_Node, _Node]]) -> Any:
        own: list[tuple[str, Any]] = []
        merged: dict[str, Any] = {}
        for key, item in pairs:
            sources = item.value if isinstance(item.value, list) else [item.value]
            if key.text is None:
                return Unreadable("an object with a key that isn't text")
            if key.text == "<<" and all(type(source) is dict for source in sources):
                for source in reversed(sources):
                    merged.update(source)
            else:
                own.append((key.text, item.value))
        given = dict(own)
        return make_object([pair for pair in merged.items() if pair[0] not in given] + own)
