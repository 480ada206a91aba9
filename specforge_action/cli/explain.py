"""The `explain` command."""

import os

from ..base.errors import EXIT_PASSED, InputError, Notice
from ..base.text import did_you_mean, show
from ..pipeline.publish import announce
from ..pipeline.select_tasks import select_tasks
from ..report.explain import render_explanation
from ..scoring.assess import ScoringPolicy, score_submission
from ..scoring.outcomes import Judgement
from ..settings.definitions import TASK_SET_NAMES
from ..submission.reader import Submission, load_submission
from ..suites import suite_of
from ..system import console
from ..system.files import expand
from ..task import Task, TaskSet, digest_of
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    if not invocation.words:
        raise InputError("explain needs a task id: explain TASK_ID [FILE].")
    task, task_set = _find(invocation.words[0], invocation)
    try:
        judgement, source = _judged(task, task_set, invocation)
    except InputError as error:  # a file that wasn't named on the command line is used only if it answers these tasks
        if "submission" in invocation.settings.explicit:
            raise
        if any(map(os.path.exists, expand(invocation.settings.submission))):
            announce(invocation.runner, [Notice("notice", f"Left out {error}")])
        judgement, source = None, ""
    console.out(render_explanation(task, judgement, source))
    return EXIT_PASSED


def _find(wanted: str, invocation: Invocation) -> tuple[Task, TaskSet | None]:
    """With no set chosen, an id may say all that is needed to make its task."""
    settings, suite = invocation.settings, suite_of(wanted)
    is_chosen = any(map(settings.gave, (*TASK_SET_NAMES, "tasks")))
    task_set, notices = select_tasks(settings)
    if suite and not is_chosen and (task := suite.generator().from_id(wanted)):
        needs_set = settings.missing_answers == "safe" and task in task_set.tasks
        return task, task_set if needs_set else None
    announce(invocation.runner, notices)
    tasks = task_set.tasks
    found = [task for task in tasks if task.id == wanted]
    if not found and not suite:
        found = [task for task in tasks if task.id.startswith(wanted) or task.id.partition("_")[2].startswith(wanted)]
    if len(found) != 1:
        hint = did_you_mean(wanted, [task.id for task in tasks[:2000]])
        raise InputError(
            f"there is no task {show(wanted)} in this set ({task_set.describe()}){hint}. Check the settings."
        )
    return found[0], task_set


def _judged(task: Task, task_set: TaskSet | None, invocation: Invocation) -> tuple[Judgement | None, str]:
    submission = load_submission(invocation.settings.submission)
    place = submission.places.get(task.id)
    source = f"{place.document.name}, line {place.document.span(place.path).line}" if place else submission.name
    policy = invocation.settings.part(ScoringPolicy)
    if task_set is None:  # so nothing shows that a missing entry is silence, and not a lost shard or another seed
        task_set, policy = TaskSet([task], digest_of([task])), policy._replace(missing_answers="uncredited")
        submission = Submission.of({task.id: place.value} if place else {})
    assessment = score_submission(submission, task_set, policy, [task])
    announce(invocation.runner, assessment.match.notices)
    return assessment.score.judgements[0], source
