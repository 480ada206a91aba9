"""A program in a checker's language. A last comment holds the program itself, so that the file is still a task."""

import json
import re
from typing import Any

from ...basics.hashing import content_hash
from ..uses import Use

_MARK = "specforge-program"
_COMMENTS = {Use.PROMELA: "//", Use.MURPHI: "--", Use.TLA: "\\*"}
_HELD = re.compile(
    rf"(?P<text>.*)^\S+ {_MARK} (?P<seal>\w+) (?P<row>[^\n]*)(?:\n[ \t]*(?:(?://|--|\\\*)[^\n]*|\r?))*",
    re.DOTALL | re.MULTILINE,
)


def _seal(text: str) -> str:
    """Spaces and a module's name may change, as when the file is pasted or renamed."""
    return content_hash(re.sub(r"MODULE \w+|\s|\ufeff", "", text))[:12]


def with_row(text: str, language: Use, row: dict[str, Any]) -> str:
    return f"{text}{_COMMENTS[language]} {_MARK} {_seal(text)} {json.dumps(row, separators=(',', ':'))}\n"


def has_mark(data: bytes) -> bool:
    return f" {_MARK} ".encode() in data


def row_in(data: bytes) -> Any:
    """None if the model has been edited, since the comment is then about another program."""
    held = _HELD.fullmatch(data.decode(errors="replace"))
    if not held or held["seal"] != _seal(held["text"]):
        return None
    try:
        return json.loads(held["row"])
    except (ValueError, RecursionError):
        return None
