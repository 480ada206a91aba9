"""The `explain` command."""

import os

from .. import console
from ..errors import EXIT_PASSED, InputError
from ..files import expand
from ..matching import match
from ..publish import announce
from ..report.explain import render_explanation
from ..scoring.score import score_entries
from ..selection import select_tasks
from ..settings.definitions import TASK_SET_NAMES, Settings
from ..submission.reader import Submission, load_submission
from ..suites import classic
from ..task import Task
from ..text import did_you_mean, show
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    if not invocation.words:
        raise InputError("explain needs a task id: explain TASK_ID [FILE].")
    settings, task_id = invocation.settings, invocation.words[0]
    has_answers = "submission" in settings.explicit or any(map(os.path.exists, expand(settings.submission)))
    submission = load_submission(settings.submission) if has_answers else None
    task = _find(task_id, settings, submission)
    judgement, source = None, ""
    if submission:
        silence_is_safe = settings.missing_answers == "safe"
        judgement = score_entries([task], submission.answers(), settings.require_proofs, silence_is_safe).judgements[0]
        entry = submission.entries.get(task_id)
        source = f"{entry.document.name}, line {entry.document.span(entry.path).line}" if entry else submission.name
    console.out(render_explanation(task, judgement, source))
    return EXIT_PASSED


def _find(task_id: str, settings: Settings, submission: Submission | None) -> Task:
    # With no set chosen, a `classic` id says all that is needed to make its task.
    if not any(map(settings.gave, (*TASK_SET_NAMES, "tasks"))) and (task := classic.from_id(task_id)):
        return task
    task_set, notices = select_tasks(settings)
    tasks = {task.id: task for task in task_set.tasks}
    if task_id not in tasks:
        hint = did_you_mean(task_id, list(tasks)[:2000])
        raise InputError(
            f"there is no task {show(task_id)} in this set ({task_set.describe()}){hint}. Check the settings."
        )
    announce([*notices, *(match(submission, task_set).notices if submission else [])])
    return tasks[task_id]
