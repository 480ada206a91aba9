"""The `explain` command."""

import os

from ..base.errors import EXIT_PASSED, InputError, Notice
from ..base.text import did_you_mean, show
from ..pipeline.publish import announce
from ..pipeline.select_tasks import select_tasks
from ..report.explain import render_explanation
from ..scoring.score import score_entries
from ..settings.definitions import TASK_SET_NAMES, Settings
from ..submission.matching import match
from ..submission.reader import Submission, load_submission
from ..suites import classic
from ..system import console
from ..system.files import expand
from ..task import Task, TaskSet
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    if not invocation.words:
        raise InputError("explain needs a task id: explain TASK_ID [FILE].")
    settings = invocation.settings
    task, task_set = _find(invocation.words[0], settings)
    submission, judgement, source = _submission(settings, task_set), None, ""
    if submission:
        silence_is_safe = settings.missing_answers == "safe"
        judgement = score_entries([task], submission.answers(), settings.require_proofs, silence_is_safe).judgements[0]
        entry = submission.entries.get(task.id)
        source = f"{entry.document.name}, line {entry.document.span(entry.path).line}" if entry else submission.name
    console.out(render_explanation(task, judgement, source))
    return EXIT_PASSED


def _find(wanted: str, settings: Settings) -> tuple[Task, TaskSet | None]:
    # With no set chosen, a `classic` id says all that is needed to make its task.
    if not any(map(settings.gave, (*TASK_SET_NAMES, "tasks"))) and (task := classic.from_id(wanted)):
        return task, None
    task_set, notices = select_tasks(settings)
    announce(notices)
    tasks = task_set.tasks
    found = [task for task in tasks if task.id == wanted] or [
        task for task in tasks if task.id.startswith((wanted, f"task_{wanted}"))
    ]
    if len(found) != 1 or (found[0].id != wanted and classic.read_id(wanted)):
        hint = did_you_mean(wanted, [task.id for task in tasks[:2000]])
        raise InputError(
            f"there is no task {show(wanted)} in this set ({task_set.describe()}){hint}. Check the settings."
        )
    return found[0], task_set


def _submission(settings: Settings, task_set: TaskSet | None) -> Submission | None:
    """A file that wasn't named on the command line is used only if it answers these tasks."""
    try:
        submission = load_submission(settings.submission)
        announce(match(submission, task_set).notices if task_set else [])
    except InputError as error:
        if "submission" in settings.explicit:
            raise
        announce(
            [Notice("notice", f"Left out {error}")] if any(map(os.path.exists, expand(settings.submission))) else []
        )
        return None
    return submission
