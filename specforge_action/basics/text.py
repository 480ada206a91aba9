"""Users' values as short, harmless text."""

import json
from collections.abc import Iterable
from itertools import islice
from typing import Any

_HARMLESS = "\xa0\u202f\u3000\u200c\u200d"  # spaces and joiners that ordinary writing needs


def printable(text: str) -> str:
    """One line, with control and direction characters spelt out."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or char in _HARMLESS else char.encode("unicode_escape").decode() for char in text
    )


def shorten(text: str, width: int = 80) -> str:
    return printable(text if len(text) <= width else text[: width - 3] + "...")


def show(value: Any) -> str:
    """A value as it would be typed in JSON. Anything large is described, not echoed."""
    if isinstance(value, str):
        return f'"{shorten(value, 60)}"'
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    if value is None or isinstance(value, int | float):
        return json.dumps(value)
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list | tuple):
        return "a list"
    return getattr(value, "description", f"a {type(value).__name__}")


def listing(items: Iterable[str], most: int = 6) -> str:
    remaining = iter(items)
    shown = ", ".join(islice(remaining, most))
    rest = sum(1 for _ in remaining)
    return f"{shown} and {rest:,} more" if rest else shown


def count(number: int, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def nearest(word: Any, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    import difflib

    if not isinstance(word, str):
        return None
    by_folded = {choice.lower()[:100]: choice for choice in choices}
    found = difflib.get_close_matches(word.lower()[:100], by_folded, 1, cutoff)
    return by_folded[found[0]] if found else None


def did_you_mean(word: Any, choices: Iterable[str]) -> str:
    """A suffix for an error message; empty when nothing is close."""
    match = nearest(word, choices)
    return f" (did you mean {shorten(match)}?)" if match else ""


def redact(text: str, secret: str) -> str:
    """Placeholder keys such as "x" are no secret, and masking them would garble the text."""
    return text.replace(secret, "***") if len(secret) >= 8 else text


def json_for_log(text: str) -> str:
    """GitHub's runner would obey `##[` anywhere in a log, so it is written as an escape."""
    return text.replace("##[", "#\\u0023[")


def for_log(text: str) -> str:
    """One line that GitHub's runner can't take for a workflow command."""
    line = printable(text).replace("##[", "## [")
    return line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line
