"""Values as TLC prints them."""

import re
from typing import Any

from ....basics.text import show
from .following import Misprint

_TOKEN = re.compile(r'<<|>>|\|->|:>|@@|"[^"]*"|-?\w+|\S')
# For each opening: its closing, what stands between items, and what stands between a key and its value.
_BRACKETS = {"<<": (">>", ",", ""), "[": ("]", ",", "|->"), "(": (")", "@@", ":>")}
_DEEPEST = 30


def parse(text: str) -> Any:
    """A tuple, a record and a function are each a dict, with keys as unquoted text. Any other value is its text."""
    tokens = _TOKEN.findall(text)[::-1]

    def take(wanted: str = "") -> str:
        if not tokens or wanted not in ("", tokens[-1]):
            raise Misprint(f"TLC prints {show(text)}, which is no value")
        return str(tokens.pop())

    def value(depth: int) -> Any:
        if (opening := take()) not in _BRACKETS or depth > _DEEPEST:
            return opening
        (closing, separator, arrow), items = _BRACKETS[opening], dict[str, Any]()
        while tokens[-1:] != [closing]:
            if items:
                take(separator)
            key = take().strip('"') if arrow else str(len(items) + 1)
            if arrow:
                take(arrow)
            items[key] = value(depth + 1)
        take(closing)
        return items

    whole = value(0)
    if tokens:
        take("the end")
    return whole


def unparsed(value: Any) -> str:
    if not isinstance(value, dict):
        return str(value)
    return f"[{', '.join(f'{key} |-> {unparsed(each)}' for key, each in value.items())}]"
