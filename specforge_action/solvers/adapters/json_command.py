"""Any program: one blind task as JSON on stdin, one answer on stdout."""

import contextlib
import json
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from ...basics.text import shorten, show
from ...documents.json_text import decoder_within_limits
from ...kinds.machine.formats.entries import unanswered
from ...kinds.story.model import blind_row, wants_machine
from ...settings.definitions import Settings
from ...submission.answer import read_answer
from ..programs.checkout import Checkout
from ..programs.command_line import CommandLine
from ..programs.launcher import SAT_EXIT_CODES, Launcher, Program, launcher_for
from ..solver import Problem, Solved, Solver

_ANSWER_KEYS = ("violated", "trace", "proof", "reply", "error")
_MOST_STATS = 12


class JsonCommand(Program):
    def __init__(self, command: CommandLine, launcher: Launcher) -> None:
        super().__init__(launcher)
        self._command, self.notices = command, launcher.notices

    def solve(self, problem: Problem) -> Solved:
        launcher, task = self._launcher, json.dumps(blind_row(problem.id, problem.model))
        with contextlib.nullcontext("") if launcher.checkout else launcher.folder() as folder:
            self._command.prepare(folder)
            finished = launcher.run(self._command.words, folder, launcher.deadline(), task.encode() + b"\n")
        launcher.show_stderr(problem.id, finished)
        if failure := finished.failure(SAT_EXIT_CODES):
            has_answer = finished.code > 0 and '"violated"' in finished.stdout[:10_000]
            return Solved(
                problem.id,
                unanswered(failure + (" (it printed an answer, but must exit with 0)" if has_answer else "")),
            )
        try:
            text = _without_banners(finished.stdout) if launcher.checkout else finished.stdout
            return read_output(text, problem.id, launcher.redact, wants_machine(problem.model))
        except ValueError as error:
            return Solved(
                problem.id, unanswered(finished.failure() or finished.with_stderr(f"unreadable output: {error}"))
            )


def json_command(settings: Settings, words: Sequence[str], checkout: Checkout | None = None) -> Solver:
    return JsonCommand(CommandLine(words, checkout=checkout), launcher_for(settings, checkout))


def _without_banners(text: str) -> str:
    """make and npm print lines of their own on stdout, before the answer and after it."""
    text = re.sub(r"\nmake(?:\[[0-9]+\])?: Leaving .*\s*$", "", text) if ": Leaving " in text[-1000:] else text
    start = re.search(r"^\{", text, re.MULTILINE)
    return text[start.start() :] if start else text


@lru_cache(maxsize=2)  # the base and the head often print the same, and a long trace takes a while to parse
def _parsed(text: str) -> Any:
    return decoder_within_limits("[[" + text, strict=True).decode(text)  # as deep as it will lie in the journal


def read_output(text: str, task_id: str, redact: Callable[[str], str] = str, is_machine: bool = False) -> Solved:
    """Only the answer goes in the entry, so that a solver's timings don't reach the submission. Raises ValueError."""
    if not text.strip():
        raise ValueError("it printed nothing")
    try:
        value = _parsed(text)
    except json.JSONDecodeError:
        raise ValueError(
            f"expected one JSON answer on stdout (logs go to stderr), but got {show(redact(text.strip()))}"
        ) from None
    if isinstance(value, dict) and list(value) == [task_id]:
        value = value[task_id]
    entry = value if isinstance(value, dict) else {"reply" if read_answer(value).from_reply else "violated": value}
    if str(entry.get("id", task_id)) != task_id:
        raise ValueError(f"the answer is for {show(entry['id'])}")
    answer = read_answer(entry, is_machine)
    if answer.malformed or answer.cause in ("no verdict", "no machine"):
        raise ValueError(answer.reason)
    kept = {key: entry[key] for key in _ANSWER_KEYS if key in entry}
    if is_machine and not answer.from_reply:
        kept = {"spec": answer.spec} if answer.is_given else {"spec": None} | kept
    kept |= {"error": redact(kept["error"])} if isinstance(kept.get("error"), str) else {}
    return Solved(task_id, kept, stats=_numbers(entry.get("stats")))


def _numbers(stats: Any) -> dict[str, float]:
    given = stats.items() if isinstance(stats, dict) else ()
    found = [(shorten(name, 40), value) for name, value in given if type(value) in (int, float) and abs(value) < 1e100]
    return dict(found[:_MOST_STATS])
