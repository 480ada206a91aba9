"""Finds the final answer in a language model's raw text, and reads it as models really write it.

Every brace may start an object. A scan follows JSON's grammar from it, over tokens that allow Python's and LaTeX's
spellings, and writes each token out as strict JSON. It marks the braces that it passes, so only one inside a string or
a comment starts another scan. A budget keeps the total linear in the reply's length.
"""

import json
import re
from collections.abc import Collection
from functools import cached_property
from typing import Any, NamedTuple

from ..documents.json_text import load_json

_OBJECT_START = re.compile(r"""\{(?=\s*(?:["'“\\]|/[/*]|#\s|\w{1,60}[ \t]*:))""")
# An unfinished string or comment matches too, so that the budget pays for the look.
_TOKEN = re.compile(
    r"""(?P<gap>\s+|(?://|\#)[^\n]*|/\*(?:[^*]+|\*(?!/))*(?:\*/)?|\\(?:left|right|q?quad)\b|\\[ ,;!\\])
      | (?P<text>["'“])(?P<body>(?<=")(?:[^"\\\x00-\x1f]|\\.)*|(?<=')(?:[^'\\\x00-\x1f]|\\.)*|[^”"\x00-\x1f]*)
        (?P<closed>["'”])?
      | (?P<number>-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)
      | (?P<word>[A-Za-z_]\w*)
      | \\?(?P<mark>[][{}():,])
    """,
    re.VERBOSE,
)
_LATEX_TEXT = re.compile(r"\\(?:text|texttt|mathrm|mathtt)\{([^{}\n]{0,200})\}")
_ESCAPE = re.compile(r'\\(?:u[0-9a-fA-F]{4}|.)|"')
_END_MARK = re.compile(r"<[^<>]{1,30}>")
_TUPLE = {"(": "[", ")": "]"}
_WORDS = {"true": "true", "false": "false", "null": "null", "none": "null"}
_SCANS_OF_EACH_CHARACTER = 8


class Unfinished(Exception):
    """The last answer is not whole, so any before it was a draft. The message is the text at which it breaks."""


class _Found(NamedTuple):
    end: int
    begin: int
    tokens: list[str]  # of the whole scan
    span: slice


def find_answer(text: str, keys: Collection[str] = ("violated",), is_cut_off: bool = False) -> dict[str, Any] | None:
    """The last complete object that has one of the keys. Raises ValueError if it is past a limit."""
    text = _LATEX_TEXT.sub(r"\1", text)
    finder = _Finder(text, {json.dumps(key) for key in keys})
    for start in _OBJECT_START.finditer(text):
        if start.start() not in finder.scanned and start.start() >= finder.broken_until:
            finder.scan(start.start())
    last = max(finder.answers, key=lambda found: found[:2], default=None)
    if finder.broken and (last is None or finder.broken[0] >= last.end):
        raise Unfinished(text[finder.broken[1] :][:200].strip()[:30])
    if last is None:
        return None
    rest = text[last.end :]
    # A model that was still writing had not settled on what came before.
    if _begins_another(rest, keys) or (is_cut_off and re.search(r"[{\w]", _END_MARK.sub("", rest))):
        raise Unfinished
    answer: dict[str, Any] = load_json("".join(last.tokens[last.span]))
    return answer


def _begins_another(rest: str, keys: Collection[str]) -> bool:
    names, depth = "|".join(keys), 0
    for found in re.finditer(rf"""[{{}}]|["'“](?:{names})\\?["'”]|\b(?:{names})[ \t]*[:=]""", rest, re.IGNORECASE):
        if found[0] in "{}":
            depth = depth + 1 if found[0] == "{" else max(0, depth - 1)
        elif depth:
            return True
    begun = rest.rpartition("{")[2].strip().lstrip("\"'")
    return depth > 0 and any(begun and key.startswith(begun) for key in keys)


def _json_string(body: str) -> str:
    def strict(escape: re.Match[str]) -> str:
        if escape[0] == '"':
            return '\\"'
        return escape[0] if len(escape[0]) > 2 or escape[0][1] in '"\\/bfnrt' else escape[0][1]  # as in `\_` and `\'`

    return f'"{_ESCAPE.sub(strict, body)}"'


def _as_json(token: re.Match[str], is_key: bool) -> str | None:
    if token["text"]:
        return _json_string(token["body"]) if token["closed"] else None
    if is_key:
        return token["word"] and f'"{token["word"]}"'
    return token["number"] or _WORDS.get((token["word"] or "").lower())


class _Finder:
    def __init__(self, text: str, keys: set[str]) -> None:
        self._text, self._keys = text, keys
        self._budget = _SCANS_OF_EACH_CHARACTER * len(text) + 10_000
        self.scanned: set[int] = set()
        self.answers: list[_Found] = []
        self.broken_until = 0  # what lies inside an unfinished answer, even in its strings, is no answer
        self.broken: tuple[int, int] | None = None  # where the last unfinished answer begins, and where it breaks

    @cached_property
    def _closers(self) -> dict[int, int]:
        """Where each brace is closed, by counting alone."""
        opened, closers = [], {}
        for brace in re.finditer("[{}]", self._text):
            if brace[0] == "{":
                opened.append(brace.start())
            elif opened:
                closers[opened.pop()] = brace.start()
        return closers

    def scan(self, position: int) -> None:
        """Goes on until the first object closes, or the text stops fitting the grammar."""
        opened: list[tuple[int, int]] = []  # each bracket's place in the text, and in `written`
        written: list[str] = []
        has_key: set[int] = set()
        expected, may_close, found_before = "value", False, len(self.answers)
        while token := _TOKEN.match(self._text, position):
            self._budget -= token.end() - position
            if self._budget < 0:
                raise ValueError("it has too many unfinished objects")
            position, mark = token.end(), _TUPLE.get(token["mark"], token["mark"])
            if token["gap"]:
                continue
            in_object = bool(opened) and self._text[opened[-1][0]] == "{"
            if mark in ("}", "]") and may_close and in_object == (mark == "}"):
                if written[-1] == ",":
                    written.pop()
                written.append(mark)
                begin, first = opened.pop()
                if begin in has_key:
                    self.answers.append(_Found(position, begin, written, slice(first, len(written))))
                if not opened:
                    return
                expected = ","
            elif mark in ("{", "[") and expected == "value":
                opened.append((position - 1, len(written)))
                self.scanned.add(position - 1)
                written.append(mark)
                expected, may_close = "key" if mark == "{" else "value", True
            elif mark == expected:
                written.append(mark)
                expected, may_close = "key" if mark == "," and in_object else "value", mark == ","
            elif expected in ("key", "value") and (strict := _as_json(token, expected == "key")):
                if expected == "key" and strict in self._keys:
                    has_key.add(opened[-1][0])
                written.append(strict)
                expected, may_close = (":", False) if expected == "key" else (",", True)
            else:
                position = token.start()
                break
        unfinished = next((begin for begin, _ in opened if begin in has_key), len(self._text))
        if unfinished < len(self._text):
            self.broken, self.broken_until = (unfinished, position), max(position, self._closers.get(unfinished, 0))
        self.answers[found_before:] = [found for found in self.answers[found_before:] if found.begin < unfinished]
