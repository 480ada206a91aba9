"""Any program: one blind task as JSON on stdin, one answer on stdout."""

import json
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from ...basics.causes import Cause
from ...basics.text import shorten, show
from ...documents.json_text import decoder_within_limits
from ...kinds.translation import Language
from ...kinds.uses import Use
from ...submission.answer import ENTRY_KEYS, read_answer
from ...submission.reader import from_harness
from ..programs.finished import SAT_EXIT_CODES
from ..programs.locator import Locator, Tool
from ..solver import Solved
from .protocol import Adapter, Command, Job, Steps

_MOST_STATS, _LARGEST_STAT = 12, 1e100
_START_CHARACTERS, _LONG_ANSWERS = 10_000, 32


class JsonCommand(Adapter):
    name, reads, stem = "json", Language(Use.JSON), None

    def locate(self, find: Locator, words: Sequence[str]) -> Tool:
        return find.command(words)

    def steps(self, tool: Tool, job: Job) -> Steps:
        finished = yield Command(tool.words, job.translation.files[".json"], is_users=True)
        if failure := finished.failure(SAT_EXIT_CODES, has_verdict='"violated"' in finished.stdout[:_START_CHARACTERS]):
            return job.failed(failure)
        try:
            return read_output(finished.stdout, job.id, job.redact, job.wants_machine)
        except ValueError as error:
            return job.failed(finished.failure() or finished.failed(Cause.UNREADABLE_OUTPUT, str(error)))


def _without_banners(text: str) -> str:
    """make and npm print lines of their own on stdout, before the answer and after it."""
    if ": Leaving " in text[-1000:]:
        text = re.sub(r"\nmake(?:\[[0-9]+\])?: Leaving .*\s*$", "", text)
    start = re.search(r"^\{", text, re.MULTILINE)
    return text[start.start() :] if start else text


def _parsed(text: str) -> Any:
    return decoder_within_limits("[[" + text, strict=True).decode(text)  # as deep as it will lie in the journal


# The base often prints just what the head did, and a long trace takes a while to parse.
_parsed_once = lru_cache(maxsize=_LONG_ANSWERS)(_parsed)


def _entry_in(value: Any, task_id: str) -> dict[str, Any]:
    """In any of the forms that a submission may have."""
    if isinstance(value, dict) and list(value) == [task_id]:
        value = value[task_id]
    if not isinstance(value, dict):
        return {"reply" if read_answer(value).from_reply else "violated": value}
    answered, entry = from_harness(value) or (value.get("id", task_id), value)
    if str(answered) != task_id:
        raise ValueError(f"the answer is for {show(answered)}")
    return entry


def read_output(text: str, task_id: str, redact: Callable[[str], str] = str, is_machine: bool = False) -> Solved:
    """The entry keeps all that scoring reads and no more, so that timings don't reach the submission.

    Raises ValueError.
    """
    if not text.strip():
        raise ValueError("it printed nothing")
    text = _without_banners(text)
    try:
        entry = _entry_in(_parsed_once(text) if len(text) > _START_CHARACTERS else _parsed(text), task_id)
    except json.JSONDecodeError:
        got = show(redact(text.strip()))
        raise ValueError(f"expected one JSON answer on stdout (logs go to stderr), but got {got}") from None
    answer = read_answer(entry, is_machine)
    if answer.cause in (Cause.MALFORMED, Cause.NO_VERDICT, Cause.NO_MACHINE):
        raise ValueError(answer.reason)
    kept = {key: entry[key] for key in ENTRY_KEYS if key in entry}
    if is_machine and not answer.from_reply:
        kept = {"spec": answer.spec} if answer.is_given else {"spec": None} | kept
    if isinstance(kept.get("error"), str):
        kept["error"] = redact(kept["error"])
    return Solved(task_id, kept, stats=_numbers(entry.get("stats")))


def _numbers(stats: Any) -> dict[str, float]:
    if not isinstance(stats, dict):
        return {}
    numbers = [(name, value) for name, value in stats.items() if type(value) in (int, float)]
    return dict([(shorten(name, 40), value) for name, value in numbers if abs(value) < _LARGEST_STAT][:_MOST_STATS])
