"""Any program: one blind task as JSON on stdin, one answer on stdout."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from ...base.text import show
from ...base.unreadable import Repeated, Unreadable
from ...documents.json_text import decoder_within_limits
from ...formats.entries import Entry, unanswered
from ...settings.definitions import Settings
from ...submission.answer import read_answer
from ..base import Problem, Solved, Solver
from .command_line import CommandLine
from .sandbox import Sandbox, sandbox_for

_ANSWER_KEYS = ("violated", "trace", "proof", "reply", "error")


class JsonCommand(Solver):
    def __init__(self, command: CommandLine, sandbox: Sandbox) -> None:
        self._command, self._sandbox = command, sandbox
        self.notices = sandbox.notices

    def stop(self) -> None:
        self._sandbox.stop()

    def solve(self, problem: Problem) -> Solved:
        task = {"id": problem.id, "spec": problem.machine.spec, "property": problem.machine.property_name}
        with self._sandbox.folder() as folder:
            self._command.prepare(folder)
            finished = self._sandbox.run(
                self._command.words, folder, self._sandbox.deadline(), json.dumps(task).encode() + b"\n"
            )
        self._sandbox.show_stderr(problem.id, finished)
        if failure := finished.failure():
            return Solved(problem.id, unanswered(failure))
        try:
            return Solved(problem.id, read_output(finished.stdout, problem.id, self._sandbox.redact))
        except ValueError as error:
            return Solved(problem.id, unanswered(finished.with_stderr(f"unreadable output: {error}")))


def json_command(settings: Settings, words: Sequence[str]) -> Solver:
    return JsonCommand(CommandLine(words), sandbox_for(settings))


def read_output(text: str, task_id: str, redact: Callable[[str], str] = str) -> Entry:
    """Keeps only the answer, so that a solver's timings don't reach the submission. Raises ValueError."""
    if not text.strip():
        raise ValueError("it printed nothing")
    decoder = decoder_within_limits("[[" + text)  # as deep as it will lie in the journal
    try:
        value = decoder.decode(text)
    except json.JSONDecodeError:
        raise ValueError(
            f"expected one JSON answer on stdout (logs go to stderr), but got {show(redact(text.strip()))}"
        ) from None
    _require_plain(value)
    if isinstance(value, dict) and list(value) == [task_id]:
        value = value[task_id]
    entry = value if isinstance(value, dict) else {"reply" if read_answer(value).from_reply else "violated": value}
    if str(entry.get("id", task_id)) != task_id:
        raise ValueError(f"the answer is for {show(entry['id'])}")
    answer = read_answer(entry)
    if answer.malformed or answer.cause == "no verdict":
        raise ValueError(answer.reason)
    kept = {key: entry[key] for key in _ANSWER_KEYS if key in entry}
    return kept | ({"error": redact(kept["error"])} if isinstance(kept.get("error"), str) else {})


def _require_plain(value: Any) -> None:
    if isinstance(value, Repeated):
        raise ValueError(f"it gives {show(value.repeated_key)} twice")
    if isinstance(value, Unreadable):
        raise ValueError(f"it holds {show(value)}")
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _require_plain(item)
