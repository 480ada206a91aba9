"""Gives a solver its tasks, and saves the submission."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..console import progress
from ..errors import InputError, Notice
from ..files import is_stream, write_atomically
from ..settings.definitions import Settings
from ..submission.writer import meta_for, submission_text
from ..task import Task, TaskSet
from ..text import count
from .base import Problem, Solved, Solver
from .journal import Journal

_SLOWEST = 5


def solve_tasks(
    solver: Solver,
    task_set: TaskSet,
    tasks: Sequence[Task],
    settings: Settings,
    output: str | None,
    resume: bool,
    announce: Callable[[Iterable[Notice]], None],
) -> tuple[str, dict[str, Any]]:
    """The submission's text, and what solving cost."""
    meta, ids = meta_for(task_set, settings.shard), {task.id for task in tasks}
    if output and os.path.isdir(output):
        raise InputError("this is a folder. Give -o the name of a file.", output)
    journal = Journal(output, task_set, meta) if output and not is_stream(output) else None
    done: dict[str, Solved] = {}
    if journal:
        if resume:
            done = {each.id: each for each in journal.recover() if each.id in ids}
        announce(
            [Notice("notice", f"Resuming with {count(len(done), 'saved answer')}.")] if resume else journal.set_aside()
        )
        journal.start(list(done.values()))
    problems = [Problem(task.id, task.machine) for task in tasks if task.id not in done]
    try:
        for solved in progress(solver.solve_all(problems, settings.jobs), len(problems), "Solving"):
            if journal:
                journal.add(solved)
            done[solved.id] = solved
    except BaseException as error:
        solver.stop()
        if journal and not done:
            journal.discard()
        elif journal and isinstance(error, KeyboardInterrupt):
            raise KeyboardInterrupt(
                f"{count(len(done), 'answer')} saved in {journal.path}; go on with --resume."
            ) from None
        raise
    submission = submission_text(meta, ((task.id, done[task.id].entry) for task in tasks))
    if output:
        write_atomically(output, submission)
    if journal:
        journal.discard()
    return submission, _costs(list(done.values()))


def _costs(solved: list[Solved]) -> dict[str, Any]:
    slowest = sorted(solved, key=lambda each: -each.seconds)[:_SLOWEST]
    prompt, completion = sum(each.prompt_tokens for each in solved), sum(each.completion_tokens for each in solved)
    tokens = {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}
    return {
        "total_seconds": round(sum(each.seconds for each in solved), 3),
        "slowest": [{"id": each.id, "seconds": round(each.seconds, 3)} for each in slowest],
        **({"tokens": tokens} if prompt or completion else {}),
    }
