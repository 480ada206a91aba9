"""Why a reply ended before the model had finished. Servers and harnesses each have their own words for that."""

import re
from collections.abc import Callable
from typing import Any

LENGTH, ABORTED, FILTERED, REFUSED = "length", "aborted", "content_filter", "refusal"
UNSURE = "unknown"  # Inspect's word for any ending that it doesn't know, an abort too
ENDING_KEYS = ("finish_reason", "stop_reason", "done_reason")
_WORDS = {
    UNSURE: re.compile(UNSURE),
    LENGTH: re.compile(r"(?:model_)?length|max_(?:output_)?tokens|model_context_window_exceeded|repetition"),
    ABORTED: re.compile(r".*(?:abort|error|cancel|interrupt|fail|time_?out|insufficient).*"),
    FILTERED: re.compile(FILTERED),
    REFUSED: re.compile(REFUSED),
}


def ending_of(finish_reason: Any) -> str | None:
    if isinstance(finish_reason, dict):  # as SGLang's own API has it
        finish_reason = finish_reason.get("type")
    word = finish_reason.lower()[:60] if isinstance(finish_reason, str) else ""
    return next((ending for ending, words in _WORDS.items() if words.fullmatch(word)), None)


def ending_in(get: Callable[[str], Any]) -> str | None:
    """By the first of its names that `get` has a value for."""
    return ending_of(next(filter(None, map(get, ENDING_KEYS)), None))
