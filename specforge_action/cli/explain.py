"""The `explain` command."""

import os

from ..basics.errors import EXIT_PASSED, InputError, Notice
from ..pipeline.publish import announce
from ..pipeline.select_tasks import only_task_id, select_tasks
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
    wanted = invocation.words[0] if invocation.words else only_task_id(invocation.settings, "explain TASK_ID [FILE]")
    task, task_set = _find(wanted, invocation)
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
    if suite and not is_chosen and (task := suite.generator().from_id(wanted)):
        usual = select_tasks(settings).task_set if settings.missing_answers == "safe" else None
        return task.frozen(), usual if usual and any(each.id == task.id for each in usual.tasks) else None
    excerpt, notices, remember = select_tasks(settings, [wanted])
    remember()
    announce(invocation.runner, notices)
    return excerpt.tasks[0], excerpt


def _judged(task: Task, task_set: TaskSet | None, invocation: Invocation) -> tuple[Judgement | None, str]:
    settings = invocation.settings
    submission, policy = load_submission(settings.submission), settings.part(ScoringPolicy)
    place = submission.places.get(task.id)
    source = f"{place.document.name}, line {place.document.span(place.path).line}" if place else submission.name
    if task_set is None:  # so nothing shows that a missing entry is silence, and not a lost shard or another seed
        task_set, policy = TaskSet([task], digest_of([task])), policy._replace(missing_answers="uncredited")
        submission = Submission.of({task.id: place.value} if place else {})
    elif task_set.is_excerpt and not (place and suite_of(task.id)):  # then what the entry means depends on the rest
        task_set = select_tasks(settings).task_set
    assessment = score_submission(submission, task_set, policy, [task])
    announce(invocation.runner, assessment.match.notices)
    return assessment.score.judgements[0], source
