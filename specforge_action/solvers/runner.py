"""Gives a solver its tasks, and saves the submission."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ..base.errors import InputError, Notice
from ..base.hashing import content_hash
from ..base.text import count
from ..settings.definitions import Settings
from ..submission.writer import meta_for, submission_text
from ..system.console import progress
from ..system.files import is_stream, write_atomically
from ..task import Task, TaskSet
from .base import Problem, Solved, Solver
from .journal import Journal, failed

_SLOWEST = 5
_MISSING_FILE = re.compile("No such file|ENOENT|FileNotFound")
_FOLDER_HINT = "Each run starts in a fresh temporary folder. Name the files that the solver opens in its command."

Announce = Callable[[Iterable[Notice]], None]


class Run(NamedTuple):
    solver: Solver
    words: Sequence[str]  # that name the solver on the command line
    output: str | None
    resume: bool


def solve_tasks(
    run: Run, task_set: TaskSet, tasks: Sequence[Task], settings: Settings, announce: Announce
) -> tuple[str, dict[str, Any]]:
    """The submission's text, and what solving cost."""
    meta, journal, done = meta_for(task_set, settings.shard), None, {}
    if run.output and os.path.isdir(run.output):
        raise InputError("this is a folder. Give -o the name of a file.", run.output)
    if run.output and not is_stream(run.output):
        journal = Journal(run.output, task_set, meta, content_hash(list(run.words), settings.model))
        if run.resume:
            done = _recover(journal, tasks, settings.require_proofs, announce)
        else:
            announce(journal.set_aside())
        journal.start(list(done.values()))
    problems = [Problem(task.id, task.machine) for task in tasks if task.id not in done]
    try:
        for solved in progress(run.solver.solve_all(problems, settings.jobs), len(problems), "Solving"):
            if journal:
                journal.add(solved)
            done[solved.id] = solved
    except BaseException as error:
        run.solver.stop()
        if journal and not done:
            journal.discard()
        elif journal and isinstance(error, KeyboardInterrupt):
            saved = f"{count(len(done), 'answer')} saved in {journal.path}; go on with --resume."
            raise KeyboardInterrupt(saved) from None
        raise
    submission = submission_text(meta, ((task.id, done[task.id].entry) for task in tasks))
    if journal and all(failed(each.entry) for each in done.values()):
        announce(journal.set_output_aside())
    if run.output:
        write_atomically(run.output, submission)
    if journal:
        journal.discard()
    if any(_MISSING_FILE.search(str(each.entry.get("error", ""))) for each in done.values()):
        announce([Notice("notice", _FOLDER_HINT)])
    return submission, _costs(list(done.values()))


def _recover(journal: Journal, tasks: Sequence[Task], require_proofs: bool, announce: Announce) -> dict[str, Solved]:
    (saved, notices), ids = journal.recover(), {task.id for task in tasks}
    unproved = {each.id for each in saved if each.entry == {"violated": False}} if require_proofs else set()
    done = {each.id: each for each in saved if each.id in ids and each.id not in unproved}
    if len(done) == len(tasks):
        notices.append(Notice("warning", "Every task has a saved answer, so the solver was not run."))
    announce([Notice("notice", f"Resuming with {count(len(done), 'saved answer')}."), *notices])
    return done


def _costs(solved: list[Solved]) -> dict[str, Any]:
    slowest = sorted(solved, key=lambda each: -each.seconds)[:_SLOWEST]
    prompt, completion = sum(each.prompt_tokens for each in solved), sum(each.completion_tokens for each in solved)
    tokens = {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}
    return {
        "total_seconds": round(sum(each.seconds for each in solved), 3),
        "slowest": [{"id": each.id, "seconds": round(each.seconds, 3)} for each in slowest],
        **({"tokens": tokens} if prompt or completion else {}),
    }
