"""Finds the answer in a language model's raw text, in time linear in its length."""

import re
from typing import Any

from ..documents.json_text import load_json

_TAG = re.compile(r"<(/?)(?:think|thinking|reasoning)>|\[(/?)think\]", re.IGNORECASE)
_OBJECT_START = re.compile(r'\{(?=[ \t\n\r]*")')
_TOKEN = re.compile(
    r"""[ \t\n\r]*(?:
        ("[^"\\\x00-\x1f]*(?:\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})[^"\\\x00-\x1f]*)*")
      | (-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?|true|false|null)
      | ([][{}:,])
    )""",
    re.VERBOSE,
)
_VERDICT_KEY = re.compile(r"""["']violated["']|\bviolated[ \t]*:""")
_TEXT, _MARK = 1, 3


class Unfinished(Exception):
    """Another answer began after the last complete one, which was therefore a draft."""


def outside_reasoning(reply: str) -> str | None:
    """The reply without its reasoning blocks, or None if it ends inside one."""
    kept: list[str] = []
    position, thinking = 0, False
    for tag in _TAG.finditer(reply):
        if tag[1] or tag[2]:
            if not thinking:  # the chat template held the opening tag, so all of it was reasoning
                kept.clear()
            position, thinking = tag.end(), False
        elif not thinking:
            kept.append(reply[position : tag.start()])
            thinking = True
    return None if thinking else "\0".join([*kept, reply[position:]])


def find_answer(text: str) -> dict[str, Any] | None:
    """The last complete JSON object that has a `violated` key."""
    # A scan marks each brace that it meets outside a string, so only braces inside its strings start another. That
    # one sees strings where the first saw none,
    # so at most two scans run through a character, and a third may stop on it.
    scanned: set[int] = set()
    answers: list[tuple[int, int]] = []
    for start in _OBJECT_START.finditer(text):
        if start.start() not in scanned:
            _scan(text, start.start(), scanned, answers)
    if not answers:
        return None
    end, begin = max(answers)
    if (later := text.find("{", end)) >= 0 and _VERDICT_KEY.search(text, later):
        raise Unfinished
    answer: dict[str, Any] = load_json(text[begin:end])
    return answer


def _scan(text: str, position: int, scanned: set[int], answers: list[tuple[int, int]]) -> None:
    """Follows JSON's grammar until the first object closes or the text stops being JSON."""
    open_at: list[int] = []
    has_verdict: set[int] = set()
    expected, may_close, found_before = "value", False, len(answers)
    while token := _TOKEN.match(text, position):
        position, kind = token.end(), token.lastindex
        mark = token[_MARK]
        in_object = bool(open_at) and text[open_at[-1]] == "{"
        if mark in ("}", "]") and may_close and in_object == (mark == "}"):
            begin = open_at.pop()
            if begin in has_verdict:
                answers.append((position, begin))
            if not open_at:
                return
            expected = ","
        elif mark in ("{", "[") and expected == "value":
            open_at.append(position - 1)
            scanned.add(position - 1)
            expected, may_close = "key" if mark == "{" else "value", True
        elif kind == _TEXT and expected == "key":
            if token[_TEXT] == '"violated"':
                has_verdict.add(open_at[-1])
            expected, may_close = ":", False
        elif kind != _MARK and expected == "value":
            expected, may_close = ",", True
        elif mark == expected:
            expected, may_close = "key" if mark == "," and in_object else "value", False
        else:
            break
    # What lies inside an unfinished answer is a part of that answer, not one of its own.
    unfinished = next((begin for begin in open_at if begin in has_verdict), len(text))
    answers[found_before:] = [answer for answer in answers[found_before:] if answer[1] < unfinished]
